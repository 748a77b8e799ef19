// What every channel provides, and the follower that keeps one up to date in a running server.
import { setTimeout } from 'node:timers/promises';
import type { Catalogue, Generation } from '../catalogue/catalogue.ts';
import type { Reached } from '../catalogue/patches.ts';
import type { Site } from '../site/site.ts';
import { messageOf, Outage } from '../support/errors.ts';
import type { Searcher } from './search/searcher.ts';

interface Server {
  site: Site;
  catalogue: Catalogue;
  searcher: Searcher;
  log(message: string): void;
}

export type AnyFollower = Pick<Follower, 'follow' | 'state' | 'isBuilding' | 'forget' | 'close'>;

/** Something that is derived from the catalogue, moves from one whole generation to the next, and can be rebuilt. */
export interface Channel {
  /** Begins the warning "… could not be built". */
  title: string;
  /** Where the channel keeps its files. A restore deletes this folder. */
  folder?(data: string): string;
  /** Brings the channel up to the latest generation, after a command has published. */
  update(site: Site, catalogue: Catalogue): Promise<unknown>;
  /** Makes the channel's follower for a server, or nothing if this site needs none. */
  follower(server: Server): AnyFollower | undefined;
  /**
   * Removes what erased records have left in the channel, while the catalogue still has its patches. If it throws, the
   * erasure stops. If it gives a text, the erasure goes on and then fails with "… but not yet from" and that text.
   */
  erase(site: Site, catalogue: Catalogue): Promise<string | undefined>;
  /** The path of a lock that is taken before `erase`, and kept until the catalogue has been scrubbed. */
  eraseLock?(data: string): string;
}

const RETRY_MS = 10 * 60_000;
/** The wait before retrying a remote engine that is out of reach, or that another server has yet to update. */
const ASK_AGAIN_MS = 1000;
/** How long a request waits for a channel to catch up with a take-down. */
const TAKEDOWN_WAIT_MS = 10_000;

export interface ChannelState {
  state: 'starting' | 'ready' | 'updating' | 'failed';
  /** The generation that the channel answers from. */
  generation: number | null;
}

interface Followed {
  generation: Reached;
  /** Says whether its files have been deleted, as after an erasure or damage, so that it must be opened anew. */
  isGone?(): boolean;
}

/** Keeps one channel of a running server at the catalogue's latest generation, and retries after a failure. */
export class Follower<Built extends Followed = Followed> {
  current: Built | undefined;
  failure: Error | undefined;
  /** No build for the generation with this stamp starts before this time. */
  #retry = { stamp: '', until: 0 };
  #building: Promise<void> | undefined;
  #closed = false;
  readonly #build: () => Promise<Built>;
  readonly #onFailure: (reason: string) => void;
  readonly #release?: (built: Built) => void;

  constructor(build: () => Promise<Built>, onFailure: (reason: string) => void, release?: (built: Built) => void) {
    this.#build = build;
    this.#onFailure = onFailure;
    this.#release = release;
  }

  state({ stamp }: Generation): ChannelState {
    const generation = this.current?.generation;
    if (!generation) return { state: this.failure ? 'failed' : 'starting', generation: null };
    const isReady = generation.stamp === stamp && !this.current?.isGone?.();
    return { state: isReady ? 'ready' : 'updating', generation: generation.number };
  }

  async follow({ number, stamp }: Generation): Promise<void> {
    // A build that is under way may be of an earlier generation.
    while (this.#building) await this.#building;
    const isTooSoon = this.#retry.stamp === stamp && Date.now() < this.#retry.until;
    const reached = this.current?.isGone?.() ? undefined : this.current?.generation;
    if (this.#closed || isTooSoon || reached?.stamp === stamp || (reached && reached.number > number)) return;
    this.#building = this.#advance(stamp).finally(() => {
      this.#building = undefined;
    });
    await this.#building;
  }

  /**
   * Gives what a request may be answered from. That may be an earlier generation, but never one from before a take-down,
   * so a take-down during a long build leaves nothing to answer from.
   */
  async answering(catalogue: Catalogue): Promise<Built | undefined> {
    const isBehind = (): boolean => !!this.current && catalogue.hasTakedownSince(this.current.generation.number);
    if (!isBehind()) return this.current;
    await Promise.race([this.follow(catalogue.generation()), setTimeout(TAKEDOWN_WAIT_MS, 0, { ref: false })]);
    return isBehind() ? undefined : this.current;
  }

  get isBuilding(): boolean {
    return this.#building !== undefined;
  }

  async #advance(stamp: string): Promise<void> {
    try {
      const built = await this.#build();
      this.#replace(built);
      if (this.#closed) this.close();
      this.failure = undefined;
      this.#retry = { stamp, until: built.generation.stamp === stamp ? 0 : Date.now() + ASK_AGAIN_MS };
    } catch (error) {
      // Answering from the old generation would go on showing withdrawn records.
      this.#replace(undefined);
      const isOutage = error instanceof Outage;
      const isReported = isOutage && this.failure?.message === error.message;
      this.failure = error as Error;
      this.#retry = { stamp, until: Date.now() + (isOutage ? ASK_AGAIN_MS : RETRY_MS) };
      if (!this.#closed && !isReported) this.#onFailure(messageOf(error));
    }
  }

  /** Drops what was built, so that it is built again. */
  forget(): void {
    this.#replace(undefined);
  }

  close(): void {
    this.#closed = true;
    this.#replace(undefined);
  }

  #replace(built: Built | undefined): void {
    if (this.current && this.current !== built) this.#release?.(this.current);
    this.current = built;
  }
}
