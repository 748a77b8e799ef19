import { createRequire } from 'node:module';
import { setTimeout } from 'node:timers/promises';
import type Libsql from 'libsql';

type Parameter = string | number | Uint8Array | null;
type Statements = Map<string, Libsql.Statement>;

const WAIT_MS = 5000;
const require = createRequire(import.meta.url);

/**
 * All use of the SQLite driver goes through this class. The driver aborts the process on a boolean, a lone Buffer or a
 * closed connection, and mishandles an iterator that is left early. So parameters always go as a list, and rows come
 * whole.
 */
export class Sqlite {
  readonly #path: string;
  #connection: Libsql.Database | undefined;
  #writerLock: Sqlite | undefined;
  // There are two caches, because `get` on a statement that `all` has used ignores its parameters and gives the earlier
  // row.
  readonly #lists: Statements = new Map();
  readonly #singles: Statements = new Map();

  constructor(path: string, waitMs: number = WAIT_MS) {
    this.#path = path;
    // The driver is loaded only now, since most conversions never open a database.
    const Driver: typeof Libsql = require('libsql');
    this.#connection = new Driver(path);
    // By default, the driver's build of SQLite keeps temporary tables, sorts and the whole of a VACUUM in memory.
    this.exec(`PRAGMA busy_timeout = ${waitMs}; PRAGMA temp_store = FILE`);
  }

  /**
   * Makes this the only connection that writes or checkpoints, until `stopWriting` or `close`. It throws SQLITE_BUSY if
   * another has that lock for `waitMs`. SQLite's own lock is not enough, as it ends before the checkpoint: in the
   * driver's SQLite 3.45, a write that begins just as another connection checkpoints can corrupt the database.
   */
  startWriting(waitMs: number = WAIT_MS): void {
    this.#writerLock ??= takeLock(`${this.#path}.lock`, waitMs);
  }

  stopWriting(): void {
    this.#writerLock?.close();
    this.#writerLock = undefined;
  }

  /** Empties the write-ahead log into the database. Gives false if a reader is in the way for `waitMs`. */
  checkpoint(waitMs: number): boolean {
    if (!this.#writerLock) throw new Error('only the writing connection may checkpoint');
    this.exec(`PRAGMA busy_timeout = ${waitMs}`);
    try {
      return this.all<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')[0]?.busy === 0;
    } finally {
      this.exec(`PRAGMA busy_timeout = ${WAIT_MS}`);
    }
  }

  exec(sql: string): void {
    this.#database.exec(sql);
  }

  /** Runs a statement, and gives the number of rows changed. */
  run(sql: string, ...parameters: Parameter[]): number {
    return this.#prepare(this.#singles, sql).run(parameters).changes;
  }

  /** Runs an INSERT, and gives the new row's number. */
  insert(sql: string, ...parameters: Parameter[]): number {
    return Number(this.#prepare(this.#singles, sql).run(parameters).lastInsertRowid);
  }

  all<Columns>(sql: string, ...parameters: Parameter[]): Columns[] {
    return this.#prepare(this.#lists, sql).all(parameters) as Columns[];
  }

  /** Pages through a query whose last parameter is the `id` to go on after. Rows may be changed between pages. */
  *pages<Columns extends { id: number }>(sql: string, ...parameters: Parameter[]): Generator<Columns[]> {
    const after = (id: number): Columns[] => this.all(sql, ...parameters, id);
    for (let page = after(0); page.length > 0; page = after((page.at(-1) as Columns).id)) yield page;
  }

  get<Columns>(sql: string, ...parameters: Parameter[]): Columns | undefined {
    return this.#prepare(this.#singles, sql).get(parameters) as Columns | undefined;
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...parameters: Parameter[]): Value | undefined {
    const row = this.get<Record<string, Value>>(sql, ...parameters);
    return row && Object.values(row)[0];
  }

  /** The first column of every row. */
  column<Value>(sql: string, ...parameters: Parameter[]): Value[] {
    return this.all<Record<string, Value>>(sql, ...parameters).map((row) => Object.values(row)[0] as Value);
  }

  rollBack(): void {
    // After some failures, such as a full disk, SQLite has already rolled back.
    if (this.#connection?.inTransaction) this.exec('ROLLBACK');
  }

  close(): void {
    this.rollBack();
    this.#lists.clear();
    this.#singles.clear();
    this.#connection?.close();
    this.#connection = undefined;
    this.stopWriting();
  }

  /** Empties the write-ahead log before closing, since the driver would leave it at its full size. */
  closeAfterWriting(): void {
    this.rollBack();
    if (this.#writerLock) attempt(() => this.checkpoint(200));
    this.close();
  }

  get #database(): Libsql.Database {
    if (!this.#connection) throw new Error('the database is closed');
    return this.#connection;
  }

  #prepare(statements: Statements, sql: string): Libsql.Statement {
    const statement = statements.get(sql) ?? this.#database.prepare(sql);
    statements.set(sql, statement);
    return statement;
  }
}

/** Locks a file until the result is closed, or throws SQLITE_BUSY. The system releases such a lock after a crash. */
function takeLock(path: string, waitMs: number = WAIT_MS): Sqlite {
  const lock = new Sqlite(path, waitMs);
  try {
    // With its journal in memory the lock works on a full disk, which its owner may be about to free.
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return lock;
  } catch (error) {
    lock.close();
    throw error;
  }
}

/** Runs a statement whose failure does no harm. */
export function attempt(work: () => unknown): void {
  try {
    work();
  } catch (error) {
    if (!sqliteCode(error)) throw error;
  }
}

/** SQLite's name for what went wrong, such as SQLITE_BUSY; nothing for other errors. */
export function sqliteCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === 'string' && code.startsWith('SQLITE_') ? code : undefined;
}

/** Waits for the lock on a file, and runs `work` while it has it. */
export async function exclusively<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  let lock: Sqlite | undefined;
  for (lock = tryLock(path, 0); !lock; lock = tryLock(path, 0)) await setTimeout(100);
  try {
    return await work();
  } finally {
    lock.close();
  }
}

/** Locks a file, or gives nothing if it stays locked. */
export function tryLock(path: string, waitMs?: number): Sqlite | undefined {
  try {
    return takeLock(path, waitMs);
  } catch (error) {
    if (sqliteCode(error) === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}
