// MARCMaker and MarcEdit write some characters as mnemonics, which are names in braces, such as {dollar}.
import type { Warn } from '../../support/errors.ts';
import { decodeMarc8 } from '../marc8.ts';

/** These characters are part of the format's syntax, so a value must have them as mnemonics. */
const RESERVED = new Map(Object.entries({ dollar: '$', bsol: '\\', lcub: '{', rcub: '}', '0A': '\n', '0D': '\r' }));
const RESERVED_NAMES = new Map(Array.from(RESERVED, ([name, character]) => [character, `{${name}}`]));

/** The mnemonics for MARC-8's codes. Each entry has a code, and the names of that code and the ones after it. */
const RUNS: [first: number, names: string][] = [
  [0x1b, 'esc'],
  [0x24, 'curren'],
  [0x8d, 'joiner nonjoin'],
  [0xa1, 'Lstrok Ostrok Dstrok THORN AElig OElig softsign middot flat reg plusmn Ohorn Uhorn mlrhring'],
  [0xb0, 'mllhring lstrok ostrok dstrok thorn aelig oelig hardsign inodot pound eth'],
  [0xbc, 'ohorn uhorn'],
  [0xc0, 'deg scriptl phono copy sharp iquest iexcl szlig euro'],
  [0xe0, 'hooka grave acute circ tilde macr breve dot diaer caron ring llig rlig rcommaa dblac candra'],
  [0xe8, 'uml'],
  [0xf0, 'cedil ogon dotb dbldotb ringb dblunder under commab rcedil breveb ldbltil rdbltil'],
  [0xfe, 'commaa'],
];
const CODES = new Map(
  RUNS.flatMap(([first, names]) => names.split(' ').map((name, i) => [name, String.fromCharCode(first + i)] as const)),
);
const MNEMONIC = /\{(\w{2,9})\}/g;

export function writeMnemonics(text: string): string {
  return text.replace(/[$\\{}\n\r]/g, (character) => RESERVED_NAMES.get(character) as string);
}

/** `marc8` is whether the leader says MARC-8. Braces around anything that is not a mnemonic are text. */
export function readMnemonics(text: string, marc8: boolean, warn: Warn): string {
  let coded = marc8 && text.includes('&#x');
  if (!coded && !text.includes('{')) return text;
  const plain = text.replace(MNEMONIC, (whole, name: string) => {
    coded ||= marc8Of(name, marc8) !== undefined;
    return RESERVED.get(name) ?? whole;
  });
  if (!coded) return plain;
  // Characters that are already Unicode are written as `&#x...;`, so that the MARC-8 decoder gives them back.
  const bytes = text
    .replace(/[^\0-\x7e]/gu, (character) => `&#x${character.codePointAt(0)?.toString(16).padStart(4, '0')};`)
    .replace(MNEMONIC, (whole, name: string) => RESERVED.get(name) ?? marc8Of(name, marc8) ?? whole);
  return decodeMarc8(bytes, warn);
}

function marc8Of(name: string, marc8: boolean): string | undefined {
  if (CODES.has(name)) return CODES.get(name);
  if (marc8 && /^[A-F][0-9A-F]$/.test(name)) return String.fromCharCode(Number.parseInt(name, 16));
  // A mnemonic may also be a letter followed by the name of its accent, as in {eacute}.
  const accent = CODES.get(name.slice(1));
  return accent && accent >= '\xe0' && /^[A-Za-z]/.test(name) ? accent + name.charAt(0) : undefined;
}
