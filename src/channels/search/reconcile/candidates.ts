// Matches the rows of a spreadsheet to records, suggests records, and gives their values as new columns.

import { identifierKey } from '../../../ark/normalise.ts';
import { fieldsOf } from '../../../catalogue/models.ts';
import { RDF_TYPE } from '../../../rdf/terms.ts';
import { plainWords } from '../document.ts';
import { type Item, itemOf, type ReadRecord, readRecord } from '../items.ts';
import type { SearchQuery } from '../query.ts';
import type { Page } from '../search.ts';
import type { Searching } from '../search-index.ts';
import { Finder, type Property } from './finder.ts';
import { identifierScore, isIdentifier, PLAUSIBLE, propertyScorer, titleScorer } from './scores.ts';

/** If both a title and properties are given, the properties make up this share of the score. */
const PROPERTY_WEIGHT = 0.4;
const LEAST_SCORE = 25;

export interface Wanted {
  text: string;
  /** The record must have one of these types, or with `allTypes` all of them. */
  types: string[];
  allTypes: boolean;
  /** Any of a field's values will do. */
  properties: { field: string; values: string[] }[];
  limit: number;
}

export interface Match extends Item {
  types: string[];
  /** From 0 to 100. */
  score: number;
  /** Whether the record agrees in everything, and no other record could be meant. */
  match: boolean;
}

export async function reconcile({ catalogue, index }: Searching, wanted: Wanted): Promise<Match[]> {
  const text = wanted.text.trim();
  const fields = fieldsOf(catalogue.setup());
  const properties = wanted.properties.flatMap(({ field, values }) =>
    fields.filter(({ name }) => name === field).map((known): Property => [known, values]),
  );
  const numbers = properties.flatMap(([field, values]) => (isIdentifier(field) ? values : []));
  const finder = new Finder(catalogue, index, wanted.types, properties);
  const identified = new Set<number>();
  for (const one of [text, ...numbers].filter(Boolean))
    for (const id of await finder.byIdentifier(one)) identified.add(id);
  const found = new Set([...identified, ...(await (text ? finder.byTitle(text) : finder.byProperties()))]);

  const titleScore = titleScorer(text);
  const propertyScores = properties.map(([field, values]) => propertyScorer(field, values));
  const scored = [...found]
    .flatMap((number) => readRecord(catalogue, number) ?? [])
    .filter((record) => isOfType(record, wanted))
    .map((record) => {
      const asNumber = identified.has(record.entry.id) ? identifierScore(record, text) : 0;
      const name = text ? Math.max(asNumber, titleScore(record)) : undefined;
      const others = propertyScores.map((score) => score(record));
      const isPlausible = (name ?? 1) >= PLAUSIBLE && others.every((one) => one === 1);
      return { record, score: scoreOf(name, others), isPlausible };
    });
  // A year or an author alone names no record, even if the library has only one by them.
  const canBeSure = finder.isComplete && (text !== '' || numbers.length > 0);
  const isAlone = canBeSure && scored.filter(({ isPlausible }) => isPlausible).length === 1;
  const words = plainWords(text);
  const isWhole = ({ entry }: ReadRecord): number => Number(plainWords(entry.label ?? '') === words);
  return scored
    .filter(({ score }) => score >= LEAST_SCORE)
    .sort((a, b) => b.score - a.score || isWhole(b.record) - isWhole(a.record))
    .slice(0, wanted.limit)
    .map(({ record, score }) => ({
      ...itemOf(record),
      types: typesOf(record),
      score,
      match: isAlone && score === 100,
    }));
}

export function typesOf({ values }: ReadRecord): string[] {
  return values.filter(({ field }) => field.iri === RDF_TYPE).map(({ text }) => text);
}

function isOfType(record: ReadRecord, { types, allTypes }: Wanted): boolean {
  const has = (type: string): boolean => typesOf(record).some((own) => own.toLowerCase() === type.toLowerCase());
  return allTypes || types.length === 0 ? types.every(has) : types.some(has);
}

/** Combines the scores of the name and the properties. Only perfect agreement gives 100. */
function scoreOf(name: number | undefined, properties: number[]): number {
  const mean = properties.reduce((sum, one) => sum + one, 0) / properties.length;
  const weight = properties.length === 0 ? 0 : name === undefined ? 1 : PROPERTY_WEIGHT;
  if ([name ?? 1, ...properties].every((one) => one === 1)) return 100;
  return Math.min(99, Math.round(100 * ((name ?? 0) * (1 - weight) + (weight && mean * weight))));
}

/** Gives the texts of each field of each record. A record that is not published has no texts. */
export function columns({ catalogue }: Searching, { ids, fields }: { ids: string[]; fields: string[] }): string[][][] {
  return ids.map((id) => {
    const entry = catalogue.find(identifierKey(id));
    const values = (entry && readRecord(catalogue, entry.id)?.values) ?? [];
    return fields.map((name) => values.filter(({ field }) => field.name === name).map(({ text }) => text));
  });
}

const MAX_WORDS = 24;

/** Suggests records for what has been typed so far, or the one whose identifier was pasted. */
export async function suggest(
  { catalogue, index }: Searching,
  { text, offset, limit }: Page & { text: string },
): Promise<Item[]> {
  const named = catalogue.find(identifierKey(text.trim()));
  const words = plainWords(text).split(' ').slice(0, MAX_WORDS);
  // The last word is unfinished, and one letter of it says too little.
  const parts = words.flatMap((word, at): SearchQuery[] => {
    const isPrefix = at === words.length - 1;
    return isPrefix && /^[a-z0-9]?$/.test(word) ? [] : [{ kind: 'words', field: undefined, words: [word], isPrefix }];
  });
  const find = async (): Promise<number[]> =>
    parts.length > 0 ? index.find({ query: { kind: 'and', parts } }, 'relevance', offset, limit) : [];
  const numbers = named ? [named.id].slice(offset) : await find();
  return numbers.flatMap((number) => readRecord(catalogue, number) ?? []).map((record) => itemOf(record));
}
