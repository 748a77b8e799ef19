import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { marcFields } from '../../formats/marc.ts';
import type { Batch } from '../../formats/read.ts';
import { MAX_RECORD_BYTES, type RawRecord, TOO_LARGE } from '../../formats/reader.ts';
import { quoted } from '../../pipeline/report.ts';
import type { Warn } from '../../support/errors.ts';
import { type DataRecord, isObject, type MarcField, type Value } from '../../support/record.ts';
import { linesOf } from '../../support/serialiser.ts';
import { inTemporaryFolder } from '../../support/spool.ts';
import { Sqlite } from '../../support/sqlite.ts';

const BATCH_BYTES = 256 * 1024;

/** Takes what `keysStep` wrote, and gives the merged records as the input of another conversion. */
export async function* merged(lines: AsyncIterable<Uint8Array>, path: string, warn: Warn): AsyncGenerator<Batch> {
  const groups = new Groups();
  try {
    let [records, keyless] = [0, 0];
    for await (const chunk of lines) {
      for (const line of linesOf(chunk)) {
        const tab = line.indexOf('\t');
        const keys = JSON.parse(line.slice(0, tab));
        groups.add(keys, line.slice(tab + 1));
        records++;
        if (keys.length === 0) keyless++;
      }
    }
    if (records > 0 && keyless === records) warn('No record has a value for --merge-by, so none was merged', path);

    let batch: Batch = { file: 'the merged records', format: 'jsonl', before: 0, rawRecords: [] };
    let size = 0;
    for (const group of groups) {
      const raw = rawRecordOf(group);
      batch.rawRecords.push(raw);
      size += raw.bytes.length;
      if (size < BATCH_BYTES) continue;
      const before = batch.before + batch.rawRecords.length;
      yield batch;
      batch = { ...batch, before, rawRecords: [] };
      size = 0;
      // The event loop needs a turn to notice Ctrl-C.
      await setImmediate();
    }
    yield batch;
  } finally {
    groups.close();
  }
}

function rawRecordOf({ key, records }: Group): RawRecord {
  if (key === undefined) return { bytes: Buffer.from([...records].join('')) };
  const record = new MergedRecord();
  for (const json of records) {
    record.add(JSON.parse(json));
    if (record.size > MAX_RECORD_BYTES)
      return { bytes: Buffer.alloc(0), fault: `merged by ${quoted(key)}, ${TOO_LARGE}` };
  }
  return { bytes: Buffer.from(JSON.stringify(record.result(key))) };
}

const SCHEMA = `
  PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE; PRAGMA cache_size = -32000;
  CREATE TABLE records (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE groups (id INTEGER PRIMARY KEY, key TEXT UNIQUE, first INTEGER NOT NULL);
  CREATE TABLE others (grp INTEGER, record INTEGER, PRIMARY KEY (grp, record)) WITHOUT ROWID;
  BEGIN`;
const PAGE = 1000;

interface Group {
  /** A record without a key forms a group by itself, whose key is undefined. */
  key: string | undefined;
  /** The records as JSON, in the order in which they were added. */
  records: Iterable<string>;
}

/** Groups records by their keys in a temporary database, so that memory does not grow with them. */
class Groups {
  readonly #folder = inTemporaryFolder(() => mkdtempSync(join(tmpdir(), 'pressmark-merge-')));
  readonly #database = inTemporaryFolder(() => new Sqlite(join(this.#folder, 'groups.db')));

  constructor() {
    inTemporaryFolder(() => this.#database.exec(SCHEMA));
    // The file is deleted while it is open, so that a crash cannot leave it behind.
    this.#remove();
  }

  add(keys: string[], json: string): void {
    const database = this.#database;
    inTemporaryFolder(() => {
      const record = database.insert('INSERT INTO records (json) VALUES (?)', json);
      // Keys are stored as JSON, because the driver ends a text at NUL.
      for (const key of keys.length > 0 ? keys.map((one) => JSON.stringify(one)) : [null]) {
        if (database.run('INSERT OR IGNORE INTO groups (key, first) VALUES (?, ?)', key, record) > 0) continue;
        database.run('INSERT INTO others SELECT id, ? FROM groups WHERE key = ?', record, key);
      }
    });
  }

  /** Lists the groups in the order in which their keys first came. */
  *[Symbol.iterator](): Generator<Group> {
    type GroupRow = { id: number; key: string | null; first: number; hasOthers: number };
    const sql = `SELECT id, key, first, EXISTS (SELECT 1 FROM others WHERE grp = groups.id) AS hasOthers
      FROM groups WHERE id > ? ORDER BY id LIMIT ${PAGE}`;
    for (const page of this.#database.pages<GroupRow>(sql)) {
      for (const { id, key, first, hasOthers } of page) {
        const records = hasOthers ? this.#members(id, first) : [this.#record(first)];
        yield { key: key === null ? undefined : JSON.parse(key), records };
      }
    }
  }

  close(): void {
    this.#database.close();
    this.#remove();
  }

  *#members(group: number, first: number): Generator<string> {
    yield this.#record(first);
    // Records are fetched one at a time, because each may be large.
    const sql =
      'SELECT record, json FROM others JOIN records ON id = record WHERE grp = ? AND record > ? ORDER BY record LIMIT 1';
    const after = (record: number) => this.#database.get<{ record: number; json: string }>(sql, group, record);
    for (let row = after(0); row; row = after(row.record)) yield row.json;
  }

