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
  private readonly everywhere: RegExp;

  constructor(translation: Translation) {
    this.translation = translation;
    this.once = new RegExp(translation.source, translation.flags);
    this.everywhere = new RegExp(translation.source, `${translation.flags}g`);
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
    for (let match = everywhere.exec(text); match !== null; match = everywhere.exec(text)) {
      const end = everywhere.lastIndex;
      if (match[0] === '') everywhere.lastIndex += (text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1;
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
    const { once, everywhere } = this;
    const { kept } = this.translation;
    const templates = parts.map(templateOf);
    if (kept.length === 0 && !templates.includes(undefined)) {
      const template = templates.join('');
      // V8's `replace` is slow when there is no match, so `test` comes first.
      return (text) => (once.test(text) ? text.replace(everywhere, template) : text);
    }
    return (text) => text.replace(everywhere, (...found) => expandReplacement(parts, found, kept));
  }
}

/** Writes a part in the `$1` notation of `String.replace`, which is much faster than a callback for each match. */
function templateOf(part: ReplacementPart): string | undefined {
  if (typeof part === 'string') return part.replaceAll('$', '$$$$');
  if (!('groups' in part) || part.groups.length !== 1) return undefined;
  const [number = 0] = part.groups;
  if (number === 0) return '$&';
  return number < 100 ? `$${String(number).padStart(2, '0')}` : undefined;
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

/** Builds the replacement for one match. `found` is the match, its groups, its offset and the whole text. */
function expandReplacement(parts: ReplacementPart[], found: unknown[], kept: number[]): string {
  const firstOf = (numbers: number[]): string =>
    (numbers.map((number) => found[number]).find((group) => group !== undefined) as string | undefined) ?? '';
  const before = firstOf(kept);
  const whole = found.at(-1) as string;
  const start = (found.at(-2) as number) + before.length;
  const matched = (found[0] as string).slice(before.length);
  let result = before;
  let lasting = 'E';
  let nextLetter = '';
  for (const part of parts) {
    let text: string;
    if (typeof part === 'string') text = part;
    else if ('groups' in part) text = part.groups[0] === 0 ? matched : firstOf(part.groups);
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
