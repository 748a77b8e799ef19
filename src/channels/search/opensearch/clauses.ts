// Translates our queries to OpenSearch's query language.
import { ALL } from '../../../catalogue/setup.ts';
import { datasetWord, yearWord } from '../../../support/fold.ts';
import { phrasesOf } from '../highlight.ts';
import { distinct, type Phrase, type SearchQuery } from '../query.ts';
import { type Selection, weightOf } from '../search-index.ts';
import { ALL_TEXT, textField, tokensOf } from './layout.ts';

/** OpenSearch takes 1,024 clauses. The longest query needs 300 to match, and each ranked phrase five more. */
const MAX_RANKED = 48;
/** By default a phrase is tried with only fifty words that begin with its prefix. */
const EVERY_EXPANSION = 2 ** 31 - 1;

/** Gives the clauses that a record must all match. */
export function filtersOf({ query, keys = [], years }: Selection): object[] {
  return [
    clauseOf(query),
    ...keys.map((key) => ({ terms: { keys: [key].flat() } })),
    ...(years ? [{ range: { years: { gte: years[0], lte: years[1] } } }] : []),
  ];
}

/** Gives the clauses that raise a record's rank. A query without words has none. */
export function rankingOf(query: SearchQuery, fields: string[]): object[] {
  const boosted = fields.filter((field) => weightOf(field) > 1);
  return distinct(phrasesOf(query))
    .slice(0, MAX_RANKED)
    .flatMap((whole) => {
      // A prefix within a phrase is too costly to look for again in each field.
      const isCut = whole.isPrefix && whole.words.length > 1;
      const phrase = isCut ? { ...whole, words: whole.words.slice(0, -1), isPrefix: false } : whole;
      if (phrase.field !== undefined) return phraseClause(phrase, weightOf(phrase.field));
      return [phraseClause(phrase), ...boosted.map((field) => phraseClause({ ...phrase, field }, weightOf(field) - 1))];
    });
}

function clauseOf(query: SearchQuery): object {
  switch (query.kind) {
    case 'words':
      return phraseClause(query);
    case 'years':
      return { range: { [textField(query.field)]: { gte: yearWord(query.from), lte: yearWord(query.to) } } };
    case 'dataset':
      return query.name === ALL ? { match_all: {} } : { term: { keys: datasetWord(query.name) } };
    case 'and':
      return { bool: { filter: query.parts.map(clauseOf) } };
    case 'or':
      return { bool: { should: query.parts.map(clauseOf), minimum_should_match: 1 } };
    case 'not':
      return { bool: { must_not: clauseOf(query.part) } };
  }
}

function phraseClause({ field, words, isPrefix }: Phrase, boost: number = 1): object {
  const name = field === undefined ? ALL_TEXT : textField(field);
  const tokens = words.flatMap(tokensOf);
  const text = tokens.join(' ');
  if (tokens.length === 1) return { [isPrefix ? 'prefix' : 'term']: { [name]: { value: text, boost } } };
  return isPrefix
    ? { match_phrase_prefix: { [name]: { query: text, max_expansions: EVERY_EXPANSION, boost } } }
    : { match_phrase: { [name]: { query: text, boost } } };
}
