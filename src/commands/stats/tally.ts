import { messageOf, UserError } from '../../support/errors.ts';
import { Sqlite, sqliteCode } from '../../support/sqlite.ts';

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

const MAX_BYTES = 24 * 2 ** 20;
const PAGE_ROWS = 500;
const ESCAPE = '\x01';

export interface Total {
  name: string;
  records: number;
  occurrences: number;
  most: number;
  distinct: number;
}

const ORDERS = {
  name: "name <> 'LDR', name",
  records: 'records DESC, name',
  occurrences: 'occurrences DESC, name',
};

/** Counts names in memory, with the distinct values of each. A name is a field's, or is itself a value. */
export class Counts {
  #counts = new Map<string, Count>();
  #record = 0;
  bytes = 0;

  nextRecord(): void {
    this.#record++;
  }

  add(name: string, value?: string): void {
    const count = this.countOf(name);
    if (count.lastRecord !== this.#record) {
      count.lastRecord = this.#record;
      count.inLastRecord = 0;
      count.records++;
    }
    count.occurrences++;
    count.most = Math.max(count.most, ++count.inLastRecord);
    if (value !== undefined) this.#see(count, value);
  }

  merge(entries: Entry[]): void {
    for (const [name, records, occurrences, most, values] of entries) {
      const count = this.countOf(name);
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
    this.bytes = 0;
    return Array.from(counts, ([name, one]) => [name, one.records, one.occurrences, one.most, [...(one.values ?? [])]]);
  }

  /** Finds a name's count. A new name is listed from then on, even if it is never counted. */
  countOf(name: string): Count {
    let count = this.#counts.get(name);
    if (!count) {
      count = { records: 0, occurrences: 0, most: 0, values: undefined, lastRecord: -1, inLastRecord: 0 };
      this.#counts.set(name, count);
      this.bytes += BYTES_PER_NAME + 2 * name.length;
    }
    return count;
  }

  #see(count: Count, value: string): void {
    count.values ??= new Set();
    if (count.values.size < count.values.add(value).size) this.bytes += BYTES_PER_VALUE + 2 * value.length;
  }
}

/**
 * Keeps exact totals in bounded memory. What does not fit goes to temporary tables, and SQLite sorts those on disk. It
 * removes the name of each such file on opening it, so nothing is left behind even if the process is killed.
 */
export class Tally {
  readonly #counts = new Counts();
  readonly #database = new Sqlite(':memory:');
  readonly #maxBytes: number;

  constructor(maxBytes: number = MAX_BYTES) {
    this.#maxBytes = maxBytes;
    // This driver keeps temporary tables in memory unless it is told otherwise.
    this.#database.exec(`
      PRAGMA temp_store = FILE;
      PRAGMA temp.journal_mode = OFF;
      PRAGMA cache_size = -8000;
      PRAGMA threads = 2;
      CREATE TEMP TABLE counts (name TEXT, records INTEGER, occurrences INTEGER, most INTEGER, "distinct" INTEGER);
      CREATE TEMP TABLE seen (name TEXT, value TEXT);
      CREATE TEMP TABLE totals (name TEXT, records INTEGER, occurrences INTEGER, most INTEGER, "distinct" INTEGER);
    `);
  }

  add(entries: Entry[]): void {
    this.#counts.merge(entries);
    if (this.#counts.bytes > this.#maxBytes) this.#spill();
  }

  /** Ends the counting, and gives the number of names. */
  finish(order: keyof typeof ORDERS): number {
    this.#spill();
    this.#write(`INSERT INTO counts
      SELECT name, 0, 0, 0, count(*) FROM (SELECT name FROM seen GROUP BY name, value ORDER BY name, value) GROUP BY name`);
    return this.#write(`INSERT INTO totals
      SELECT * FROM (
        SELECT name, sum(records) AS records, sum(occurrences) AS occurrences, max(most), sum("distinct")
        FROM counts GROUP BY name
      ) ORDER BY ${ORDERS[order]}`);
  }

  /** Lists the totals in the order that was given to `finish`. */
  *totals(top: number = Number.MAX_SAFE_INTEGER): Generator<Total> {
    const sql = `SELECT rowid AS id, * FROM totals WHERE rowid <= ? AND rowid > ? ORDER BY rowid LIMIT ${PAGE_ROWS}`;
    for (const page of this.#database.pages<Total & { id: number }>(sql, top)) {
      for (const { id: _, ...total } of page) yield { ...total, name: restored(total.name) };
    }
  }

  close(): void {
    this.#database.close();
  }

  #spill(): void {
    const entries = this.#counts.take();
    const counts = entries.map(([name, records, occurrences, most]) => [storable(name), records, occurrences, most]);
    this.#write(
      'INSERT INTO counts SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, 0 FROM json_each(?)',
      JSON.stringify(counts),
    );
    for (const [name, , , , values] of entries) {
      if (values.length === 0) continue;
      const list = JSON.stringify(values.map(storable));
      this.#write('INSERT INTO seen SELECT ?, value FROM json_each(?)', storable(name), list);
    }
  }

  #write(sql: string, ...parameters: string[]): number {
    try {
      return this.#database.run(sql, ...parameters);
    } catch (error) {
      if (!/^SQLITE_(FULL|IOERR|CANTOPEN)/.test(sqliteCode(error) ?? '')) throw error;
      throw new UserError(
        `The counts cannot be kept in the temporary folder: ${messageOf(error)}. Set TMPDIR to a folder with room.`,
      );
    }
  }
}

/** Escapes what cannot be stored: SQLite's text ends at a NUL, and the driver aborts on half a surrogate pair. */
function storable(text: string): string {
  return /[\0\x01]/.test(text) || !text.isWellFormed() ? ESCAPE + JSON.stringify(text) : text;
}

function restored(text: string): string {
  return text.startsWith(ESCAPE) ? JSON.parse(text.slice(1)) : text;
}