  #record(id: number): string {
    return (this.#database.get('SELECT json FROM records WHERE id = ?', id) as { json: string }).json;
  }

  #remove(): void {
    try {
      rmSync(this.#folder, { recursive: true, force: true });
    } catch {
      // Windows cannot delete an open file, so `close` tries again.
    }
  }
}

/** A MARC record may have only one field with each of these tags. */
const SINGLE_TAGS = ['LDR', '001', '003', '005', '008'];

/** Makes one record from several, with every value once, in the order in which they first came. */
class MergedRecord {
  readonly #fields = new Union();
  readonly #ids = new Union();
  readonly #marc = new Map<string, MarcField>();
  /** The rough size of the merged record, in characters. */
  size = 0;

  add({ _id, _ids, ...record }: DataRecord): void {
    this.size += this.#ids.add([_ids ?? [], _id ?? []].flat());
    const marc = marcFields(record);
    for (const field of marc ?? []) {
      const identity = SINGLE_TAGS.includes(field[0]) ? field[0] : identityOf(field);
      if (this.#marc.has(identity)) continue;
      this.#marc.set(identity, field);
      this.size += identity.length;
    }
    if (marc) delete record.record;
    this.size += this.#fields.add(record);
  }

  /** Gives the merged record. Its identifier is the merge key, since a source record may be in several merged ones. */
  result(key: string): DataRecord {
    const ids = this.#ids.result() as Value[];
    const merged: DataRecord = { _id: key, ...(this.#fields.result() as DataRecord) };
    if (ids.some((id) => String(id) !== key)) merged._ids = ids;
    if (this.#marc.size > 0) {
      // Control fields must come first.
      const rank = ([tag]: MarcField): number => (tag === 'LDR' ? 0 : String(tag).startsWith('00') ? 1 : 2);
      merged.record = [...this.#marc.values()].sort((a, b) => rank(a) - rank(b));
    }
    return merged;
  }
}

/** Collects the distinct values that records have at one path. */
class Union {
  /** The keys are from `identityOf`. All objects share the key '', under which their own keys are merged. */
  readonly #values = new Map<string, Value | Map<string, Union>>();
  #isList = false;
  #blank: null | '' = null;

  /** Returns the size of what was new. */
  add(value: Value): number {
    if (Array.isArray(value)) {
      this.#isList = true;
      return value.reduce<number>((size, item) => size + this.#addWhole(item), 0);
    }
    // A GeoJSON geometry is kept whole, because merged coordinates would be nonsense.
    if (!isObject(value) || Array.isArray(value.coordinates)) return this.#addWhole(value);
    const keys = (this.#values.get('') ?? new Map()) as Map<string, Union>;
    this.#values.set('', keys);
    let size = 0;
    for (const [key, inner] of Object.entries(value)) {
      if (!keys.has(key)) size += key.length;
      const union = keys.get(key) ?? new Union();
      keys.set(key, union);
      size += union.add(inner);
    }
    return size;
  }

  #addWhole(value: Value): number {
    if (value === null || value === '') {
      this.#blank = value;
      return 0;
    }
    const identity = identityOf(value);
    if (this.#values.has(identity)) return 0;
    this.#values.set(identity, value);
    return identity.length;
  }

  result(): Value {
    const values = [...this.#values.values()].map((value) =>
      value instanceof Map ? Object.fromEntries([...value].map(([key, union]) => [key, union.result()])) : value,
    );
    return this.#isList || values.length > 1 ? values : (values[0] ?? this.#blank);
  }
}

/** Gives the same text for values that differ only in the order of their keys, in Unicode form, or as 7 and "7" do. */
function identityOf(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(identityOf)}]`;
  if (!isObject(value)) return JSON.stringify(String(value).normalize('NFC'));
  const pairs = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}:${identityOf(inner)}`);
  return `{${pairs.sort()}}`;
}
