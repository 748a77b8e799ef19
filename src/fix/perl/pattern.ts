import { memoised } from '../../support/cache.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import { readEscape } from './classes.ts';
import { type Translation, translatePattern } from './translate.ts';

interface Match {
  /** The captured texts, from group 1 on. A group that took no part in the match is null. */
  groups: (string | null)[];
  /** The named groups that took part. */
  named: [name: string, text: string][];
}

/** Macros repeat their patterns, and translating one and compiling it to machine code are slow. */
export const compilePattern = memoised(newPattern, 1000);

function newPattern(pattern: string): Pattern {
  try {
    return new Pattern(translatePattern(pattern));
  } catch (error) {
    // The engine's message quotes the translation, which the user never wrote.
    const reason = error instanceof UserError ? error.message : messageOf(error).replace(/^.*: /s, '').toLowerCase();
    throw new UserError(`The pattern '${pattern}' cannot be used: ${reason}.`);
  }
}

/** A regular expression that behaves as it does in Perl. */
export class Pattern {
  private readonly translation: Translation;
  private readonly once: RegExp;
  private global: RegExp | undefined;

  constructor(translation: Translation) {
    this.translation = translation;
    this.once = new RegExp(translation.source, translation.flags);
  }

  /** Is made on first use, because most patterns only test, and reading Unicode classes is slow. */
  private get everywhere(): RegExp {
    this.global ??= new RegExp(this.translation.source, `${this.translation.flags}g`);
    return this.global;
  }

  test(text: string): boolean {
    return this.once.test(text);
  }

  match(text: string): Match | undefined {
    const match = this.once.exec(text);
    if (match === null) return undefined;
    const groups = this.groupsOf(match);
    const named: Match['named'] = [];
    for (const [name, numbers] of this.translation.names) {
      const found = numbers.map((number) => groups[number - 1]).find((group) => typeof group === 'string');
      if (found !== undefined) named.push([name, found]);
    }
    return { groups, named };
  }

  /** A function that replaces every match. The replacement may have `$1`, `\U` and the like, but never code. */
  replacer(replacement: string): (text: string) => string {
    return this.replacerOf(parseReplacement(replacement, this.translation));
  }

  /** A function that replaces every match with a text in which no character is special. */
  plainReplacer(replacement: string): (text: string) => string {
    return this.replacerOf([replacement]);
  }

  /** Splits as Perl does: captured groups are kept as parts, and empty parts at the end are dropped. */
  split(text: string): (string | null)[] {
    const parts: (string | null)[] = [];
    const { everywhere } = this;
    let start = 0;
    everywhere.lastIndex = 0;
    for (let match = everywhere.exec(text); match !== null; match = nextMatch(everywhere, match)) {
      const end = everywhere.lastIndex;
      if (end === start) continue;
      parts.push(text.slice(start, match.index));
      if (match.length > 1) parts.push(...this.groupsOf(match));
      start = end;
    }
    parts.push(text.slice(start));
    while (parts.length > 0 && !parts.at(-1)) parts.pop();
    return parts;
  }

  private groupsOf(match: RegExpExecArray): (string | null)[] {
    return this.translation.groups.slice(1).map((number) => match[number] ?? null);
  }

  private replacerOf(parts: ReplacementPart[]): (text: string) => string {
    const { kept } = this.translation;
    const plain = kept.length === 0 && parts.every((part) => typeof part === 'string') ? parts.join('') : undefined;
    // This loop is quicker than V8's `replace`, which leaves compiled code for any `$1` or callback.
    return (text) => {
      const { everywhere } = this;
      everywhere.lastIndex = 0;
      let match = everywhere.exec(text);
      if (match === null) return text;
      let result = '';
      let end = 0;
      for (; match !== null; match = nextMatch(everywhere, match)) {
        result += text.slice(end, match.index) + (plain ?? expandReplacement(parts, match, kept));
        end = everywhere.lastIndex;
      }
      return result + text.slice(end);
    };
  }
}

