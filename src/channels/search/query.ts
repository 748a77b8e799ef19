import { ALL, type SearchField } from '../../catalogue/setup.ts';
import { didYouMean, UserError } from '../../support/errors.ts';
import { fold, MAX_YEAR, QUOTE_IN_HEBREW, wordsOf, yearWord } from '../../support/fold.ts';
import type { SearchText } from './document.ts';

export type SearchQuery =
  | { kind: 'words'; field: string | undefined; words: string[]; isPrefix: boolean }
  | { kind: 'years'; field: string; from: number; to: number }
  | { kind: 'dataset'; name: string }
  | { kind: 'and' | 'or'; parts: SearchQuery[] }
  | { kind: 'not'; part: SearchQuery };

export type Phrase = Extract<SearchQuery, { kind: 'words' }>;

interface Searchable {
  fields: SearchField[];
  datasets: string[];
}

export const EVERYTHING: SearchQuery = { kind: 'dataset', name: ALL };

const MAX_LENGTH = 4000;
const MAX_WORDS = 300;
const MAX_DEPTH = 10;
const MIN_PREFIX = 2;
// Only a field's name ends in a colon. One before a space or a slash is punctuation, as in a pasted title or address.
const TOKEN = /[()]|\p{L}[\p{L}\d_-]*:(?=[^\s/):])|["“”„][^"“”„]*(?:["“”]\*?|$)|[^\s()"“”„]*[^\s()"“”„:]/gu;
const YEARS = /^(-?\d{1,6})?(?:\.\.|(?<=\d)[-–](?=\d)|…)(-?\d{1,6})?$/;
/** People type these signs within what a record has as one word: the apostrophe in Qurʼān, the hyphens of an ISBN. */
const WITHIN_WORD = /(?<=[\p{L}\p{M}])['‘’`](?=\p{L})|(?<=^"?(?=[\d-]{12,16}[\dx]"?$)[\d-]+)-/giu;

/** Reads words, "phrases", field:value, year ranges, AND, OR and NOT. A query without a word finds nothing. */
export function parseSearch(text: string, searchable: Searchable): SearchQuery {
  if (text.length > MAX_LENGTH) throw new UserError(`The query is over the limit of ${MAX_LENGTH} characters.`);
  if (/^\s*\*?\s*$/.test(text)) return EVERYTHING;
  const parser = new Parser(text.replace(QUOTE_IN_HEBREW, '').match(TOKEN) ?? [], searchable);
  return parser.whole() ?? { kind: 'not', part: EVERYTHING };
}

/** Parses the tokens of a query. Each method returns nothing for input that is only punctuation. */
class Parser {
  readonly #tokens: string[];
  readonly #searchable: Searchable;
  #words = 0;

  constructor(tokens: string[], searchable: Searchable) {
    this.#tokens = tokens;
    this.#searchable = searchable;
  }

  whole(): SearchQuery | undefined {
    const query = this.#any(undefined, 0);
    if (this.#tokens.length > 0) throw new UserError('The query has a ) without a (.');
    return query;
  }

  #any(field: string | undefined, depth: number): SearchQuery | undefined {
    const parts = [this.#all(field, depth)];
    while (this.#take('OR')) parts.push(this.#all(field, depth));
    return joined('or', parts);
  }

  #all(field: string | undefined, depth: number): SearchQuery | undefined {
    const parts = [this.#one(field, depth)];
    while (this.#take('AND') || !/^(OR|\)|)$/.test(this.#tokens[0] ?? '')) parts.push(this.#one(field, depth));
    return joined('and', parts);
  }

  #one(field: string | undefined, depth: number): SearchQuery | undefined {
    if (depth > MAX_DEPTH) throw new UserError(`The query is nested deeper than the limit of ${MAX_DEPTH}.`);
    const token = this.#tokens.shift() ?? '';
    if (/^(AND|OR|\)|)$/.test(token)) {
      throw new UserError(`The query lacks a word ${token ? `before ${token}` : 'at its end'}.`);
    }
    if (/^["“”„](?!.*["“”]\*?$)/s.test(token)) throw new UserError('The query has a " that is never closed.');
    if (token === 'NOT') {
      const part = this.#one(field, depth + 1);
      return part && { kind: 'not', part };
    }
    if (token === '(') {
      const group = this.#any(field, depth + 1);
      if (!this.#take(')')) throw new UserError('The query has a ( without a ).');
      return group;
    }
    return token.endsWith(':') ? this.#one(this.#field(token.slice(0, -1)), depth + 1) : this.#value(field, token);
  }

  #field(given: string): string {
    const names = [...this.#searchable.fields.map(({ name }) => name), 'dataset'];
    const name = names.find((one) => one.toLowerCase() === given.toLowerCase());
    if (name) return name;
    const remedy = didYouMean(given, names) || ` Put text with a colon in quotes, or use one of: ${names.join(', ')}.`;
    throw new UserError(`There is no field "${given}" to search in.${remedy}`);
  }

  #value(field: string | undefined, token: string): SearchQuery | undefined {
    const bare = token.replace(/["“”„]/g, '');
    if (field === 'dataset') return this.#dataset(bare);
    const range = YEARS.exec(bare);
    const isRange = range !== null && /^-?\d*\.\.-?\d*$/.test(token) && token !== '..';
    const dated = this.#searchable.fields.flatMap(({ name, hasYears }) => (hasYears ? name : []));
    if (!field && isRange && dated.length > 0) {
      return joined(
        'or',
        dated.map((name) => this.#years(name, range[1], range[2])),
      );
    }
    if (field && dated.includes(field)) {
      if (range) return this.#years(field, range[1], range[2]);
      if (/^-?\d{1,6}$/.test(bare)) return this.#years(field, bare, bare);
      if (!token.endsWith('*')) throw new UserError(`Write ${field}:1650, ${field}:1600..1699 or ${field}:..1500.`);
    } else if (field && isRange) {
      throw new UserError(`The field "${field}" holds text, so it has no ranges.`);
    }
    const spellings = new Set([token, token.replace(WITHIN_WORD, '')]);
    return joined(
      'or',
      [...spellings].map((spelling) => this.#phrase(field, spelling)),
    );
  }

  #phrase(field: string | undefined, token: string): SearchQuery | undefined {
    const words = wordsOf(fold(token));
    const isPrefix = token.endsWith('*');
    this.#count(words.length);
    if (words.length === 0) return undefined;
    if (isPrefix && /^[a-z0-9]$/.test(words.at(-1) ?? '')) {
      throw new UserError(`Put at least ${MIN_PREFIX} letters before a *.`);
    }
    return { kind: 'words', field, words, isPrefix };
  }

  #dataset(name: string): SearchQuery {
    const { datasets } = this.#searchable;
    this.#count(1);
    if (datasets.includes(name)) return { kind: 'dataset', name };
    throw new UserError(`There is no dataset "${name}".${didYouMean(name, datasets)}`);
  }

  #years(field: string, first: string | undefined, last: string | undefined): SearchQuery {
    const [from, to] = [Math.max(Number(first ?? -MAX_YEAR), -MAX_YEAR), Math.min(Number(last ?? MAX_YEAR), MAX_YEAR)];
    if (from > to) throw new UserError(`The range ${first}..${last} runs backwards. Write each year in full.`);
    // A range costs about as much as ten words.
    this.#count(from === to ? 1 : 10);
    return { kind: 'years', field, from, to };
  }

  #count(words: number): void {
    this.#words += words;
    if (this.#words > MAX_WORDS) throw new UserError(`The query is over the limit of ${MAX_WORDS} words.`);
  }

  #take(token: string): boolean {
    return this.#tokens[0] === token && this.#tokens.shift() === token;
  }
}

export function distinct<Part extends SearchQuery>(parts: Part[]): Part[] {
  return [...new Map(parts.map((part) => [JSON.stringify(part), part])).values()];
}

function joined(kind: 'and' | 'or', given: (SearchQuery | undefined)[]): SearchQuery | undefined {
  const parts = given.filter((part) => part !== undefined);
  return parts.length > 1 ? { kind, parts } : parts[0];
}

/** Lists the phrases that a query looks for, and not those that it excludes. */
export function phrasesOf(query: SearchQuery): Phrase[] {
  return query.kind === 'words' ? [query] : 'parts' in query ? distinct(query.parts).flatMap(phrasesOf) : [];
}

/** Prepares to test one record against queries, without an index. `datasets` are those it is known to be in. */
export function matcherOf(document: SearchText): (query: SearchQuery, datasets: string[]) => boolean {
  const spaced = new Map<string, string>();
  const wordsIn = (field: string): string => {
    if (!Object.hasOwn(document, field)) return '';
    if (!spaced.has(field)) spaced.set(field, ` ${wordsOf(document[field] as string).join(' ')} `);
    return spaced.get(field) as string;
  };
  return function matches(query, datasets): boolean {
    switch (query.kind) {
      case 'and':
        return query.parts.every((part) => matches(part, datasets));
      case 'or':
        return query.parts.some((part) => matches(part, datasets));
      case 'not':
        return !matches(query.part, datasets);
      case 'dataset':
        return datasets.includes(query.name);
      case 'years': {
        const [from, to, words] = [yearWord(query.from), yearWord(query.to), wordsIn(query.field)];
        return words.split(' ').some((word) => word >= from && word <= to);
      }
      case 'words': {
        const wanted = ` ${query.words.join(' ')}${query.isPrefix ? '' : ' '}`;
        const fields = query.field === undefined ? Object.keys(document) : [query.field];
        return fields.some((field) => wordsIn(field).includes(wanted));
      }
    }
  };
}
