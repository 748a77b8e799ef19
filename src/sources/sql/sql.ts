// Reads a database as a source. It runs the queries, the innermost first, and nests the rows of each under those of
// its parent.
import { resolve } from 'node:path';
import { MAX_RECORD_BYTES } from '../../formats/reader.ts';
import { databaseOf } from '../../site/secrets.ts';
import type { Site, Source } from '../../site/site.ts';
import type { Query, SqlSettings } from '../../site/source-settings.ts';
import { didYouMean, messageOf, UserError, type Warn } from '../../support/errors.ts';
import { Sqlite, sqliteCode } from '../../support/sqlite.ts';
import { appendRecords } from '../files.ts';
import type { Cell, Column, Page, Snapshot } from './database.ts';
import { openSqlite } from './sqlite.ts';

/** Writes a record for each row of the main query to the file at `path`. */
export async function readDatabase(
  sql: SqlSettings,
  source: Source,
  site: Site,
  path: string,
  warn: Warn,
): Promise<void> {
  const place = (...keys: string[]): string => site.place('sources', source.name, 'sql', ...keys);
  let snapshot: Snapshot;
  if (sql.url) {
    const { openPostgres } = await import('./postgres.ts');
    snapshot = await openPostgres(databaseOf(sql.url, source, place('url')), place('url'));
  } else {
    snapshot = openSqlite(resolve(site.directory, sql.file as string), `${place('file')}: ${sql.file}`);
  }
  let childRows: ChildRows | undefined;
  try {
    childRows = new ChildRows(`${path}.children`);
    await nest(sql, [], { snapshot, childRows, place, warn }, (columns) => {
      checkIdentifier(source.mapping.id, [...columns.map(({ name }) => name), ...Object.keys(sql.children)]);
      return (_, objects) => appendRecords(path, objects);
    });
  } finally {
    childRows?.close();
    await snapshot.close();
  }
}

/** Refuses a query without a column for the identifier, since every record would be skipped. */
function checkIdentifier(id: string | undefined, names: string[]): void {
  const wanted = id ?? '_id';
  if (names.some((name) => wanted === name || wanted.startsWith(`${name}.`))) return;
  const problem = id ? `there is no column "${id}".${didYouMean(id, names)}` : 'no column is named _id.';
  throw new UserError(`${problem} Set the source's "id" to the column that identifies a record: ${names.join(', ')}`);
}

