import { UserError } from '../../support/errors.ts';
import type { Value } from '../../support/record.ts';
import { asNumber, asText, characters, sliceText } from '../values.ts';

const MAX_WIDTH = 10_000;
const MAX_DECIMALS = 99;
const DIRECTIVE =
  /%(?:([1-9]\d*)\$)?([-+ 0#]*)(\*|[1-9]\d*)?(?:\.(\*|\d*))?(?:hh?|ll?|[qLVztj])?([%csdiuDUoOxXbBeEfFgG])/g;
const RADIXES: Record<string, number> = { o: 8, O: 8, x: 16, X: 16, b: 2, B: 2 };

export function sprintf(format: string, values: readonly Value[]): string {
  let next = 0;
  const size = (written: string): number => {
    const number = written === '*' ? Math.trunc(asNumber(values[next++])) : Number(written);
    if (Math.abs(number) > MAX_WIDTH) throw new UserError(`A width or precision may be at most ${MAX_WIDTH}.`);
    return number;
  };
  return format.replace(
    DIRECTIVE,
    (_, position: string | undefined, flags: string, wide = '0', precise: string | undefined, letter: string) => {
      if (letter === '%') return '%';
      const width = size(wide);
      const given = precise === undefined ? -1 : size(precise);
      const precision = given < 0 ? undefined : given;
      const value = values[position ? Number(position) - 1 : next++];
      const [prefix, body] = convert(value, letter, flags, precision);
      const room = Math.max(Math.abs(width) - prefix.length - characters(body).length, 0);
      if (flags.includes('-') || width < 0) return prefix + body + ' '.repeat(room);
      const zeros = flags.includes('0') && (precision === undefined || /[sefg]/i.test(letter));
      return zeros ? prefix + '0'.repeat(room) + body : ' '.repeat(room) + prefix + body;
    },
  );
}

/** Formats a value in two parts, between which padding zeros go: its sign or radix prefix, and the rest. */
function convert(value: Value | undefined, letter: string, flags: string, precision?: number): [string, string] {
  if (letter === 's') return ['', sliceText(asText(value), 0, precision)];
  const number = asNumber(value);
  if (letter === 'c')
    return ['', number >= 0 && number <= 0x10ffff ? String.fromCodePoint(Math.trunc(number)) : '\ufffd'];
  const sign = (negative: boolean): string =>
    negative ? '-' : flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';
  if (!Number.isFinite(number)) return [sign(number < 0), 'Inf'];
  if (/[efg]/i.test(letter)) {
    const digits = decimal(Math.abs(number), letter.toLowerCase(), precision ?? 6, flags.includes('#'));
    return [sign(number < 0), /[EG]/.test(letter) ? digits.toUpperCase() : digits];
  }
  // Long identifiers have more digits than a JavaScript number keeps.
  const whole = BigInt(/^\s*(-?\d{1,20})\s*$/.exec(asText(value))?.[1] ?? Math.trunc(number));
  if (/[diD]/.test(letter))
    return [sign(whole < 0n), String(whole < 0n ? -whole : whole).padStart(precision ?? 0, '0')];
  const radix = RADIXES[letter] ?? 10;
  const digits = BigInt.asUintN(64, whole)
    .toString(radix)
    .padStart(precision ?? 0, '0');
  const mark = !flags.includes('#') || whole === 0n || radix === 10 ? '' : radix === 8 ? '0' : `0${letter}`;
  return [mark, letter === 'X' ? digits.toUpperCase() : digits];
}

function decimal(number: number, letter: string, precision: number, keepsZeros: boolean): string {
  if (precision > MAX_DECIMALS) throw new UserError(`A number may be given at most ${MAX_DECIMALS} decimals.`);
  if (letter === 'f') return fixed(number, precision);
  if (letter === 'e') return exponential(number, precision);
  const decimals = Math.max(precision, 1) - 1;
  const scientific = exponential(number, decimals);
  const exponent = Number(scientific.split('e')[1]);
  const text =
    exponent < -4 || exponent > decimals ? scientific : fixed(number, Math.min(decimals - exponent, MAX_DECIMALS));
  return keepsZeros || !text.includes('.') ? text : text.replace(/\.?0*(?=e|$)/, '');
}

function fixed(number: number, decimals: number): string {
  if (number >= 1e21) return `${BigInt(number)}${decimals > 0 ? '.' : ''}${'0'.repeat(decimals)}`;
  return halfToEven((digits) => number.toFixed(digits), decimals);
}

function exponential(number: number, decimals: number): string {
  return halfToEven((digits) => number.toExponential(digits), decimals).replace(/(?<=e[+-])\d$/, '0$&');
}

/** Rounds an exact half to the even digit as C does, where JavaScript rounds it up. */
function halfToEven(write: (decimals: number) => string, decimals: number): string {
  const [exact = '', exponent] = write(100).split('e');
  const cut = exact.indexOf('.') + 1 + decimals;
  const kept = exact.slice(0, cut).replace(/\.$/, '');
  if (!/^50*$/.test(exact.slice(cut)) || /[13579]$/.test(kept)) return write(decimals);
  return exponent === undefined ? kept : `${kept}e${exponent}`;
}
