// Translates Perl's character classes and escapes. A set is written as the inside of a `[...]` for the flag `u`.
import { UserError } from '../../support/errors.ts';

export interface CharacterSet {
  inside: string;
  negated: boolean;
}

const BLANK = '\\t \\xa0\\u1680\\u2000-\\u200a\\u202f\\u205f\\u3000';
const VERTICAL = '\\n-\\r\\x85\\u2028\\u2029';
const INVISIBLE = '\\p{Cc}\\p{Cs}\\p{Cn}';

/** Each POSIX name has a Unicode set, and an ASCII set that is used under `(?a)`. A leading ^ negates. */
const POSIX = new Map<string, [string, string]>([
  ['alpha', ['\\p{Alphabetic}', 'A-Za-z']],
  ['alnum', ['\\p{Alphabetic}\\p{Nd}', 'A-Za-z0-9']],
  ['ascii', ['\\x00-\\x7f', '\\x00-\\x7f']],
  ['blank', [BLANK, '\\t ']],
  ['cntrl', ['\\x00-\\x1f\\x7f-\\x9f', '\\x00-\\x1f\\x7f']],
  ['digit', ['\\p{Nd}', '0-9']],
  ['graph', [`^${INVISIBLE}${BLANK}${VERTICAL}`, '!-~']],
  ['lower', ['\\p{Lowercase}', 'a-z']],
  ['print', [`^${INVISIBLE}\\u2028\\u2029`, ' -~']],
  ['punct', ['\\p{P}$+<=>\\^`|~', '!-\\/:-@\\[-`{-~']],
  ['space', [BLANK + VERTICAL, '\\t-\\r ']],
  ['upper', ['\\p{Uppercase}', 'A-Z']],
  ['word', ['\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}\\u200c\\u200d', 'A-Za-z0-9_']],
  ['xdigit', ['\\p{Hex_Digit}', '0-9A-Fa-f']],
]);

const SHORTHANDS: Record<string, string> = { d: 'digit', s: 'space', w: 'word' };

/** The Unicode blocks that cataloguers' scripts use. JavaScript knows Unicode's scripts, but not its blocks. */
const BLOCKS = new Map([
  ['basiclatin', '\\x00-\\x7f'],
  ['latin1', '\\x80-\\xff'],
  ['latin1supplement', '\\x80-\\xff'],
  ['latinextendeda', '\\u0100-\\u017f'],
  ['latinextendedb', '\\u0180-\\u024f'],
  ['spacingmodifierletters', '\\u02b0-\\u02ff'],
  ['combiningdiacriticalmarks', '\\u0300-\\u036f'],
  ['combininghalfmarks', '\\ufe20-\\ufe2f'],
  ['greek', '\\u0370-\\u03ff'],
  ['cyrillic', '\\u0400-\\u04ff'],
  ['hebrew', '\\u0590-\\u05ff'],
  ['arabic', '\\u0600-\\u06ff'],
  ['generalpunctuation', '\\u2000-\\u206f'],
  ['hiragana', '\\u3040-\\u309f'],
  ['katakana', '\\u30a0-\\u30ff'],
  ['cjkunifiedideographs', '\\u4e00-\\u9fff'],
]);

export function posixSet(name: string, negated: boolean, ascii: boolean): CharacterSet {
  const inside = POSIX.get(name)?.[ascii ? 1 : 0];
  if (inside === undefined) throw new UserError(`there is no class [:${name}:]`);
  return inside.startsWith('^') ? { inside: inside.slice(1), negated: !negated } : { inside, negated };
}

/** The set of `\d`, `\W`, `\h` and so on. */
export function shorthandSet(letter: string, ascii: boolean): CharacterSet | undefined {
  if (!/^[dswhv]$/i.test(letter)) return undefined;
  const lower = letter.toLowerCase();
  const name = SHORTHANDS[lower];
  if (name) return posixSet(name, lower !== letter, ascii);
  return { inside: lower === 'h' ? BLANK : VERTICAL, negated: lower !== letter };
}

