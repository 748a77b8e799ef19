import { fold, UNSPACED, wordsOf } from '../../support/fold.ts';
import type { Phrase, SearchQuery } from './query.ts';

/** A stretch of text to highlight, in UTF-16 units. The end is not included. */
export type Mark = [start: number, end: number];

const EXCERPT_LENGTH = 220;
const LEAD = 60;
/** A word's characters include the invisible signs that `fold` drops, and those that it spells out, such as ™. */
const IN_WORD = '[\\p{L}\\p{N}\\p{M}\\u02b0-\\u02ff\\u05f3\\u05f4]|(?![\\p{Z}\\p{P}])\\p{Changes_When_NFKC_Casefolded}';
const HEBREW_QUOTE = `(?<=[\\u05d0-\\u05ea]\\p{M}*)["“”'’]{1,2}(?=[\\u05d0-\\u05ea])`;
const SPACED = `(?:(?!${UNSPACED.source})(?:${IN_WORD})|${HEBREW_QUOTE})`;
/** Matches text that `fold` turns into one word or more. It may join an accent on a CJK character to the next word. */
const WORD = new RegExp(`${UNSPACED.source}(?:[\\p{M}\\uff9e\\uff9f]+${SPACED}*)?|${SPACED}+`, 'gu');

/** Lists the phrases that a query looks for, and not those that it excludes. */
export function phrasesOf(query: SearchQuery): Phrase[] {
  return query.kind === 'words' ? [query] : 'parts' in query ? query.parts.flatMap(phrasesOf) : [];
}

/** Finds where the phrases occur in an unfolded text, and which of them do. */
export function marksIn(text: string, phrases: Phrase[]): { marks: Mark[]; found: Phrase[] } {
  const folded = phrases.length > 0 ? fold(text).toLowerCase() : '';
  const likely = phrases.filter(({ words }) => folded.includes(words[0] as string));
  if (likely.length === 0) return { marks: [], found: [] };
  const words = [...text.matchAll(WORD)].flatMap(({ 0: written, index }) =>
    wordsOf(fold(written)).map((word) => ({ word, start: index, end: index + written.length })),
  );
  const marks: Mark[] = [];
  const found = new Set<Phrase>();
  for (const [at, { start }] of words.entries()) {
    for (const phrase of likely) {
      const last = phrase.words.length - 1;
      const fits = (wanted: string, i: number): boolean | undefined =>
        phrase.isPrefix && i === last ? words[at + i]?.word.startsWith(wanted) : words[at + i]?.word === wanted;
      if (!phrase.words.every(fits)) continue;
      found.add(phrase);
      const [end, previous] = [words[at + last]?.end as number, marks.at(-1)];
      if (previous && start <= previous[1]) previous[1] = Math.max(previous[1], end);
      else marks.push([start, end]);
    }
  }
  return { marks, found: [...found] };
}

/** Cuts a long text down to the part around its first highlight. */
export function excerptOf(text: string, marks: Mark[]): { text: string; marks: Mark[] } {
  const [first] = marks;
  if (!first || text.length <= EXCERPT_LENGTH) return { text, marks };
  const space = text.indexOf(' ', first[0] - LEAD);
  const start = first[0] <= LEAD ? 0 : space >= 0 && space < first[0] ? space + 1 : first[0];
  const most = Math.max(start + EXCERPT_LENGTH, first[1]);
  // The excerpt must not end between the halves of a surrogate pair.
  const limit = /[\udc00-\udfff]/.test(text.charAt(most)) ? most + 1 : most;
  const lastSpace = text.lastIndexOf(' ', limit);
  const end = limit >= text.length ? text.length : lastSpace >= first[1] ? lastSpace : limit;
  const lead = start > 0 ? '… ' : '';
  const shift = lead.length - start;
  return {
    text: `${lead}${text.slice(start, end)}${end < text.length ? ' …' : ''}`,
    marks: marks.filter(([from]) => from < end).map(([from, to]) => [from + shift, Math.min(to, end) + shift]),
  };
}
