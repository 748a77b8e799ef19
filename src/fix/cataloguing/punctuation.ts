// ISBD punctuation announces the next part of a description, so it is stray once that part stands alone.

// UNTIDY finds text that may need `tidy`. Letters below U+0300 are in NFC already, so they do not count.
const UNTIDY = /[^ -;=-~\xa1-\u02ff]| (?: |$)|^ /;
const NON_SORTING = /<<([^<>]*)>>/g;
// These are the control characters around non-sorting text, and direction marks, which MARC-8 needs but Unicode does
// not.
const INVISIBLE = /[\x88\x89\x98\x9c\u200b\u200e\u200f\u202a-\u202e\ufeff]/g;
const STRAY = new RegExp(`<<|${INVISIBLE.source}|[^\\S ]| (?: |$)|^ `);
const MARKS = '[,:;=/\u060c\u061b';
const INITIAL = /(?:^|[\s.[(,/]|\D-)\p{L}\p{M}*$/u;
const LAST_WORD = /[\p{L}\p{M}]+$/u;
const BRACKET = /[[\]]/;
const HAS_CONTENT = /[\p{L}\p{N}\p{So}]/u;
/** The last word is looked for in this much of the text, so that a long note costs no more than a short one. */
const TAIL = 24;

/** Gives the text in NFC with single spaces, and without non-sorting marks and invisible characters. */
export function tidy(text: string): string {
  if (!UNTIDY.test(text)) return text;
  if (!STRAY.test(text)) return text.normalize('NFC');
  return text.replace(NON_SORTING, '$1').replace(INVISIBLE, '').replace(/\s+/g, ' ').trim().normalize('NFC');
}

export class Punctuation {
  readonly #abbreviations: ReadonlySet<string>;

  /** Abbreviations are written with their full stop. */
  constructor(abbreviations: readonly string[]) {
    this.#abbreviations = new Set(abbreviations.map((word) => word.trim().replace(/\.$/, '')));
  }

  /** Removes stray punctuation from the ends of tidied text. Text that is only punctuation becomes empty. */
  finish(text: string): string {
    const beginsWell = isAsciiWord(text.charCodeAt(0));
    const bare = this.withoutMark(beginsWell ? text : text.replace(/^(?:[,:;=/] )+/, ''));
    if (!beginsWell && !HAS_CONTENT.test(bare)) return '';
    // A pair of brackets may have enclosed several subfields, so a bracket that lacks its partner is given one.
    if (!BRACKET.test(bare)) return bare;
    const [open, close] = [bare.indexOf('['), bare.indexOf(']')];
    const before = close >= 0 && (open < 0 || close < open) ? '[' : '';
    return before + bare + (bare.lastIndexOf('[') > bare.lastIndexOf(']') ? ']' : '');
  }

  withoutMark(text: string): string {
    let end = text.length;
    for (let size = this.#markAt(text, end); size > 0; size = this.#markAt(text, end)) end -= size;
    return text.slice(0, end);
  }

  /** Joins two subfields, with `separator` unless the cataloguer has put a mark between them. */
  join(left: string, separator: string, right: string): string {
    if (separator === '--') return `${this.withoutMark(left)}--${right}`;
    if (separator === ' ' || this.#markAt(left, left.length) > 0) return `${left} ${right}`;
    const hasOwn = /^[([,:;=/]/.test(right) || (separator[0] === '.' && /[.?!-]$/.test(left.slice(-1)));
    return left + (hasOwn ? ' ' : separator) + right;
  }

  /** The length of the removable punctuation mark or space that ends at `end`; 0 if there is none. */
  #markAt(text: string, end: number): number {
    if (end === 0 || isAsciiWord(text.charCodeAt(end - 1))) return 0;
    const last = text.charAt(end - 1);
    if (last === ' ') return 1;
    if (last === '.') return this.#ownsStop(text, end - 1) ? 0 : 1;
    if (last === '/') return text[end - 2] !== ' ' && endsInAddress(text, end) ? 0 : 1;
    if (last === '+') return text[end - 2] === ' ' ? 1 : 0;
    if (last === '-') return text[end - 2] === '-' && /[ .]/.test(text.charAt(end - 3)) ? 2 : 0;
    return MARKS.includes(last) ? 1 : 0;
  }

  #ownsStop(text: string, at: number): boolean {
    // Most full stops follow a number or an ASCII word, which are quicker to find without a regular expression.
    if (isDigit(text.charCodeAt(at - 1))) return false;
    let start = at;
    while (start > 0 && isAsciiLetter(text.charCodeAt(start - 1))) start--;
    if (start < at && (start === 0 || text[start - 1] === ' ')) {
      return at - start === 1 || this.#abbreviations.has(text.slice(start, at));
    }
    const before = text.slice(Math.max(0, at + 1 - TAIL), at);
    // Three full stops are an ellipsis, which stays. A second or a fourth only ends the field.
    if (before.endsWith('.')) return before.endsWith('..') && !before.endsWith('...');
    if (before.endsWith('. ')) return true;
    const word = LAST_WORD.exec(before.slice(before.lastIndexOf(' ') + 1))?.[0];
    return word !== undefined && (this.#abbreviations.has(word) || (word.length < 4 && INITIAL.test(before)));
  }
}

function isAsciiLetter(code: number): boolean {
  return (code | 32) >= 97 && (code | 32) <= 122;
}

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

function isAsciiWord(code: number): boolean {
  return isAsciiLetter(code) || isDigit(code);
}

function endsInAddress(text: string, end: number): boolean {
  return text[end - 2] !== '/' && /:\/\/|www\./.test(text.slice(text.lastIndexOf(' ', end - 1) + 1, end));
}
