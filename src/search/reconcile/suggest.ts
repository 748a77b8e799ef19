import { identifierKey } from '../../ark/normalise.ts';
import type { Catalogue } from '../../catalogue/catalogue.ts';
import { type Item, itemOf, readRecord } from '../items.ts';
import { plainWords } from '../keys.ts';
import type { SearchQuery } from '../query.ts';
import { indexOf, type Page } from '../search.ts';

const MAX_WORDS = 24;

/** Records for what has been typed so far, or the one whose identifier was pasted. */
export function suggest(catalogue: Catalogue, { text, offset, limit }: Page & { text: string }): Item[] {
  const named = catalogue.find(identifierKey(text.trim()));
  const words = plainWords(text).split(' ').slice(0, MAX_WORDS);
  // The last word is unfinished, and one letter of it says too little.
  const parts = words.flatMap((word, at): SearchQuery[] => {
    const isPrefix = at === words.length - 1;
    return isPrefix && /^[a-z0-9]?$/.test(word) ? [] : [{ kind: 'words', field: undefined, words: [word], isPrefix }];
  });
  const find = (): number[] =>
    (parts.length > 0 && indexOf(catalogue)?.find({ query: { kind: 'and', parts } }, 'relevance', offset, limit)) || [];
  const numbers = named ? [named.id].slice(offset) : find();
  return numbers.flatMap((number) => readRecord(catalogue, number) ?? []).map((record) => itemOf(record));
}
