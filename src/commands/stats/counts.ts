/** The counts of one name, as plain data that can pass between threads. */
export type Entry = [name: string, records: number, occurrences: number, most: number, values: string[]];

interface Count {
  records: number;
  occurrences: number;
  /** The highest number of occurrences in one record. */
  most: number;
  values?: Set<string>;
  lastRecord: number;
  inLastRecord: number;
}

/** These estimate the memory that a name and a value take, apart from their text. */
const BYTES_PER_NAME = 200;
const BYTES_PER_VALUE = 50;

/** Counts names in memory, with the distinct values of each. A name is a field's, or is itself a value. */
export class Counts {
  #counts = new Map<string, Count>();
  #record = 0;
  #bytes = 0;

  /** An estimate of the memory that it takes. */
  get bytes(): number {
    return this.#bytes;
  }

  nextRecord(): void {
    this.#record++;
  }

  /** Lists a name without counting it. */
  mention(name: string): void {
    this.#countOf(name);
  }

  add(name: string, value?: string): void {
    const count = this.#countOf(name);
    if (count.lastRecord !== this.#record) {
      count.lastRecord = this.#record;
      count.inLastRecord = 0;
      count.records++;
    }
    count.occurrences++;
    count.most = Math.max(count.most, ++count.inLastRecord);
    if (value !== undefined) this.#see(count, value);
  }

  /** Adds the counts of other records. */
  merge(entries: Entry[]): void {
    for (const [name, records, occurrences, most, values] of entries) {
      const count = this.#countOf(name);
      count.records += records;
      count.occurrences += occurrences;
      count.most = Math.max(count.most, most);
      for (const value of values) this.#see(count, value);
    }
  }

  /** Returns all counts and resets them. */
  take(): Entry[] {
    const counts = this.#counts;
    this.#counts = new Map();
    this.#bytes = 0;
    return Array.from(counts, ([name, one]) => [name, one.records, one.occurrences, one.most, [...(one.values ?? [])]]);
  }

  #countOf(name: string): Count {
    let count = this.#counts.get(name);
    if (!count) {
      count = { records: 0, occurrences: 0, most: 0, values: undefined, lastRecord: -1, inLastRecord: 0 };
      this.#counts.set(name, count);
      this.#bytes += BYTES_PER_NAME + 2 * name.length;
    }
    return count;
  }

  #see(count: Count, value: string): void {
    count.values ??= new Set();
    if (count.values.size < count.values.add(value).size) this.#bytes += BYTES_PER_VALUE + 2 * value.length;
  }
}
