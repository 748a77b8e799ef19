// Matches the cells of a spreadsheet to records.
import { distance } from 'fastest-levenshtein';
import { identifierKey } from '../ark/normalise.ts';
import type { Catalogue } from '../catalogue/catalogue.ts';
import { RDF_TYPE } from '../rdf/terms.ts';
import type { EmbeddedIndex } from './embedded.ts';
import { type ReadRecord, readRecord } from './items.ts';
import { formsOfTitle, linkKey, plainWords, titleKey } from './keys.ts';
import { EVERYTHING, type SearchQuery } from './query.ts';
import { indexOf } from './search.ts';
import { type FieldValue, hasYears, isTitle } from './values.ts';

const MAX_EXACT = 500;
const MAX_SIMILAR = 60;
const MAX_WORDS = 24;
/** Levenshtein's time goes by the square. */
const MAX_COMPARED = 300;
/** What properties count for beside a title. */
const PROPERTY_WEIGHT = 0.4;
const LEAST_SCORE = 25;

export interface Wanted {
  text: string;
  /** The record must be of one of them, or with `allTypes` of each. */
  types: string[];
  allTypes: boolean;
  /** Any of a field's values will do. */
  properties: { field: string; values: string[] }[];
  limit: number;
}

export interface Candidate {
  record: ReadRecord;
  /** From 0 to 100. */
  score: number;
  /** It is the only record that agrees in everything. */
  match: boolean;
}

export function candidatesFor(catalogue: Catalogue, wanted: Wanted): Candidate[] {
  const index = indexOf(catalogue);
  if (!index) return [];
  const read = (numbers: Iterable<number>): ReadRecord[] =>
    [...numbers].flatMap((number) => readRecord(catalogue, number) ?? []).filter((one) => isOfType(one, wanted));
  const finder = new Finder(catalogue, index, wanted);
  const identified = new Set(read(finder.byIdentifier()).filter((one) => hasIdentifier(one, wanted.text)));
  const exact = finder.exact();
  const numbers = new Set([...exact, ...finder.similar()]);
  for (const { entry } of identified) numbers.delete(entry.id);

  const words = plainWords(wanted.text);
  const scored = [...identified, ...read(numbers)].map((record) => {
    const name = identified.has(record) ? 1 : words ? titleScore(record, words) : undefined;
    return {
      record,
      score: scoreOf(
        name,
        wanted.properties.map((one) => propertyScore(record, one)),
      ),
    };
  });
  const perfect = scored.filter(({ score }) => score === 100);
  // With more hits than were looked at, nobody knows that there is only one.
  const sure = perfect.length === 1 && exact.length <= MAX_EXACT ? perfect[0] : undefined;
  return scored
    .filter(({ score }) => score >= LEAST_SCORE)
    .sort((a, b) => b.score - a.score)
    .slice(0, wanted.limit)
    .map((one) => ({ ...one, match: one === sure }));
}

/** Asks the index for the records that are worth comparing. */
class Finder {
  readonly #catalogue: Catalogue;
  readonly #index: EmbeddedIndex;
  readonly #wanted: Wanted;
  readonly #words: string[];
  readonly #ofType: SearchQuery[];
  readonly #withProperties: SearchQuery[];

  constructor(catalogue: Catalogue, index: EmbeddedIndex, wanted: Wanted) {
    this.#catalogue = catalogue;
    this.#index = index;
    this.#wanted = wanted;
    this.#words = wordsIn(wanted.text);
    this.#ofType = this.#any('type', wanted.types);
    this.#withProperties = wanted.properties.flatMap(({ field, values }) => this.#any(field, values));
  }

