import { readFileSync } from 'node:fs';
import { memoised } from '../support/cache.ts';
import type { Warn } from '../support/errors.ts';
import { packageFile } from '../support/package.ts';

interface Character {
  text: string;
  combining: boolean;
}

// A character set is named by the last character of the escape sequence that selects it.
const [ASCII, ANSEL, EACC] = ['B', 'E', '1'];
const UNKNOWN: Character = { text: '\ufffd', combining: false };
const ESCAPE = /\x1b([ -/]*)([0-~])/y;
const REFERENCE = /&#x([0-9A-Fa-f]{4,6});/y;
/** These codes are the same in every set: the start and end of non-sorting text, the joiner and the non-joiner. */
const CONTROLS: Record<number, string> = { 136: '\x98', 137: '\x9c', 141: '\u200d', 142: '\u200c' };
/** The second halves of the ligature and the double tilde are dropped: in Unicode the first spans both letters. */
const SECOND_HALVES = [0x6c, 0x7b];

let rows: string[][] | undefined;

const characterSet = memoised((name: string): Map<number, Character> => {
  const set = new Map<number, Character>();
  rows ??= readFileSync(packageFile('tables/marc8.tsv'), 'latin1')
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith('#'))
    .map((line) => line.split('\t'));
  for (const [, first = '', kind, points = ''] of rows.filter((row) => row[0] === name)) {
    let code = Number.parseInt(first, 16);
    for (const point of points.split(' ')) {
      set.set(code++, { text: String.fromCodePoint(Number.parseInt(point, 16)), combining: kind === 'combining' });
    }
  }
  if (name === ANSEL) for (const code of SECOND_HALVES) set.set(code, { text: '', combining: true });
  return set;
});

export function isPlainMarc8(bytes: string): boolean {
  return !/[\x1b\x7f-\xff]|&#x/.test(bytes);
}

/** Decodes one subfield or control field, given with one character for each byte. */
export function decodeMarc8(bytes: string, warn: Warn): string {
  if (isPlainMarc8(bytes)) return bytes;
  // g0 is the character set in use for bytes below 128, and g1 the one for bytes above.
  let [g0, g1] = [ASCII, ANSEL];
  let text = '';
  // MARC-8 puts accents before their letter, and Unicode after it.
  let marks = '';
  // The warning quotes only the first undefined code, since the text may be that of a private field.
  let flaw: string | undefined;
  for (let at = 0; at < bytes.length; ) {
    const byte = bytes.charCodeAt(at);
    if (byte === 0x1b) {
      ESCAPE.lastIndex = at;
      const [sequence = '\x1b', middle = '', final = ''] = ESCAPE.exec(bytes) ?? [];
      const name = final === 's' ? ASCII : final;
      at += sequence.length;
      if (!/^\$?[(,)-]?!?$/.test(middle) || characterSet(name).size === 0) flaw ??= sequence;
      // An escape byte that selects no set is dropped, and the character after it is read as text.
      if (middle === '' && !/[bgps]/.test(final)) at -= final.length;
      else if (/[)-]/.test(middle)) g1 = name;
      else g0 = name;
      continue;
    }

    const set = byte < 0x80 ? g0 : g1;
    let width = 1;
    let character: Character | undefined;
    if (byte <= 0x20 || (set === ASCII && byte < 0x7f)) {
      REFERENCE.lastIndex = at;
      const reference = byte === 0x26 ? REFERENCE.exec(bytes) : null;
      const referred = reference && referredCharacter(reference[1] as string);
      if (reference && referred) width = reference[0].length;
      character = { text: referred || bytes.charAt(at), combining: false };
    } else if (byte >= 0x80 && byte <= 0xa0) {
      const control = CONTROLS[byte];
      if (control) character = { text: control, combining: false };
    } else {
      let code = byte & 0x7f;
      for (; set === EACC && width < 3 && at + width < bytes.length && bytes[at + width] !== '\x1b'; width++) {
        code = (code << 8) | (bytes.charCodeAt(at + width) & 0x7f);
      }
      character = characterSet(set).get(code);
    }
    if (!character) flaw ??= bytes.slice(at, at + width);
    at += width;
    character ??= UNKNOWN;
    if (character.combining) {
      marks += character.text;
    } else {
      text += character.text + marks;
      marks = '';
    }
  }
  text += marks;
  if (flaw) warn('Text has a code or an escape sequence that MARC-8 does not define', inHex(flaw));
  return text;
}

function inHex(bytes: string): string {
  return Array.from(bytes, (byte) => `0x${byte.charCodeAt(0).toString(16).toUpperCase()}`).join(' ');
}

/** MARC 21's lossless conversion writes a character that MARC-8 lacks as an XML reference, such as `&#x20AC;`. */
function referredCharacter(hex: string): string | undefined {
  const point = Number.parseInt(hex, 16);
  const valid = point >= 0x20 && point <= 0x10ffff && (point < 0xd800 || point > 0xdfff);
  return valid ? String.fromCodePoint(point) : undefined;
}
