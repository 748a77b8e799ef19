import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Catalogue } from '../../catalogue/catalogue.ts';
import { Outage } from '../../problems.ts';
import type { Searching } from '../search-index.ts';
import type { Connection } from './connection.ts';
import { type Contents, type Held, hasHad, indexesAt, originOf, type Reached, recordsIn } from './contents.ts';
import { LAYOUT } from './layout.ts';
import { RemoteIndex } from './remote-index.ts';

/** How long a search waits for an update to end. */
const PATIENCE_MS = 3000;
const LOOK_AGAIN_MS = 100;

type Whole = Held & { contents: Contents };

/**
 * Answers from one whole generation. An index is marked before an update touches it, and never again says what it
 * said before; so an answer is good if the index says the same after it as it did at any time before.
 */
export class Reader {
  readonly #connection: Connection;
  readonly #isMirror: boolean;
  #seen: Held | undefined;

  constructor(connection: Connection, isMirror: boolean) {
    this.#connection = connection;
    this.#isMirror = isMirror;
  }

  /** `task` may be run more than once. */
  run<Output>(catalogue: Catalogue, task: (searching: Searching) => Output | Promise<Output>): Promise<Output> {
    return this.#steadily(catalogue, async ({ name, contents }) => {
      const fields = catalogue.setup().searchFields.map((field) => field.name);
      const version = `${catalogue.generation().stamp} ${name} ${contents.generation.stamp}`;
      return task({ catalogue, index: new RemoteIndex(this.#connection, name, fields), version });
    });
  }

  /** The generation that can be searched now. */
  check(catalogue: Catalogue): Promise<Reached> {
    return this.#steadily(catalogue, async ({ name, contents }) => {
      if ((await recordsIn(this.#connection, name)) === contents.records) return contents.generation;
      throw this.#outage('does not hold the records that it was sent');
    });
  }

  async #steadily<Output>(catalogue: Catalogue, work: (index: Whole) => Promise<Output>): Promise<Output> {
    const until = Date.now() + PATIENCE_MS;
    let before = this.#seen ?? (await this.#look());
    for (;;) {
      const [outcome] = await Promise.allSettled([this.#attempt(catalogue, before, work)]);
      const after = await this.#look();
      const isUpdating = !!after?.contents?.next;
      if (!isUpdating && isDeepStrictEqual(before, after)) {
        if (outcome.status === 'fulfilled') return outcome.value;
        throw outcome.reason;
      }
      if (isUpdating && Date.now() > until) throw this.#outage('is in the middle of an update');
      if (isUpdating) await setTimeout(LOOK_AGAIN_MS);
      before = after;
    }
  }

  /** The catalogue is held after the index was looked at, so that on the publishing host it is never the older. */
  async #attempt<Output>(
    catalogue: Catalogue,
    held: Held | undefined,
    work: (index: Whole) => Promise<Output>,
  ): Promise<Output> {
    if (!held) throw this.#outage('does not exist');
    const { name, contents } = held;
    try {
      const { number } = catalogue.hold();
      if (!contents || !this.#fits(catalogue, number, contents)) throw this.#outage('is not of this catalogue');
      if (contents.layout !== LAYOUT) throw this.#outage('was made by another version of Pressmark');
      if (contents.next) throw this.#outage('is in the middle of an update');
      return await work({ name, contents });
    } finally {
      catalogue.release();
    }
  }

  #fits(catalogue: Catalogue, latest: number, { generation, origin }: Contents): boolean {
    const isAhead = this.#isMirror && generation.number > latest;
    return isAhead ? origin === originOf(catalogue) : hasHad(catalogue, generation);
  }

  async #look(): Promise<Held | undefined> {
    [this.#seen] = await indexesAt(this.#connection, this.#connection.alias);
    return this.#seen;
  }

  #outage(what: string): Outage {
    return new Outage(this.#connection.says(`cannot be searched: the index ${this.#connection.alias} ${what}`));
  }
}
