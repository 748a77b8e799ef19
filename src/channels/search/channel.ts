import { setTimeout } from 'node:timers/promises';
import { type Generation, withCatalogue } from '../../catalogue/catalogue.ts';
import type { Site } from '../../site/site.ts';
import { messageOf, type Outage } from '../../support/errors.ts';
import { type Channel, Follower } from '../channel.ts';
import type { RemoteSearch } from './opensearch/connection.ts';
import type { Searcher } from './searcher.ts';

/** After a publish, searches wait this long for OpenSearch to catch up, and then use the generation that it has. */
const CATCH_UP_MS = 10_000;
const CHECK_MS = 10_000;
const NOT_AVAILABLE = 'Search is not available: ';

/** The index in OpenSearch, if the site has one. The embedded index is part of the catalogue and needs no channel. */
export const searchChannel: Channel = {
  title: 'The search index',
  update: updateOpenSearch,
  follower: ({ site, searcher, log }) => site.search && new SearchFollower(searcher, log),
  async erase(site) {
    // This must precede the scrubbing of the catalogue, which cannot finish while a server reads it for the new index.
    if (site.mirrorOf) return undefined;
    return updateOpenSearch(site).then(
      () => undefined,
      (error) => `the search index: ${messageOf(error)}`,
    );
  },
};

export function remoteSearchOf({ search, place, mirrorOf }: Site): RemoteSearch | undefined {
  return search && { ...search, place: place('search'), isMirror: mirrorOf !== undefined };
}

/** Updates OpenSearch through a catalogue connection of its own, because the update keeps a read transaction open. */
async function updateOpenSearch(site: Site): Promise<void> {
  const remote = remoteSearchOf(site);
  if (!remote) return;
  const { OpenSearch } = await import('./opensearch/opensearch.ts');
  await withCatalogue(site.data, (catalogue) => new OpenSearch(remote, site.data).follow(catalogue));
}

/** Keeps OpenSearch up to date for a running server. The search thread does the work. */
export class SearchFollower extends Follower {
  readonly #searcher: Searcher;
  readonly #log: (message: string) => void;
  readonly #timer: NodeJS.Timeout;
  #catchingUp: { stamp: string; done: Promise<void> } | undefined;
  #checking: Promise<void> | undefined;

  constructor(searcher: Searcher, log: (message: string) => void) {
    super(
      async () => ({ generation: await searcher.maintainIndex('follow') }),
      (reason) => log(NOT_AVAILABLE + reason),
    );
    this.#searcher = searcher;
    this.#log = log;
    // A regular check notices an engine that is down, or has lost its index, even while nobody searches.
    this.#timer = setInterval(() => void this.check(), CHECK_MS).unref();
  }

  /** Gives OpenSearch a moment to reach this generation, and then tells whether it can be searched. */
  async isSearchable(generation: Generation): Promise<boolean> {
    const { stamp } = generation;
    if (this.current?.generation.stamp === stamp) return true;
    if (this.#catchingUp?.stamp !== stamp || !this.isBuilding) {
      const deadline = setTimeout(CATCH_UP_MS, undefined, { ref: false });
      this.#catchingUp = { stamp, done: Promise.race([this.follow(generation), deadline]) };
    }
    // During an outage a search fails at once, and the engine is tried again in the background.
    if (!this.failure) await this.#catchingUp.done;
    return !this.failure;
  }

  /** Checks the index, and has it updated again if it is not in order. `cause` is the failed search that prompts this. */
  async check(cause?: Outage): Promise<void> {
    const { current } = this;
    if (!current || this.isBuilding) return;
    this.#checking ??= this.#searcher
      .maintainIndex('check')
      .then(
        // One search that was too heavy is no reason to refuse later searches.
        () => cause && this.#log(`A search failed: ${cause.message}`),
        (error) => this.#markFailed(current, error),
      )
      .finally(() => {
        this.#checking = undefined;
      });
    await this.#checking;
  }

  override close(): void {
    clearInterval(this.#timer);
    super.close();
  }

  #markFailed(checked: object, error: Error): void {
    if (this.current !== checked || this.isBuilding) return;
    this.forget();
    // Without a failure, /health would report that the whole server is starting.
    this.failure = error;
    this.#log(NOT_AVAILABLE + error.message);
  }
}
