import { accessSync, constants } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { messageOf, UserError } from '../../support/errors.ts';
import { Sqlite } from '../../support/sqlite.ts';
import { fileError } from '../../support/text-file.ts';
import { type Cell, numberCell, onOneLine, PAGE_ROWS, type Page, type Snapshot } from './database.ts';

const LOCK_WAIT_MS = 60_000;
const QUOTED_OR_COMMENT = /'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--.*|\/\*[\s\S]*?(?:\*\/|$)/g;

type Bytes = ArrayBuffer | Uint8Array;
type Stored = Bytes | string | number | null;

/** Gives SQL that reads a column safely. The driver aborts on text that is not UTF-8, and rounds long integers. */
function safeColumn(column: string): string {
  return `CASE typeof(${column})
    WHEN 'text' THEN CAST(${column} AS BLOB)
    WHEN 'integer' THEN CAST(${column} AS TEXT)
    WHEN 'blob' THEN '"' || lower(hex(${column})) || '"'
    ELSE ${column} END AS ${column}`;
}

/** Opens a SQLite file read-only. `shownAs` begins a message about the file. */
export function openSqlite(path: string, shownAs: string): Snapshot {
  let database: Sqlite | undefined;
  try {
    accessSync(path, constants.R_OK);
    // The driver ignores its own options for this, but passes an address on to SQLite.
    database = new Sqlite(`${pathToFileURL(path).href}?mode=ro`, LOCK_WAIT_MS);
    // The snapshot begins with the first read.
    database.exec('PRAGMA temp_store = FILE; BEGIN');
    database.get('SELECT count(*) FROM sqlite_schema');
    return snapshotOf(database);
  } catch (error) {
    database?.close();
    if ((error as NodeJS.ErrnoException).syscall) throw fileError(shownAs, error);
    throw new UserError(`${shownAs} cannot be read with SQLite: ${messageOf(error)}.`);
  }
}

function snapshotOf(database: Sqlite): Snapshot {
  const { encoding } = database.get('PRAGMA encoding') as { encoding: string };
  const decoder = new TextDecoder(encoding, { fatal: true });
  const decode = (bytes: Bytes, where: () => string): string => {
    try {
      return decoder.decode(bytes);
    } catch {
      throw new UserError(`${where()} is not ${encoding} text. Correct it in the database, or leave it out`);
    }
  };
  let queries = 0;

  // The result goes to a temporary table, which can be paged through without one of the driver's iterators.
  function* read(query: string): Generator<Page> {
    if (/;\s*[^\s;]/.test(query.replace(QUOTED_OR_COMMENT, ' '))) throw new UserError('give one query, not several');
    const [view, table] = [`pressmark_query_${++queries}`, `pressmark_rows_${queries}`];
    database.run(`CREATE TEMP VIEW ${view} AS ${query}`);
    const described = database.all<{ name: Bytes; isJson: number }>(
      `SELECT CAST(name AS BLOB) AS name, type LIKE 'JSON%' AS isJson FROM pragma_table_info('${view}')`,
    );
    const names = described.map(({ name }, i) => decode(name, () => `the name of column ${i + 1}`));
    // SQLite tells a repeated name apart as "id:1".
    const columns = names.map((name) => {
      const repeated = /^(.*):\d+$/.exec(name)?.[1];
      return { name: repeated && names.includes(repeated) ? repeated : name };
    });
    const aliases = names.map((_, i) => `c${i}`);
    database.exec(`CREATE TEMP TABLE ${table} (${aliases})`);
    database.run(`INSERT INTO temp.${table} ${query}`);

    const cell = (value: Stored, i: number, row: number): Cell => {
      if (value === null) return undefined;
      if (typeof value === 'string') return value;
      if (typeof value === 'number') return numberCell(value);
      const text = decode(value, () => `"${names[i]}" in row ${row}`);
      return described[i]?.isJson && isJson(text) ? onOneLine(text) : JSON.stringify(text);
    };
    yield { columns, rows: [] };
    const select = `SELECT rowid AS id, ${aliases.map(safeColumn)} FROM temp.${table} WHERE rowid > ? ORDER BY rowid`;
    for (const page of database.pages<{ id: number } & Record<string, Stored>>(`${select} LIMIT ${PAGE_ROWS}`)) {
      yield { columns, rows: page.map((row) => aliases.map((alias, i) => cell(row[alias] as Stored, i, row.id))) };
    }
    database.exec(`DELETE FROM temp.${table}`);
  }

  return { read, close: () => database.close() };
}

/** Whether text is valid JSON, since a column that is declared as JSON may contain any text. */
function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
