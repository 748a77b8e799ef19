import { identifierKey } from '../../../ark/normalise.ts';
import { type Item, itemOf, readRecord } from '../items.ts';
import { plainWords } from '../keys.ts';
import type { SearchQuery } from '../query.ts';
import type { Page } from '../search.ts';
import type { Searching } from '../search-index.ts';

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
