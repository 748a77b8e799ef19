import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Catalogue } from '../../../catalogue/catalogue.ts';
import { hasReached, type Reached } from '../../../catalogue/patches.ts';
import { Outage } from '../../../support/errors.ts';
import type { Searching } from '../search-index.ts';
import { Connection, type RemoteSearch } from './connection.ts';
import { type FoundIndex, indexesAt, LAYOUT, type OwnIndex } from './layout.ts';
import { RemoteIndex, recordsIn } from './remote-index.ts';
import { bringUpToDate } from './writer.ts';

/** How long a search waits for an update to end, or for a mirror's copy to come as far as the index. */
const MAX_WAIT_MS = 3000;
const POLL_MS = 100;
const LEFT_BEHIND =
  'is not kept up to date, since the catalogue was published without "search". Give all servers the same settings';

/**
 * A site's index in OpenSearch. Each answer comes from one whole generation. An index is marked before an update
 * touches it, and its description never returns to an earlier one. So an answer is good if the description is the same
 * after it as before.
 */
export class OpenSearch {
  readonly #connection: Connection;
  readonly #isMirror: boolean;
  readonly #data: string;
  #seen: FoundIndex | undefined;
  #awaited = { stamp: '', until: 0 };

  constructor(settings: RemoteSearch, data: string) {
    this.#connection = new Connection(settings);
    this.#isMirror = settings.isMirror;
    this.#data = data;
  }

  /** Updates the index, unless this is a mirror, and gives the generation that can then be searched. */
  follow(catalogue: Catalogue): Promise<Reached> {
    return this.#isMirror ? this.check(catalogue) : bringUpToDate(this.#connection, this.#data, catalogue);
  }

  /** Runs `task` on one generation, repeating it if need be. It makes no more requests once `signal` is aborted. */
  run<Output>(
    catalogue: Catalogue,
    task: (searching: Searching) => Output | Promise<Output>,
    signal: AbortSignal,
  ): Promise<Output> {
    return this.#inOneGeneration(catalogue, async ({ name, contents }) => {
      const fields = catalogue.setup().searchFields.map((field) => field.name);
      const version = `${catalogue.generation().stamp} ${name} ${contents.generation.stamp}`;
      return task({ catalogue, index: new RemoteIndex(this.#connection, name, fields, signal), version });
    });
  }

  /** Gives the generation that can be searched now, or throws an Outage. */
  check(catalogue: Catalogue): Promise<Reached> {
    return this.#inOneGeneration(catalogue, async ({ name, contents }) => {
      if ((await recordsIn(this.#connection, name)) === contents.records) return contents.generation;
      throw this.#outage('does not hold the records that it was sent');
    });
  }

  async #inOneGeneration<Output>(catalogue: Catalogue, work: (index: OwnIndex) => Promise<Output>): Promise<Output> {
    const until = Date.now() + MAX_WAIT_MS;
    let before = this.#seen ?? (await this.#describe());
    for (;;) {
      if (this.#isMirror && before?.contents) await this.#awaitCopy(catalogue, before.contents.generation, until);
      const [attempt] = await Promise.allSettled([this.#attempt(catalogue, before, work)]);
      const after = await this.#describe();
      const isUpdating = !!after?.contents?.next;
      if (!isUpdating && isDeepStrictEqual(before, after)) {
        if (attempt.status === 'fulfilled') return attempt.value;
        throw attempt.reason;
      }
      if (isUpdating && Date.now() > until) throw this.#outage('is in the middle of an update');
      if (isUpdating) await setTimeout(POLL_MS);
      before = after;
    }
  }

  /** Waits once for a mirror's catalogue to catch up, since a search would count records that it cannot yet show. */
  async #awaitCopy(catalogue: Catalogue, { number, stamp }: Reached, until: number): Promise<void> {
    if (this.#awaited.stamp !== stamp) this.#awaited = { stamp, until: Date.now() + MAX_WAIT_MS };
    const end = Math.min(until, this.#awaited.until);
    while (catalogue.generation().number < number && Date.now() < end) await setTimeout(POLL_MS);
  }

  /** Tries a task once. The index's description is read first, so the publishing server's catalogue is never older. */
  async #attempt<Output>(
    catalogue: Catalogue,
    index: FoundIndex | undefined,
    work: (index: OwnIndex) => Promise<Output>,
  ): Promise<Output> {
    if (!index) throw this.#outage('does not exist');
    const { name, contents } = index;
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

  async #describe(): Promise<FoundIndex | undefined> {
    [this.#seen] = await indexesAt(this.#connection, this.#connection.alias);
    return this.#seen;
  }

  #outage(what: string): Outage {
    return new Outage(this.#connection.says(`cannot be searched: the index ${this.#connection.alias} ${what}`));
  }
}