/** Finds the match after `last`. After an empty match, the search moves on by one character. */
function nextMatch(everywhere: RegExp, last: RegExpExecArray): RegExpExecArray | null {
  const { input, index } = last;
  if (everywhere.lastIndex === index) everywhere.lastIndex += (input.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
  return everywhere.exec(input);
}

/** A part is plain text, the first of some groups that matched, the text beside the match, or a mode such as `\U`. */
type ReplacementPart = string | { groups: number[] } | { side: '`' | "'" } | { mode: string };

const SPECIAL = /\$([1-9]\d*)|\$\{([1-9]\d*)\}|\\([1-9])(?!\d)|\$\+\{(\w+)\}|\$([&`'])|\\([ULQEul])/y;

/** Parses a replacement. `$name` and `@name`, which Perl would fill in from the running program, stay plain text. */
function parseReplacement(text: string, { groups, names }: Translation): ReplacementPart[] {
  const parts: ReplacementPart[] = [];
  const groupPart = (numbers: number[]): ReplacementPart => ({
    groups: numbers.flatMap((number) => groups[number] ?? []),
  });
  for (let offset = 0; offset < text.length; ) {
    SPECIAL.lastIndex = offset;
    const match = SPECIAL.exec(text);
    if (match) {
      const [, plain, braced, slashed, name, sign, mode] = match;
      if (mode) parts.push({ mode });
      else if (name) parts.push(groupPart(names.get(name) ?? []));
      else if (sign === '`' || sign === "'") parts.push({ side: sign });
      else parts.push(groupPart([Number(plain ?? braced ?? slashed ?? 0)]));
      offset = SPECIAL.lastIndex;
      continue;
    }
    const { code, end } =
      text[offset] === '\\' ? readEscape(text, offset + 1) : { code: text.charCodeAt(offset), end: offset + 1 };
    const before = typeof parts.at(-1) === 'string' ? (parts.pop() as string) : '';
    parts.push(before + String.fromCodePoint(code));
    offset = end;
  }
  return parts;
}

/** The text of the first of some groups that took part in a match. */
function firstOf(match: RegExpExecArray, numbers: number[]): string {
  for (const number of numbers) if (match[number] !== undefined) return match[number];
  return '';
}

/** Builds the replacement for one match. */
function expandReplacement(parts: ReplacementPart[], match: RegExpExecArray, kept: number[]): string {
  const before = firstOf(match, kept);
  const whole = match.input;
  const start = match.index + before.length;
  const matched = match[0].slice(before.length);
  let result = before;
  let lasting = 'E';
  let nextLetter = '';
  for (const part of parts) {
    let text: string;
    if (typeof part === 'string') text = part;
    else if ('groups' in part) text = part.groups[0] === 0 ? matched : firstOf(match, part.groups);
    else if ('side' in part) text = part.side === '`' ? whole.slice(0, start) : whole.slice(start + matched.length);
    else {
      if (part.mode === 'u' || part.mode === 'l') nextLetter = part.mode;
      else lasting = part.mode;
      continue;
    }
    if (lasting === 'U') text = text.toUpperCase();
    else if (lasting === 'L') text = lowerCase(text);
    else if (lasting === 'Q') text = text.replace(/[^\w\x80-\uffff]/g, '\\$&');
    if (nextLetter && text) {
      text = nextLetter === 'u' ? upperFirst(text) : text.replace(/^./su, lowerCase);
      nextLetter = '';
    }
    result += text;
  }
  return result;
}

/** Converts to lower case as Perl does, which makes Σ into σ even at the end of a word. */
export function lowerCase(text: string): string {
  return (text.includes('Σ') ? text.replaceAll('Σ', 'σ') : text).toLowerCase();
}

export function upperFirst(text: string): string {
  return text.replace(/^./su, (first) => {
    // The letters Dž, Lj, Nj and Dz have a form of their own for the start of a word.
    const digraph = [...'ǅǈǋǲ'].find((title) => title.toLowerCase() === first.toLowerCase());
    if (digraph) return digraph;
    const [head = '', ...rest] = first.toUpperCase();
    return head + rest.join('').toLowerCase();
  });
}
