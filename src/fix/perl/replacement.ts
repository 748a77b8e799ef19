import { readEscape } from './classes.ts';
import type { Translation } from './translate.ts';

/** A part is plain text, the first of some groups that matched, the text beside the match, or a mode such as `\U`. */
export type ReplacementPart = string | { groups: number[] } | { side: '`' | "'" } | { mode: string };

const SPECIAL = /\$([1-9]\d*)|\$\{([1-9]\d*)\}|\\([1-9])(?!\d)|\$\+\{(\w+)\}|\$([&`'])|\\([ULQEul])/y;

/** Perl would also fill in `$name` and `@name` from the running program. Here they are plain text. */
export function parseReplacement(text: string, { groups, names }: Translation): ReplacementPart[] {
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

/** `found` is what `String.replace` passes: the match, its groups, its offset and the whole text. */
export function expandReplacement(parts: ReplacementPart[], found: unknown[], kept: number[]): string {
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

/** Unlike JavaScript, Perl lowers Σ to σ even at the end of a word. */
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
