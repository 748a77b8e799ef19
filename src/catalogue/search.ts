// What the catalogue stores for searching: a document with each copy of a record, and the tables of the embedded index.
// These are in the catalogue's file, so that a publish changes both or neither.
import type { Described } from '../model/triples.ts';
import type { Sqlite } from '../support/sqlite.ts';
import type { Catalogue } from './catalogue.ts';
import { readDescription } from './content.ts';
import type { Setup, SourceSetup } from './setup.ts';
import { readState } from './state.ts';

export const DOCUMENTS_PER_PAGE = 500;
const SELECT_DOCUMENTS = 'SELECT r.id, r.datasets, c.search FROM records r LEFT JOIN copies c ON c.id = r.copy';

export interface StoredDocument {
  id: number;
  datasets: string;
  /** The document as JSON, or null if the record is withdrawn. */
  search: string | null;
}

/** Yields the documents of the given records, or else of all live records, a page at a time. */
export function* documentPages({ database }: Catalogue, ids?: number[]): Generator<StoredDocument[]> {
  if (!ids) {
    const sql = `${SELECT_DOCUMENTS} WHERE r.copy NOT NULL AND r.id > ? ORDER BY r.id LIMIT ${DOCUMENTS_PER_PAGE}`;
    return yield* database.pages<StoredDocument>(sql);
  }
  for (let at = 0; at < ids.length; at += DOCUMENTS_PER_PAGE) {
    const page = JSON.stringify(ids.slice(at, at + DOCUMENTS_PER_PAGE));
    yield database.all(`${SELECT_DOCUMENTS} WHERE r.id IN (SELECT value FROM json_each(?))`, page);
  }
}

/** Whether the documents are still those of format 1, which have no keys for facets. */
export function isSearchStale({ database }: Pick<Catalogue, 'database'>): boolean {
  return readState(database, 'isSearchStale') === true;
}

/** Makes outdated documents again from the stored triples. No script runs, so the records stay as they are. */
export function upgradeDocuments(
  { database }: Catalogue,
  documenterOf: (source: SourceSetup) => (iri: string, record: Described) => object,
): void {
  if (!isSearchStale({ database })) return;
  const bySource = (setup: Setup | undefined) => new Map(setup?.sources.map((one) => [one.name, documenterOf(one)]));
  const now = bySource(readState(database, 'setup'));
  // Retired copies come back, with the setup of their time, if the last publish is reverted.
  const before = bySource(readState(database, 'revertible')?.setup);
  const pages = database.pages<{ id: number; source: string; retired: unknown; iri: string; triples: ArrayBuffer }>(
    'SELECT id, source, retired, iri, triples FROM copies WHERE iri NOT NULL AND id > ? ORDER BY id LIMIT 500',
  );
  for (const page of pages) {
    for (const { id, source, retired, iri, triples } of page) {
      const [own, other] = retired === null ? [now, before] : [before, now];
      // A source may have been renamed in that publish.
      const document = (own.get(source) ?? other.get(source))?.(iri, readDescription(triples, iri));
      if (document) database.run('UPDATE copies SET search = ? WHERE id = ?', JSON.stringify(document), id);
    }
  }
}

const SORT_KEYS = { oldest: 'b.year NULLS LAST', newest: 'b.year DESC NULLS LAST', title: "b.title = '', b.title" };

/** A list gives each field's weight in ranking by relevance. Ties, and all else, go by the order of the register. */
export type Sorting = keyof typeof SORT_KEYS | number[] | 'register';

export const KEYS_COLUMN = 'keys';

export function fieldColumn(position: number): string {
  return `f${position}`;
}

/**
 * `search` is an FTS5 table, and `briefs` has what results are sorted and counted by. Each `match` is an expression in
 * the query syntax of FTS5.
 */
export class SearchTables {
  readonly #database: Sqlite;
  readonly #columns: string[];
  readonly #insert: string;

  constructor({ database }: Catalogue, fieldCount: number) {
    this.#database = database;
    this.#columns = [KEYS_COLUMN, ...Array.from({ length: fieldCount }, (_, position) => fieldColumn(position))];
    this.#insert = `INSERT INTO search (rowid, ${this.#columns}) VALUES (?${', ?'.repeat(this.#columns.length)})`;
  }

  /** Makes empty tables. FTS5 is told to write large segments and to merge them seldom, which suits large loads. */
  clear(): void {
    this.#database.exec(`
      DROP TABLE IF EXISTS search;
      DROP TABLE IF EXISTS briefs;
      CREATE TABLE briefs (id INTEGER PRIMARY KEY, year INTEGER, title TEXT NOT NULL, facets TEXT NOT NULL);
      CREATE VIRTUAL TABLE search USING fts5(${this.#columns}, content = '', contentless_delete = 1, tokenize = ascii);
      INSERT INTO search (search, rank) VALUES ('hashsize', ${2 ** 26}), ('automerge', 8)`);
  }

  add(id: number, texts: (string | null)[], keys: string, facets: string, year: number | null, title: string): void {
    this.#database.run(this.#insert, id, `${facets} ${keys}`, ...texts);
    this.#database.run('INSERT INTO briefs VALUES (?, ?, ?, ?)', id, year, title, facets);
  }

  remove(id: number): void {
    this.#database.run('DELETE FROM search WHERE rowid = ?', id);
    this.#database.run('DELETE FROM briefs WHERE id = ?', id);
  }

  count(match: string): number {
    return this.#database.get<{ total: number }>('SELECT count(*) AS total FROM search(?)', match)?.total ?? 0;
  }

  all(match: string): number[] {
    return this.#list('id', 'SELECT rowid AS id FROM search(?)', match);
  }

  page(match: string, sorting: Sorting, offset: number, limit: number): number[] {
    const [join, key] = Array.isArray(sorting)
      ? ['', `bm25(search, 0, ${sorting}),`]
      : sorting === 'register'
        ? ['', '']
        : ['CROSS JOIN briefs b ON b.id = search.rowid', `${SORT_KEYS[sorting]},`];
    const sql = `SELECT search.rowid AS id FROM search(?) ${join} ORDER BY ${key} search.rowid LIMIT ? OFFSET ?`;
    return this.#list('id', sql, match, limit, offset);
  }

  facetsOf(ids: number[]): [id: number, facets: string][] {
    const sql = 'SELECT b.id, b.facets FROM json_each(?) j CROSS JOIN briefs b ON b.id = j.value';
    return this.#list('json_array(id, facets)', sql, JSON.stringify(ids));
  }

  /** Runs a query, fetching all rows as one JSON value, because the driver takes microseconds for each row. */
  #list<Item>(item: string, sql: string, ...parameters: (string | number)[]): Item[] {
    const grouped = `SELECT json_group_array(${item}) AS json FROM (${sql})`;
    return JSON.parse(this.#database.get<{ json: string }>(grouped, ...parameters)?.json ?? '[]');
  }
}
