import Libsql from 'libsql';

type Parameter = string | number | Uint8Array | null;
type Statements = Map<string, Libsql.Statement>;

/**
 * The only door to the SQLite driver. The driver aborts the process on a boolean, a lone Buffer or a closed
 * connection, and mishandles an iterator that is left early; so parameters always go as a list, and rows come whole.
 */
export class Sqlite {
  #connection: Libsql.Database | undefined;
  // Kept apart, because `get` on a statement that `all` has used ignores its parameters and gives the earlier row.
  readonly #lists: Statements = new Map();
  readonly #singles: Statements = new Map();

  constructor(path: string, waitMs: number = 5000) {
    this.#connection = new Libsql(path);
    // This build would keep temporary tables, sorts and the whole of a VACUUM in memory.
    this.exec(`PRAGMA busy_timeout = ${waitMs}; PRAGMA temp_store = FILE`);
  }

  exec(sql: string): void {
    this.#database.exec(sql);
  }

  /** Gives the number of rows changed. */
  run(sql: string, ...parameters: Parameter[]): number {
    return this.#prepare(this.#singles, sql).run(parameters).changes;
  }

  /** Gives the new row's number. */
  insert(sql: string, ...parameters: Parameter[]): number {
    return Number(this.#prepare(this.#singles, sql).run(parameters).lastInsertRowid);
  }

  all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.#prepare(this.#lists, sql).all(parameters) as Row[];
  }

  /** Pages through a query whose last parameter is the `id` to go on after. Rows may be changed between pages. */
  *pages<Row extends { id: number }>(sql: string, ...parameters: Parameter[]): Generator<Row[]> {
    const after = (id: number): Row[] => this.all(sql, ...parameters, id);
    for (let page = after(0); page.length > 0; page = after((page.at(-1) as Row).id)) yield page;
  }

  get<Row>(sql: string, ...parameters: Parameter[]): Row | undefined {
    return this.#prepare(this.#singles, sql).get(parameters) as Row | undefined;
  }

  rollBack(): void {
    // After some failures, such as a full disk, SQLite has already done so.
    if (this.#connection?.inTransaction) this.exec('ROLLBACK');
  }

  close(): void {
    this.rollBack();
    this.#lists.clear();
    this.#singles.clear();
    this.#connection?.close();
    this.#connection = undefined;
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

/** SQLite's name for what went wrong, such as SQLITE_BUSY; nothing for other errors. */
export function sqliteCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === 'string' && code.startsWith('SQLITE_') ? code : undefined;
}
