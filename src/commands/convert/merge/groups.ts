import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inTemporaryFolder } from '../../../support/spool.ts';
import { Sqlite } from '../../../support/sqlite.ts';

const SCHEMA = `
  PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE; PRAGMA cache_size = -32000;
  CREATE TABLE records (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE groups (id INTEGER PRIMARY KEY, key TEXT UNIQUE, first INTEGER NOT NULL);
  CREATE TABLE others (grp INTEGER, record INTEGER, PRIMARY KEY (grp, record)) WITHOUT ROWID;
  BEGIN`;
const PAGE = 1000;

export interface Group {
  /** A record without a key forms a group by itself, whose key is undefined. */
  key: string | undefined;
  /** The records as JSON, in the order in which they were added. */
  records: Iterable<string>;
}

/** Groups records by their keys in a temporary database, so that memory does not grow with them. */
export class Groups {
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
