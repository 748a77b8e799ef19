import type { Generation } from '../catalogue/catalogue.ts';
import type { Reached } from '../catalogue/patches.ts';
import { messageOf, Outage } from '../support/errors.ts';

const RETRY_MS = 10 * 60_000;
/** A remote engine that is out of reach, or that another server has yet to update, is asked again this soon. */
const ASK_AGAIN_MS = 1000;

export interface ChannelState {
  state: 'starting' | 'ready' | 'updating' | 'failed';
  /** The generation that the channel answers from. */
  generation: number | null;
}

/** Keeps one channel of a running server at the catalogue's latest generation, and retries after a failure. */
export class Follower<Built extends { generation: Reached } = { generation: Reached }> {
  current: Built | undefined;
  /** Why the last build failed. */
  failure: Error | undefined;
  /** No build for the generation with this stamp starts before this time. */
  #retry = { stamp: '', until: 0 };
  #building: Promise<void> | undefined;
  #closed = false;
  readonly #build: () => Promise<Built>;
  readonly #onFailure: (reason: string) => void;
  readonly #release: (built: Built) => void;

  constructor(
    build: () => Promise<Built>,
    onFailure: (reason: string) => void,
    release: (built: Built) => void = () => {},
  ) {
    this.#build = build;
    this.#onFailure = onFailure;
    this.#release = release;
  }

  state({ stamp }: Generation): ChannelState {
    const generation = this.current?.generation;
    if (!generation) return { state: this.failure ? 'failed' : 'starting', generation: null };
    return { state: generation.stamp === stamp ? 'ready' : 'updating', generation: generation.number };
  }

  async follow({ number, stamp }: Generation): Promise<void> {
    // A build that is under way may be of an earlier generation.
    while (this.#building) await this.#building;
    const isTooSoon = this.#retry.stamp === stamp && Date.now() < this.#retry.until;
    const reached = this.current?.generation;
    if (this.#closed || isTooSoon || reached?.stamp === stamp || (reached && reached.number > number)) return;
    this.#building = this.#advance(stamp).finally(() => {
      this.#building = undefined;
    });
    await this.#building;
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
    if (this.current && this.current !== built) this.#release(this.current);
    this.current = built;
  }
}
