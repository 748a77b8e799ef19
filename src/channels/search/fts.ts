// Translates our queries to the syntax of SQLite's FTS5. Folded words have no ASCII signs, so they need no escaping.
import { fieldColumn, KEYS_COLUMN } from '../../catalogue/search-tables.ts';
import { datasetWord, yearWord } from '../../support/fold.ts';
import { titleKey } from './keys.ts';
import { distinct, EVERYTHING, type Phrase, type SearchQuery } from './query.ts';
import type { Selection } from './search-index.ts';

/** The time to rank grows with the square of the number of repeated words, so a query with more is not ranked. */
const MAX_REPEATS = 24;

export function matchOf({ query, keys = [], years }: Selection, fields: string[]): string {
  const parts = keys.map((key) => `("${[key].flat().join('" OR "')}")`);
  if (years) parts.push(`${KEYS_COLUMN} : ${rangeOf(...years)}`);
  return (query === EVERYTHING && parts.length > 0 ? parts : [expressionOf(query, fields), ...parts]).join(' AND ');
}

export function isRanked(query: SearchQuery): boolean {
  const phrases = phrasesIn(query);
  return phrases.length > 0 && phrases.length - distinct(phrases).length <= MAX_REPEATS;
}

/** Divides a result: the records whose title is the query, those that have all its words in the title, and the rest. */
export function tiersOf(selection: Selection, fields: string[]): string[] {
  const all = matchOf(selection, fields);
  const phrases = distinct(phrasesIn(selection.query)).filter(({ field }) => (field ?? 'title') === 'title');
  if (phrases.length === 0 || !fields.includes('title')) return [all];
  const isTitle = `"${titleKey(phrases.flatMap(({ words }) => words).join(' '))}"`;
  const titled = phrases.map((phrase) => ({ ...phrase, field: 'title' }));
  const inTitle = expressionOf({ kind: 'and', parts: titled }, fields);
  return [
    `${isTitle} AND (${all})`,
    `(${inTitle} AND (${all})) NOT ${isTitle}`,
    `(${all}) NOT (${inTitle} OR ${isTitle})`,
  ];
}

function expressionOf(query: SearchQuery, fields: string[]): string {
  const inField = (field: string | undefined): string => (field ? `${fieldColumn(fields.indexOf(field))} : ` : '');
  const joined = (parts: SearchQuery[], operator: 'AND' | 'OR'): string =>
    distinct(parts)
      .map((part) => expressionOf(part, fields))
      .join(` ${operator} `);
  switch (query.kind) {
    case 'words':
      return `${inField(query.field)}"${query.words.join(' ')}"${query.isPrefix ? ' *' : ''}`;
    case 'years':
      return inField(query.field) + rangeOf(query.from, query.to);
    case 'dataset':
      return `"${datasetWord(query.name)}"`;
    case 'or':
      return `(${joined(query.parts, 'OR')})`;
    default: {
      // In FTS5, NOT needs something on its left to subtract from.
      const parts = query.kind === 'not' ? [query] : query.parts;
      const wanted = parts.filter(({ kind }) => kind !== 'not');
      const unwanted = parts.flatMap((part) => (part.kind === 'not' ? part.part : []));
      const all = joined(wanted.length > 0 ? wanted : [EVERYTHING], 'AND');
      return unwanted.length > 0 ? `((${all}) NOT (${joined(unwanted, 'OR')}))` : `(${all})`;
    }
  }
}

function rangeOf(from: number, to: number): string {
  const prefixes = prefixesOf('', yearWord(from), yearWord(to));
  return `(${prefixes.map((prefix) => `"${prefix}" *`).join(' OR ')})`;
}

/** Finds the fewest prefixes that cover the words from one year to another. */
function prefixesOf(prefix: string, from: string, to: string): string[] {
  if (prefix === '') return prefixesOf(from.charAt(0), from, to);
  const [least, most] = [prefix.padEnd(from.length, '0'), prefix.padEnd(from.length, '9')];
  if (most < from || least > to) return [];
  return least >= from && most <= to
    ? [prefix]
    : [...'0123456789'].flatMap((next) => prefixesOf(prefix + next, from, to));
}

function phrasesIn(query: SearchQuery): Phrase[] {
  return query.kind === 'words' ? [query] : 'parts' in query ? distinct(query.parts).flatMap(phrasesIn) : [];
}
