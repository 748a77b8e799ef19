import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Catalogue } from '../../../catalogue/catalogue.ts';
import { hasReached, type Reached } from '../../../catalogue/patches.ts';
import { Outage } from '../../../support/errors.ts';
import type { Searching } from '../search-index.ts';
import type { Connection } from './connection.ts';
import { type Contents, type Held, indexesAt, recordsIn } from './contents.ts';
import { LAYOUT } from './layout.ts';
import { RemoteIndex } from './remote-index.ts';

/** How long a search waits for an update to end, or for a mirror's copy to come as far as the index. */
const PATIENCE_MS = 3000;
const LOOK_AGAIN_MS = 100;
const LEFT_BEHIND =
  'is not kept up to date, since the catalogue was published without "search". Give all servers the same settings';

type Whole = Held & { contents: Contents };

/**
 * Answers from one whole generation. An index is marked before an update touches it, and never again says what it
 * said before; so an answer is good if the index says the same after it as it did at any time before.
 */
export class Reader {
  readonly #connection: Connection;
  readonly #isMirror: boolean;
  #seen: Held | undefined;
  #awaited = { stamp: '', until: 0 };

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
      if (this.#isMirror && before?.contents) await this.#awaitCopy(catalogue, before.contents.generation, until);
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

  /** Or a search would count records that it cannot show. A mirror that cannot follow waits only once. */
  async #awaitCopy(catalogue: Catalogue, { number, stamp }: Reached, until: number): Promise<void> {
    if (this.#awaited.stamp !== stamp) this.#awaited = { stamp, until: Date.now() + PATIENCE_MS };
    const end = Math.min(until, this.#awaited.until);
    while (catalogue.generation().number < number && Date.now() < end) await setTimeout(LOOK_AGAIN_MS);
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
      const { stamp } = catalogue.beginRead();
      if (!contents) throw this.#outage('was not made by Pressmark');
      if (contents.layout !== LAYOUT) throw this.#outage('was made by another version of Pressmark');
      if (this.#isMirror && !catalogue.setup().isSearchRemote) throw this.#outage(LEFT_BEHIND);
      const isAhead = this.#isMirror && contents.earlier.includes(stamp);
      if (!isAhead && !hasReached(catalogue, contents.generation)) {
        throw this.#outage(`is not of this catalogue${this.#isMirror ? ', or is far ahead of this mirror' : ''}`);
      }
      if (contents.next) throw this.#outage('is in the middle of an update');
      return await work({ name, contents });
    } finally {
      catalogue.endRead();
    }
  }

  async #look(): Promise<Held | undefined> {
    [this.#seen] = await indexesAt(this.#connection, this.#connection.alias);
    return this.#seen;
  }

  #outage(what: string): Outage {
    return new Outage(this.#connection.says(`cannot be searched: the index ${this.#connection.alias} ${what}`));
  }
}
