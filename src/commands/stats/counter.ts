import type { DataRecord } from '../../support/record.ts';
import { Counts, type Entry } from './counts.ts';
import { eachField, valuesAt } from './fields.ts';

/** The counts of one batch of records. */
export interface Counted {
  entries: Entry[];
  /** When values are counted: how many records had one, and the fields seen before any had, to suggest a better path. */
  filled: number;
  otherFields: string[];
}

/** The share of `stats` that runs on every thread. It counts every field, or the values at one path. */
export class Counter {
  readonly #counts = new Counts();
  readonly #valuesOf: ((record: DataRecord) => string[]) | undefined;
  #filled = 0;
  #otherFields: Set<string> | undefined = new Set();

  constructor(path: string | undefined) {
    this.#valuesOf = path === undefined ? undefined : valuesAt(path);
  }

  add(record: DataRecord): void {
    this.#counts.nextRecord();
    if (this.#valuesOf) this.#addValues(record, this.#valuesOf(record));
    else this.#addFields(record);
  }

  take(): Counted {
    const counted = { entries: this.#counts.take(), filled: this.#filled, otherFields: [...(this.#otherFields ?? [])] };
    this.#filled = 0;
    this.#otherFields?.clear();
    return counted;
  }

  #addFields(record: DataRecord): void {
    // Gathered first, so that a record that fails halfway adds nothing.
    const found: [string, string | undefined][] = [];
    eachField(record, (name, value) => found.push([name, value]));
    for (const [name, value] of found) {
      if (value === undefined) this.#counts.mention(name);
      else this.#counts.add(name, value);
    }
  }

  #addValues(record: DataRecord, values: string[]): void {
    for (const value of values) this.#counts.add(value);
    if (values.length > 0) {
      this.#filled++;
      this.#otherFields = undefined;
    } else if (this.#otherFields) eachField(record, (name) => this.#otherFields?.add(name));
  }
}