  byIdentifier(): Set<number> {
    const text = this.#wanted.text.trim();
    const shoulders = new Set(this.#catalogue.setup().sources.map(({ naming }) => naming.shoulder));
    const own = [...shoulders].map((shoulder) => this.#catalogue.findLocal(shoulder, text));
    const entries = [this.#catalogue.find(identifierKey(text)), ...own].flatMap((entry) => entry?.id ?? []);
    if (!/\d/.test(text)) return new Set(entries);
    const numbered = this.#any('identifier', [text, text.replace(/[\s-]/g, '')]);
    const linked = this.#index.find({ query: EVERYTHING, keys: [linkKey(text)] }, 'relevance', 0, MAX_SIMILAR);
    return new Set([...entries, ...linked, ...this.#find(numbered, MAX_SIMILAR)]);
  }

  /** All that could agree in everything, or one more than the limit. */
  exact(): number[] {
    const parts = [...this.#ofType, ...this.#withProperties];
    if (this.#words.length === 0) return this.#withProperties.length > 0 ? this.#find(parts, MAX_EXACT + 1) : [];
    const keys = [titleKey(plainWords(this.#wanted.text))];
    const find = (query: SearchQuery): number[] => this.#index.find({ query, keys }, 'relevance', 0, MAX_EXACT + 1);
    const all = find(EVERYTHING);
    return all.length > MAX_EXACT && parts.length > 0 ? find({ kind: 'and', parts }) : all;
  }

  similar(): number[] {
    const each = this.#words.map((word): SearchQuery => phrase(undefined, [word]));
    if (each.length === 0) return [];
    const withAll = this.#find([...each, ...this.#ofType], MAX_SIMILAR);
    const narrowed = this.#withProperties.length > 0 ? this.#find([...each, ...this.#withProperties], MAX_SIMILAR) : [];
    if (withAll.length > 0) return [...narrowed, ...withAll];
    // For a misspelt word. The longest words are the rarest, and so the quickest.
    const longest = this.#words.toSorted((a, b) => b.length - a.length).slice(0, 5);
    const some: SearchQuery = { kind: 'or', parts: longest.map((word) => phrase(undefined, [word])) };
    return this.#find([some, ...this.#ofType], MAX_SIMILAR);
  }

  #find(parts: SearchQuery[], limit: number): number[] {
    return parts.length === 0 ? [] : this.#index.find({ query: { kind: 'and', parts } }, 'relevance', 0, limit);
  }

  /** A query for all the words of any value, if the field is indexed. */
  #any(field: string, values: string[]): SearchQuery[] {
    if (!this.#catalogue.setup().searchFields.some(({ name }) => name === field)) return [];
    const parts = values
      .map(wordsIn)
      .filter((words) => words.length > 0)
      .map((words): SearchQuery => ({ kind: 'and', parts: words.map((word) => phrase(field, [word])) }));
    return parts.length > 0 ? [{ kind: 'or', parts }] : [];
  }
}

function phrase(field: string | undefined, words: string[]): SearchQuery {
  return { kind: 'words', field, words, isPrefix: false };
}

function wordsIn(text: string): string[] {
  return [...new Set(plainWords(text).split(' '))].filter(Boolean).slice(0, MAX_WORDS);
}

export function typesOf({ values }: ReadRecord): string[] {
  return values.filter(({ field }) => field.iri === RDF_TYPE).map(({ text }) => text);
}

function isOfType(record: ReadRecord, { types, allTypes }: Wanted): boolean {
  const has = (type: string): boolean => typesOf(record).some((own) => own.toLowerCase() === type.toLowerCase());
  return allTypes || types.length === 0 ? types.every(has) : types.some(has);
}

function hasIdentifier({ entry, values }: ReadRecord, given: string): boolean {
  const text = given.trim();
  if (entry.localId === text || identifierKey(entry.iri) === identifierKey(text)) return true;
  const bare = (identifier: string): string => identifier.replace(/^urn:\w+:|^\([^)]*\)|[\s-]/gi, '').toLowerCase();
  return values.some((value) => value.field.dublinCore === 'identifier' && bare(value.text) === bare(text));
}

/** Only perfect agreement gives 100. */
function scoreOf(name: number | undefined, properties: number[]): number {
  const mean = properties.reduce((sum, one) => sum + one, 0) / properties.length;
  const weight = properties.length === 0 ? 0 : name === undefined ? 1 : PROPERTY_WEIGHT;
  if ([name ?? 1, ...properties].every((one) => one === 1)) return 100;
  return Math.min(99, Math.round(100 * ((name ?? 0) * (1 - weight) + (weight && mean * weight))));
}

function titleScore({ values }: ReadRecord, words: string): number {
  const titles = values.filter(({ field }) => isTitle(field) || field.dublinCore === 'title');
  const scores = titles.flatMap(({ field, text }) =>
    formsOfTitle(text).map((form) => likeness(form, words) * (isTitle(field) ? 1 : 0.95)),
  );
  return scores.reduce((best, score) => Math.max(best, score), 0);
}

function propertyScore({ values: own }: ReadRecord, { field, values }: Wanted['properties'][number]): number {
  const scores = own.filter((one) => one.field.name === field).flatMap((one) => values.map((v) => agreement(one, v)));
  return scores.reduce((best, score) => Math.max(best, score), 0);
}

/** "Joan Blaeu" agrees with "Blaeu, Joan, 1596-1673", and "1688" with "[1688]". Near numbers are not alike. */
function agreement({ field, text, label, link }: FieldValue, given: string): number {
  if (given === link) return 1;
  if (hasYears(field.datatype) && /^-?\d+$/.test(given)) return Number(Number.parseInt(text, 10) === Number(given));
  const [own, wanted] = [plainWords(`${text} ${label ?? ''}`), plainWords(given)];
  const words = new Set(own.split(' '));
  if (wanted !== '' && wanted.split(' ').every((word) => words.has(word))) return 1;
  return /\p{L}/u.test(wanted) ? likeness(own, wanted) : 0;
}

/** By letters, for misspellings, or by words, for another order or a shortened title. */
function likeness(a: string, b: string): number {
  if (a === b) return 1;
  const [x, y] = [a.slice(0, MAX_COMPARED), b.slice(0, MAX_COMPARED)];
  const byLetters = 1 - distance(x, y) / Math.max(x.length, y.length);
  const [these, those] = [new Set(a.split(' ')), new Set(b.split(' '))];
  const common = [...those].filter((word) => these.has(word)).length;
  const byWords = (common / those.size + (2 * common) / (these.size + those.size)) / 2;
  return Math.min(0.99, Math.max(byLetters, 0.9 * byWords));
}
