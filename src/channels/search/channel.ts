import { setTimeout } from 'node:timers/promises';
import { Catalogue, type Generation } from '../../catalogue/catalogue.ts';
import type { Reached } from '../../catalogue/patches.ts';
import type { Site } from '../../site/site.ts';
import type { Outage } from '../../support/errors.ts';
import { Channel } from '../channel.ts';
import type { RemoteSearch } from './opensearch/connection.ts';
import type { Searcher } from './searcher.ts';

/** How long after a publish searches wait for it, before they make do with the generation that is there. */
const CATCH_UP_MS = 10_000;
const CHECK_MS = 10_000;
const NOT_AVAILABLE = 'Search is not available: ';

export function remoteSearchOf({ search, place, mirrorOf }: Site): RemoteSearch | undefined {
  return search && { ...search, place: place('search'), isMirror: mirrorOf !== undefined };
}

/** Brings OpenSearch up to the catalogue after a publish, if the site uses it. */
export async function deriveSearch(site: Site): Promise<void> {
  const remote = remoteSearchOf(site);
  if (!remote) return;
  const { OpenSearch } = await import('./opensearch/opensearch.ts');
  const catalogue = new Catalogue(site.data);
  try {
    await new OpenSearch(remote, site.data).follow(catalogue);
  } finally {
    catalogue.close();
  }
}

/** The index in OpenSearch of a site that is served. The search thread does the work. */
export class SearchChannel extends Channel<{ generation: Reached }> {
  readonly #searcher: Searcher;
  readonly #log: (message: string) => void;
  readonly #timer: NodeJS.Timeout;
  #catchingUp: { stamp: string; done: Promise<void> } | undefined;
  #checking: Promise<void> | undefined;

  constructor(searcher: Searcher, log: (message: string) => void) {
    super(
      async () => ({ generation: await searcher.maintainIndex('follow') }),
      (reason) => log(NOT_AVAILABLE + reason),
      () => {},
    );
    this.#searcher = searcher;
    this.#log = log;
    // So that an engine that has gone, or lost its index, is noticed while nobody searches.
    this.#timer = setInterval(() => void this.check(), CHECK_MS).unref();
  }

  /** Whether it is worth asking the engine, once that has had a moment to reach this generation. */
  async isSearchable(generation: Generation): Promise<boolean> {
    const { stamp } = generation;
    if (this.current?.generation.stamp === stamp) return true;
    if (this.#catchingUp?.stamp !== stamp || !this.isBuilding) {
      const patience = setTimeout(CATCH_UP_MS, undefined, { ref: false });
      this.#catchingUp = { stamp, done: Promise.race([this.follow(generation), patience]) };
    }
    // During an outage the answer is quick, while the engine is tried again.
    if (!this.failure) await this.#catchingUp.done;
    return !this.failure;
  }

  /** Starts again from what the engine holds, unless that is in order. `cause` is why a search has failed. */
  async check(cause?: Outage): Promise<void> {
    const { current } = this;
    if (!current || this.isBuilding) return;
    this.#checking ??= this.#searcher
      .maintainIndex('check')
      .then(
        // One search that was too heavy is no reason to refuse the others.
        () => cause && this.#log(`A search failed: ${cause.message}`),
        (error) => this.#lose(current, error),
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

  #lose(checked: object, error: Error): void {
    if (this.current !== checked || this.isBuilding) return;
    this.forget();
    // Or the whole server would count as starting.
    this.failure = error;
    this.#log(NOT_AVAILABLE + error.message);
  }
}
