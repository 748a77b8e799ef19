import type { Generation } from '../catalogue/catalogue.ts';
import type { Reached } from '../catalogue/patches.ts';
import { messageOf, Outage } from '../support/errors.ts';

const RETRY_MS = 10 * 60_000;
/** For an engine elsewhere that is out of reach, or that another host has yet to bring up to date. */
const ASK_AGAIN_MS = 1000;

export interface ChannelState {
  state: 'starting' | 'ready' | 'updating' | 'failed';
  /** The generation that it answers from. */
  generation: number | null;
}

/** Something derived from the catalogue, which moves from one whole generation to the next. */
export class Channel<Built extends { generation: Reached }> {
  current: Built | undefined;
  /** Why the last build failed. */
  failure: Error | undefined;
  #rest = { stamp: '', until: 0 };
  #building: Promise<void> | undefined;
  #closed = false;
  readonly #build: () => Promise<Built>;
  readonly #onFailure: (reason: string) => void;
  readonly #release: (built: Built) => void;

  constructor(build: () => Promise<Built>, onFailure: (reason: string) => void, release: (built: Built) => void) {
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
    const isResting = this.#rest.stamp === stamp && Date.now() < this.#rest.until;
    const reached = this.current?.generation;
    if (this.#closed || isResting || reached?.stamp === stamp || (reached && reached.number > number)) return;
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
      this.#rest = { stamp, until: built.generation.stamp === stamp ? 0 : Date.now() + ASK_AGAIN_MS };
    } catch (error) {
      // Answering from the old generation would go on showing withdrawn records.
      this.#replace(undefined);
      const isOutage = error instanceof Outage;
      const isTold = isOutage && this.failure?.message === error.message;
      this.failure = error as Error;
      this.#rest = { stamp, until: Date.now() + (isOutage ? ASK_AGAIN_MS : RETRY_MS) };
      if (!this.#closed && !isTold) this.#onFailure(messageOf(error));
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
