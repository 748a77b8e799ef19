// The full-text index. It lives in the catalogue's file, so that a publish changes both or neither.
import type { Catalogue } from '../catalogue/catalogue.ts';
import type { SearchField } from '../catalogue/setup.ts';
import type { Sqlite } from '../catalogue/sqlite.ts';
import type { SearchDocument } from './document.ts';
import { datasetWord, yearWord } from './fold.ts';
import { EVERYTHING, type SearchQuery } from './query.ts';
import { tallySample } from './sample.ts';
import {
  type Counts,
  EMPTY_INDEX,
  type Order,
  type SearchIndex,
  type Searching,
  type Selection,
  weightOf,
} from './search-index.ts';

/** A larger result is counted from a sample of about this size. */
export const MAX_COUNTED = 20_000;

/** Ranking takes time by the square of the words that stand in a query again. */
const MAX_REPEATS = 24;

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
  return { catalogue, index: indexOf(catalogue), version: catalogue.generation().stamp };
}

export class EmbeddedIndex implements SearchIndex {
  readonly #database: Sqlite;
  readonly #fields: string[];
  readonly #insert: string;

  constructor(database: Sqlite, fields: SearchField[]) {
    this.#database = database;
    this.#fields = fields.map(({ name }) => name);
    const columns = this.#columns();
    this.#insert = `INSERT INTO search (rowid, ${columns}) VALUES (?${', ?'.repeat(columns.length)})`;
  }

  /** Starts afresh, with a column for each field. */
  clear(): void {
    this.#database.exec(`
      DROP TABLE IF EXISTS search;
      DROP TABLE IF EXISTS briefs;
      CREATE TABLE briefs (id INTEGER PRIMARY KEY, year INTEGER, title TEXT NOT NULL, facets TEXT NOT NULL);
      CREATE VIRTUAL TABLE search USING fts5(${this.#columns()}, content = '', contentless_delete = 1, tokenize = ascii);
      INSERT INTO search (search, rank) VALUES ('hashsize', ${2 ** 24})`);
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
    const sql = 'SELECT count(*) AS total FROM search(?)';
    return this.#database.get<{ total: number }>(sql, this.#match(selection))?.total ?? 0;
  }

  has(selection: Selection): boolean {
    return this.#database.all('SELECT 1 FROM search(?) LIMIT 1', this.#match(selection)).length > 0;
  }

  find(selection: Selection, order: Order, offset: number, limit: number): number[] {
    const weights = [0, ...this.#fields.map(weightOf)];
    const rank = isRanked(selection.query) ? `bm25(search, ${weights}), ` : '';
    const rest = order === 'relevance' ? `ORDER BY ${rank}` : `${WITH_BRIEFS} ORDER BY ${ORDERS[order]}, `;
    const sql = `SELECT search.rowid FROM search(?) ${rest} search.rowid LIMIT ? OFFSET ?`;
    return this.#database.all<{ rowid: number }>(sql, this.#match(selection), limit, offset).map(({ rowid }) => rowid);
  }

  tally(selection: Selection, fields: string[], datasets: string[]): Counts {
    const total = this.count(selection);
    if (total === 0) return EMPTY_INDEX.tally();
    const within = (name: string): number =>
      this.count({ ...selection, keys: [...(selection.keys ?? []), datasetWord(name)] });
    return {
      total,
      datasets: new Map(datasets.map((name) => [name, within(name)])),
      ...tallySample(this.#facets(selection, Math.min(1, MAX_COUNTED / total)), total, fields),
    };
  }

  /** The facets of a share of the records, from 0 to 1, taken from all over the register. */
  #facets(selection: Selection, share: number): [record: number, facets: string][] {
    // By the golden ratio, so that a catalogue that repeats itself cannot fall in step with the sample.
    const isTaken = `(search.rowid * 2654435769) % ${2 ** 32} < ? * ${2 ** 32}`;
    const sql = `SELECT json_group_array(json_array(b.id, b.facets)) AS json FROM search(?) ${WITH_BRIEFS} WHERE ${isTaken}`;
    return JSON.parse(this.#database.get<{ json: string }>(sql, this.#match(selection), share)?.json ?? '[]');
  }

  #match({ query, keys = [], years }: Selection): string {
    const parts = keys.map((key) => `("${[key].flat().join('" OR "')}")`);
    if (years) parts.push(`keys : ${rangeOf(...years)}`);
    return (query === EVERYTHING && parts.length > 0 ? parts : [this.#expression(query), ...parts]).join(' AND ');
  }

  #columns(): string[] {
    return ['keys', ...this.#fields.map((_, index) => `f${index}`)];
  }

  /** In FTS5's syntax. Words hold no quotes or other ASCII signs, so they stay words. */
  #expression(query: SearchQuery): string {
    const inField = (field: string | undefined): string => (field ? `f${this.#fields.indexOf(field)} : ` : '');
    switch (query.kind) {
      case 'words':
        return `${inField(query.field)}"${query.words.join(' ')}"${query.isPrefix ? ' *' : ''}`;
      case 'years':
        return inField(query.field) + rangeOf(query.from, query.to);
      case 'dataset':
        return `"${datasetWord(query.name)}"`;
      case 'or':
        return `(${this.#joined(query.parts, 'OR')})`;
      default: {
        // FTS5's NOT only takes away from something.
        const parts = query.kind === 'not' ? [query] : query.parts;
        const wanted = parts.filter(({ kind }) => kind !== 'not');
        const unwanted = parts.flatMap((part) => (part.kind === 'not' ? part.part : []));
        const all = this.#joined(wanted.length > 0 ? wanted : [EVERYTHING], 'AND');
        return unwanted.length > 0 ? `((${all}) NOT (${this.#joined(unwanted, 'OR')}))` : `(${all})`;
      }
    }
  }

  #joined(parts: SearchQuery[], operator: 'AND' | 'OR'): string {
    return distinct(parts)
      .map((part) => this.#expression(part))
      .join(` ${operator} `);
  }
}

function rangeOf(from: number, to: number): string {
  const prefixes = prefixesOf('', yearWord(from), yearWord(to));
  return `(${prefixes.map((prefix) => `"${prefix}" *`).join(' OR ')})`;
}

/** The fewest prefixes that cover the words from one year to another. */
function prefixesOf(prefix: string, from: string, to: string): string[] {
  if (prefix === '') return prefixesOf(from.charAt(0), from, to);
  const [least, most] = [prefix.padEnd(from.length, '0'), prefix.padEnd(from.length, '9')];
  if (most < from || least > to) return [];
  return least >= from && most <= to
    ? [prefix]
    : [...'0123456789'].flatMap((next) => prefixesOf(prefix + next, from, to));
}

function distinct(parts: SearchQuery[]): SearchQuery[] {
  return [...new Map(parts.map((part) => [JSON.stringify(part), part])).values()];
}

function isRanked(query: SearchQuery): boolean {
  const phrasesIn = (part: SearchQuery): SearchQuery[] =>
    part.kind === 'words' ? [part] : 'parts' in part ? distinct(part.parts).flatMap(phrasesIn) : [];
  const phrases = phrasesIn(query);
  return phrases.length > 0 && phrases.length - distinct(phrases).length <= MAX_REPEATS;
}