/** The set of `\p{name}`. Perl is loose about case, spaces and the prefix `Is`; JavaScript is not. */
export function propertySet(written: string, negated: boolean): CharacterSet {
  if (written.startsWith('^')) return propertySet(written.slice(1), !negated);
  const name = written.trim().replace(/^(?:Is_?(?=[A-Z])|(?:gc|General_?Category|Category)\s*[=:]\s*)/, '');
  const loose = name.toLowerCase().replace(/[\s_-]/g, '');
  const block = BLOCKS.get(/^(?:in|(?:blk|block)[=:])(.*)/.exec(loose)?.[1] ?? '');
  if (block) return { inside: block, negated };
  const posix = loose.replace(/^x?posix/, '');
  if (POSIX.has(posix) && loose !== 'punct') return posixSet(posix, negated, loose.startsWith('posix'));
  const script = /^(?:sc|script)\s*[=:]\s*(.*)/i.exec(name)?.[1];
  const words = (script ?? name.replace(/^L[&_]$/, 'LC')).split(/[\s_-]+|(?<=[a-z])(?=[A-Z])/);
  const titled = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1).toLowerCase()).join('_');
  // Perl matches by Script_Extensions. For alphabets we use Script, since newer Unicode counts common accents in the
  // former.
  const property = /^(?:Han|Hiragana|Katakana|Hangul|Arabic|Devanagari)$/.test(titled) ? 'Script_Extensions' : 'Script';
  const spellings = script ? [`Script=${titled}`] : [words.join('_'), titled, loose, `${property}=${titled}`];
  const known = spellings.find(isProperty);
  if (known === undefined) throw new UserError(`the Unicode property "${written}" is not known`);
  return { inside: `\\p{${known}}`, negated };
}

function isProperty(name: string): boolean {
  try {
    return /^[\w=]+$/.test(name) && Boolean(new RegExp(`\\p{${name}}`, 'u'));
  } catch {
    return false;
  }
}

/** Writes a pattern for one character that is in any of the sets or, with `negated`, in none. */
export function classSource(sets: CharacterSet[], negated: boolean): string {
  const plain = sets.flatMap((set) => (set.negated ? [] : set.inside)).join('');
  const complements = sets.flatMap((set) => (set.negated ? set.inside : []));
  if (complements.length === 0) return `[${negated ? '^' : ''}${plain}]`;
  if (sets.length === 1) return `[${negated ? '' : '^'}${complements[0]}]`;
  const outside = `${complements.map((inside) => `(?=[${inside}])`).join('')}[^${plain}]`;
  // An alternation would be simpler, but its branches could overlap, and repeating it would backtrack exponentially.
  return negated ? `(?:${outside})` : `(?:(?!${outside})[^])`;
}

export function codeSource(code: number): string {
  const char = String.fromCodePoint(code);
  return /^[A-Za-z0-9]$/.test(char) ? char : `\\u{${code.toString(16)}}`;
}

const LAST_CASED = 0x1e943;

/** The other cases of a range of characters, as the inside of a class. */
export function otherCases(from: number, to: number): string {
  let inside = '';
  for (let code = from; code <= Math.min(to, LAST_CASED); code++) {
    const char = String.fromCodePoint(code);
    for (const other of [char.toLowerCase(), char.toUpperCase()]) {
      if (other !== char && other.length === char.length) inside += codeSource(other.codePointAt(0) as number);
    }
  }
  return inside;
}

const CONTROLS: Record<string, number> = { t: 9, n: 10, f: 12, r: 13, e: 27, a: 7 };
const ESCAPE =
  /x\{\s*([0-9a-fA-F]+)\s*\}|N\{U\+([0-9a-fA-F]+)\}|x([0-9a-fA-F]{0,2})|o\{([0-7]+)\}|([0-7]{1,3})|c([ -~])|(.)/suy;

/** The character that an escape stands for, in a pattern or a replacement. `start` is just after the backslash. */
export function readEscape(text: string, start: number): { code: number; end: number } {
  ESCAPE.lastIndex = start;
  const match = ESCAPE.exec(text);
  // Catmandu takes a final backslash as itself.
  if (match === null) return { code: 0x5c, end: start };
  const [, braced, named, short, longOctal, shortOctal, control, other = ''] = match;
  const hex = braced ?? named ?? short;
  const octal = longOctal ?? shortOctal;
  let code = CONTROLS[other] ?? other.codePointAt(0) ?? 0;
  if (hex !== undefined) code = Number.parseInt(hex || '0', 16);
  else if (octal !== undefined) code = Number.parseInt(octal, 8);
  else if (control !== undefined) code = control.toUpperCase().charCodeAt(0) ^ 64;
  else if (other === 'N' && text[start + 1] === '{') throw new UserError('give a character by number, as in \\N{U+E9}');
  if (code > 0x10ffff) throw new UserError(`\\${match[0]} is not a character`);
  return { code, end: ESCAPE.lastIndex };
}