const BEFORE_FIRST_WORD = /^(?:[\s(]|--.*|\/\*[\s\S]*?\*\/)*/;

interface Nesting {
  snapshot: Snapshot;
  childRows: ChildRows;
  /** Gives the file and line of a setting below `sql`. */
  place(...keys: string[]): string;
  warn: Warn;
}

/** Given a query's columns, it returns the function that takes each page of rows, both as cells and as JSON objects. */
type Receiver = (columns: Column[]) => (rows: Cell[][], objects: string[]) => void;

/** An error whose message already names the file and line. */
class PlacedError extends UserError {}

/** Runs a query, and nests its child queries' rows in its own. `at` is the path of its settings, below `sql`. */
export async function nest(settings: Query, at: string[], nesting: Nesting, receiver: Receiver): Promise<void> {
  const { snapshot, childRows, place, warn } = nesting;
  // A read-only transaction would still let a statement end it, or write to another file.
  if (!/^(select|with|values|table)\b/i.test(settings.query.replace(BEFORE_FIRST_WORD, ''))) {
    throw new UserError(`${place(...at, 'query')}: a query must be a SELECT. Pressmark only reads the database.`);
  }
  const children = Object.entries(settings.children).map(([name, child]) => {
    const path = [...at, 'children', name];
    return { ...child, name, path, id: JSON.stringify(path), hasRows: false, isUsed: false };
  });
  for (const child of children) {
    await nest(child, child.path, nesting, (columns) => {
      const keyOf = keyer(columns, Object.keys(child.on), 'this query', place(...child.path, 'on'));
      return (rows, objects) => {
        child.hasRows ||= rows.length > 0;
        for (const [i, key] of rows.map(keyOf).entries()) if (key) childRows.add(child.id, key, objects[i] as string);
      };
    });
  }

  const prepare = (columns: Column[]): ((page: Page) => void) => {
    const names = [...columns, ...children].map(({ name }) => name);
    const repeated = names.find((name, i) => names.indexOf(name) < i);
    if (repeated !== undefined) {
      throw new UserError(`two columns or child queries are named "${repeated}". Rename the column with AS`);
    }
    const labels = names.map((name) => `${JSON.stringify(name)}:`);
    const lists = children.map((child) => {
      const keyOf = keyer(columns, Object.values(child.on), 'its parent', place(...child.path, 'on'));
      return (row: Cell[]): string => {
        const key = keyOf(row);
        const found = key && childRows.find(child.id, key);
        if (found) child.isUsed = true;
        return `[${found ?? ''}]`;
      };
    });
    const objectOf = (row: Cell[]): string => {
      const cells = [...row, ...lists.map((list) => list(row))];
      return `{${cells.flatMap((cell, i) => (cell === undefined ? [] : labels[i] + cell))}}`;
    };
    const receive = receiver(columns);
    return ({ rows }) => receive(rows, rows.map(objectOf));
  };

  try {
    let take: ((page: Page) => void) | undefined;
    for await (const page of snapshot.read(settings.query)) {
      take ??= prepare(page.columns);
      take(page);
    }
  } catch (error) {
    if (error instanceof PlacedError || !(error instanceof UserError || sqliteCode(error))) throw error;
    throw new UserError(`${place(...at, 'query')}: ${messageOf(error).replace(/(?<![.?])$/, '.')}`);
  }
  for (const { hasRows, isUsed, path } of children) {
    if (hasRows && !isUsed) warn('No row of a child query belongs to a parent; check its "on"', place(...path, 'on'));
  }
}

/** What a row is joined on: the text of these columns, so that 7 joins with '7'. NULL joins with nothing. */
function keyer(columns: Column[], wanted: string[], whose: string, place: string): (row: Cell[]) => string | undefined {
  const names = columns.map(({ name }) => name);
  const positions = wanted.map((name) => {
    if (names.includes(name)) return names.indexOf(name);
    const remedy = didYouMean(name, names) || ` It has: ${names.join(', ')}.`;
    throw new PlacedError(`${place}: ${whose} has no column "${name}".${remedy}`);
  });
  return (row) => {
    const parts = positions.map((i) => {
      const cell = columns[i]?.isDecimal ? row[i]?.replace(/\.0*"$|(\.\d*[1-9])0*"$/, '$1"') : row[i];
      return cell === undefined || cell.startsWith('"') ? cell : `"${cell}"`;
    });
    return parts.includes(undefined) ? undefined : parts.join(', ');
  };
}

/**
 * The rows of the child queries, kept on disk by what they are joined on. So each query runs once, whatever the
 * number of parents and whether or not the user's tables have an index.
 */
class ChildRows {
  readonly #database: Sqlite;
  #count = 0;

  constructor(path: string) {
    this.#database = new Sqlite(path);
    this.#database.exec(`PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
      CREATE TABLE rows (query, key, number, json, PRIMARY KEY (query, key, number)); BEGIN`);
  }

  add(query: string, key: string, json: string): void {
    this.#database.run('INSERT INTO rows VALUES (?, ?, ?, ?)', query, key, ++this.#count, json);
  }

  /** The rows with this key as JSON, in the order in which they were added, and with commas between them. */
  find(query: string, key: string): string | undefined {
    const { size, json } = this.#database.get(
      `SELECT size, iif(size <= ?3, (
         SELECT group_concat(json, ',' ORDER BY number) FROM rows WHERE query = ?1 AND key = ?2), NULL) AS json
       FROM (SELECT total(octet_length(json)) AS size FROM rows WHERE query = ?1 AND key = ?2)`,
      ...[query, key, MAX_RECORD_BYTES],
    ) as { size: number; json: string | null };
    if (size > MAX_RECORD_BYTES) {
      throw new UserError(`the rows below ${key} are over the limit of ${MAX_RECORD_BYTES / 2 ** 20} MB for a record`);
    }
    return json ?? undefined;
  }

  close(): void {
    this.#database.close();
  }
}
