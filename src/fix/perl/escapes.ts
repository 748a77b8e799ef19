import { UserError } from '../../support/errors.ts';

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
