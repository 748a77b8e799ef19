import { setTimeout } from 'node:timers/promises';
import { mirrorStateOf } from '../../catalogue/feed-import.ts';
import { messageOf, Outage } from '../../support/errors.ts';
import { inNewThread } from '../../support/threads.ts';
import type { LiveSite } from '../live-site.ts';
import { askProgress, type Publisher } from './publisher.ts';

const POLL_MS = 1000;
/** The pause after a refusal. It keeps a wrong token under the limit on guesses, which other mirrors may share. */
const REFUSED_PAUSE_MS = 10_000;
const SCRUB_RETRY_MS = 10 * 60_000;

const fetchWorker = inNewThread<typeof import('./publisher.ts')>('server/mirror/publisher');
const scrubWorker = inNewThread<typeof import('./scrub-worker.ts')>('server/mirror/scrub-worker');

/** Keeps a site's catalogue in step with the publishing server's. */
export class Mirror {
  /** The copy is complete up to this time, by the publishing server's clock. */
  currentAt: string | undefined;
  readonly #live: LiveSite;
  readonly #publisher: Publisher;
  readonly #log: (message: string) => void;
  #failure: unknown;
  #scrubAfter = 0;

  constructor(live: LiveSite, token: string, log: (message: string) => void) {
    this.#live = live;
    this.#publisher = { url: live.site.mirrorOf as string, token };
    this.#log = log;
    this.currentAt = mirrorStateOf(live.catalogue).currentAt;
  }

  get isFollowing(): boolean {
    return this.#failure === undefined;
  }

  /** Follows the publishing server for as long as the process runs. Resolves when there is a copy to serve. */
  async start(): Promise<void> {
    const hasCopy = (): boolean => mirrorStateOf(this.#live.catalogue).position !== undefined;
    if (!hasCopy()) this.#log(`Fetching the catalogue from ${this.#publisher.url}.`);
    while (!hasCopy()) {
      await this.#fetchAndLog();
      if (!hasCopy()) await setTimeout(this.#pauseMs);
    }
    void this.#follow();
  }

  /** Fetches what is new, once. A failure is logged, not thrown. */
  async catchUp(): Promise<void> {
    await this.#fetchAndLog();
    const { catalogue, site } = this.#live;
    try {
      if (Date.now() < this.#scrubAfter || !mirrorStateOf(catalogue).needsScrub) return;
      await scrubWorker.scrubCopy(site.directory, site.mirrorOf);
      this.#log(`What was erased on the publishing server is gone from ${site.data}.`);
    } catch (error) {
      this.#scrubAfter = Date.now() + SCRUB_RETRY_MS;
      this.#log(
        `What was erased may still be on this mirror's disk. It tries again in ten minutes. ${messageOf(error)}`,
      );
    }
  }

  async #follow(): Promise<void> {
    for (;;) {
      await this.catchUp();
      await setTimeout(this.#pauseMs, undefined, { ref: false });
    }
  }

  get #pauseMs(): number {
    return this.isFollowing || this.#failure instanceof Outage ? POLL_MS : REFUSED_PAUSE_MS;
  }

  async #fetchAndLog(): Promise<void> {
    const before = this.#failure;
    try {
      await this.#fetch();
      this.#failure = undefined;
      if (before) this.#log(`In step with ${this.#publisher.url} again.`);
    } catch (error) {
      this.#failure = error;
      // One outage causes several different errors, and only the first is logged.
      const isLogged = error instanceof Outage ? before instanceof Outage : messageOf(before) === messageOf(error);
      if (!isLogged) this.#log(`Cannot follow ${this.#publisher.url}: ${messageOf(error)} This mirror keeps asking.`);
    }
  }

  async #fetch(): Promise<void> {
    const { catalogue, site } = this.#live;
    const [position, latest] = [mirrorStateOf(catalogue).position, await askProgress(this.#publisher)];
    if (position === latest.position) {
      this.currentAt = latest.currentAt;
      return;
    }
    const fetched = await fetchWorker.fetchChanges(site.data, this.#publisher);
    this.currentAt = mirrorStateOf(catalogue).currentAt;
    if (fetched.isWhole && position) await this.#startOver();
  }

  /** Rebuilds the channels after a restore, since they do not go back to a lower generation by themselves. */
  async #startOver(): Promise<void> {
    const { catalogue, followers } = this.#live;
    this.#log(`${this.#publisher.url} has another history now, as after a restore. Its catalogue was fetched whole.`);
    await this.#live.follow();
    for (const follower of followers.values()) {
      if (follower.state(catalogue.generation()).state === 'updating') follower.forget();
    }
  }
}
