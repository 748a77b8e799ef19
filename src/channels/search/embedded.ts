// The full-text index. It lives in the catalogue's file, so that a publish changes both or neither.
import type { Catalogue } from '../../catalogue/catalogue.ts';
import type { SearchField } from '../../catalogue/setup.ts';
import { datasetWord } from '../../support/fold.ts';
import type { Sqlite } from '../../support/sqlite.ts';
import type { SearchDocument } from './document.ts';
import { columnsOf, isRanked, matchOf, tiersOf } from './fts.ts';
import { sampleOf, tallySample } from './sample.ts';
import {
  type Counts,
  EMPTY_INDEX,
  type Order,
  type SearchIndex,
  type Searching,
  type Selection,
  weightOf,
} from './search-index.ts';

/** Scoring takes two microseconds a record, so a larger result is only put in tiers. */
export const MAX_RANKED = 100_000;

/** Facets read from all over the index. This holds those of a million records. */
const CACHE_MB = 320;

const WITH_BRIEFS = 'CROSS JOIN briefs b ON b.id = search.rowid';
const ORDERS = {
  oldest: 'b.year NULLS LAST',
  newest: 'b.year DESC NULLS LAST',
  title: "b.title = '', b.title",
} as const;

export function indexOf(catalogue: Catalogue): EmbeddedIndex | typeof EMPTY_INDEX {
  const { searchFields, datasets } = catalogue.setup();
  return datasets.length === 0 ? EMPTY_INDEX : new EmbeddedIndex(catalogue.database, searchFields);
}

export function searchingIn(catalogue: Catalogue): Searching {
  catalogue.database.exec(`PRAGMA cache_size = -${CACHE_MB * 1024}`);
  return { catalogue, index: indexOf(catalogue), version: catalogue.generation().stamp };
}

export class EmbeddedIndex implements SearchIndex {
  readonly #database: Sqlite;
  readonly #fields: string[];
  readonly #insert: string;

  constructor(database: Sqlite, fields: SearchField[]) {
    this.#database = database;
    this.#fields = fields.map(({ name }) => name);
    const columns = columnsOf(this.#fields);
    this.#insert = `INSERT INTO search (rowid, ${columns}) VALUES (?${', ?'.repeat(columns.length)})`;
  }

  /** Starts afresh, with a column for each field. It is written in large pieces and merged seldom, for large loads. */
  clear(): void {
    this.#database.exec(`
      DROP TABLE IF EXISTS search;
      DROP TABLE IF EXISTS briefs;
      CREATE TABLE briefs (id INTEGER PRIMARY KEY, year INTEGER, title TEXT NOT NULL, facets TEXT NOT NULL);
      CREATE VIRTUAL TABLE search USING fts5(${columnsOf(this.#fields)}, content = '', contentless_delete = 1, tokenize = ascii);
      INSERT INTO search (search, rank) VALUES ('hashsize', ${2 ** 26}), ('automerge', 8)`);
  }

  add(record: number, { text, facets, keys, year, title }: SearchDocument, datasets: string[]): void {
    const texts = this.#fields.map((field) => (Object.hasOwn(text, field) ? (text[field] as string) : null));
    const counted = `${datasets.map(datasetWord).join(' ')} ${facets}`;
    this.#database.run(this.#insert, record, `${counted} ${keys}`, ...texts);
    this.#database.run('INSERT INTO briefs VALUES (?, ?, ?, ?)', record, year, title, counted);
  }

  remove(record: number): void {
    this.#database.run('DELETE FROM search WHERE rowid = ?', record);
    this.#database.run('DELETE FROM briefs WHERE id = ?', record);
  }

  /** A removed record's words are only hidden until the index is merged. */
  forgetRemoved(): void {
    this.#database.exec("INSERT INTO search (search) VALUES ('optimize')");
  }

  count(selection: Selection): number {
    return this.#count(matchOf(selection, this.#fields));
  }

  has(selection: Selection): boolean {
    return this.#page(matchOf(selection, this.#fields), '', 0, 1).length > 0;
  }

  find(selection: Selection, order: Order, offset: number, limit: number): number[] {
    const match = matchOf(selection, this.#fields);
    if (order !== 'relevance') return this.#page(match, `${ORDERS[order]},`, offset, limit, WITH_BRIEFS);
    if (!isRanked(selection.query)) return this.#page(match, '', offset, limit);
    if (this.#page(match, '', MAX_RANKED, 1).length === 0) {
      return this.#page(match, `bm25(search, 0, ${this.#fields.map(weightOf)}),`, offset, limit);
    }
    let found: number[] = [];
    let skipped = offset;
    for (const tier of tiersOf(selection, this.#fields)) {
      if (found.length === limit) break;
      const part = this.#page(tier, '', skipped, limit - found.length);
      found = found.concat(part);
      if (skipped > 0) skipped = part.length > 0 ? 0 : skipped - this.#count(tier);
    }
    return found;
  }

  tally(selection: Selection, fields: string[], datasets: string[]): Counts {
    const all = this.#numbers('SELECT rowid AS id FROM search(?)', matchOf(selection, this.#fields));
    const sql = `SELECT json_group_array(json_array(b.id, b.facets)) AS json
      FROM json_each(?) j CROSS JOIN briefs b ON b.id = j.value`;
    const rows = this.#database.get<{ json: string }>(sql, JSON.stringify(sampleOf(all)))?.json ?? '[]';
    return tallySample(JSON.parse(rows), all.length, fields, datasets);
  }

  #count(match: string): number {
    return this.#database.get<{ total: number }>('SELECT count(*) AS total FROM search(?)', match)?.total ?? 0;
  }

  #page(match: string, order: string, offset: number, limit: number, join: string = ''): number[] {
    const sql = `SELECT search.rowid AS id FROM search(?) ${join} ORDER BY ${order} search.rowid LIMIT ? OFFSET ?`;
    return this.#numbers(sql, match, limit, offset);
  }

  /** As one value, since the driver takes microseconds for each row. */
  #numbers(sql: string, ...parameters: (string | number)[]): number[] {
    const row = this.#database.get<{ json: string }>(
      `SELECT json_group_array(id) AS json FROM (${sql})`,
      ...parameters,
    );
    return JSON.parse(row?.json ?? '[]');
  }
}
