import { isIri } from './iri.ts';
import { type Literal, XSD } from './terms.ts';

const SUSPECT = /[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]/;
const NOT_IN_XML = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;
// Matches a well-formed language tag of RFC 5646, except the irregular "grandfathered" ones.
const LANGUAGE_TAG = new RegExp(
  '^(?:(?:[a-z]{2,3}(?:-[a-z]{3}){0,3}|[a-z]{4,8})(?:-[a-z]{4})?(?:-(?:[a-z]{2}|[0-9]{3}))?' +
    '(?:-(?:[a-z0-9]{5,8}|[0-9][a-z0-9]{3}))*(?:-[0-9a-wyz](?:-[a-z0-9]{2,8})+)*(?:-x(?:-[a-z0-9]{1,8})+)?' +
    '|x(?:-[a-z0-9]{1,8})+)$',
);
const NEEDS_LANGUAGE = /^http:\/\/www\.w3\.org\/1999\/02\/22-rdf-syntax-ns#(?:l|dirL)angString$/;

/**
 * Makes a literal that every output syntax can write and that the SPARQL store gives back unchanged, so that all
 * channels agree. It gives nothing for a malformed language tag or datatype.
 */
export function makeLiteral(text: string, options?: { language?: string; datatype?: string }): Literal | undefined {
  const clean = SUSPECT.test(text) ? text.toWellFormed().replace(NOT_IN_XML, '') : text;
  if (options?.language) {
    const language = options.language.toLowerCase();
    return LANGUAGE_TAG.test(language) ? { text: clean, language } : undefined;
  }
  const datatype = options?.datatype;
  if (!datatype || datatype === XSD_STRING) return { text: clean };
  const type = REWRITTEN.get(datatype);
  if (type === undefined) {
    return isIri(datatype) && !NEEDS_LANGUAGE.test(datatype) ? { text: clean, datatype } : undefined;
  }
  const canonical = type.canonical(clean);
  return canonical === undefined ? { text: clean, datatype } : { text: canonical, datatype: type.datatype };
}

const XSD_STRING = `${XSD}string`;

/** Gives a value as the SPARQL store rewrites it, or nothing for invalid text, which the store leaves alone. */
type Canonical = (text: string) => string | undefined;

const REWRITTEN = new Map<string, { datatype: string; canonical: Canonical }>();

function rewrite(canonical: Canonical, name: string, subtypes: string[] = []): void {
  for (const each of [name, ...subtypes]) REWRITTEN.set(XSD + each, { datatype: XSD + name, canonical });
}

rewrite((text) => (/^[+-]?[0-9]+$/.test(text) ? decimal(text) : undefined), 'integer', [
  ...['byte', 'short', 'int', 'long', 'unsignedByte', 'unsignedShort', 'unsignedInt', 'unsignedLong'],
  ...['positiveInteger', 'negativeInteger', 'nonPositiveInteger', 'nonNegativeInteger'],
]);
rewrite(decimal, 'decimal');
rewrite((text) => floating(text, (value) => value), 'double');
rewrite((text) => floating(text, shortestFloat), 'float');
rewrite((text) => (text === '1' ? 'true' : text === '0' ? 'false' : undefined), 'boolean');
rewrite(dateTime, 'dateTime', ['dateTimeStamp']);
rewrite((text) => moment(text).replace(/^24:00:00(?![.0-9])/, '00:00:00'), 'time');
for (const name of ['date', 'gYear', 'gYearMonth', 'gMonth', 'gMonthDay', 'gDay']) rewrite(moment, name);
for (const name of ['duration', 'dayTimeDuration']) rewrite((text) => duration(text, 'PT0S'), name);
rewrite((text) => duration(text, 'P0M'), 'yearMonthDuration');

function decimal(text: string): string | undefined {
  const parts = /^([+-]?)(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?$/.exec(text);
  if (parts === null) return undefined;
  const fraction = withoutFinalZeros(parts[3] ?? '');
  const digits = (parts[2]?.replace(/^0+/, '') || '0') + (fraction && `.${fraction}`);
  return parts[1] === '-' && digits !== '0' ? `-${digits}` : digits;
}

function withoutFinalZeros(digits: string): string {
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  return digits.slice(0, end);
}

function floating(text: string, round: (value: number) => number): string | undefined {
  if (/^[+-]?nan$/i.test(text)) return 'NaN';
  const sign = text.startsWith('-') ? '-' : '';
  if (/^[+-]?inf(?:inity)?$/i.test(text)) return `${sign}INF`;
  if (!/^[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]+)?$/i.test(text)) return undefined;
  const value = round(Math.abs(Number(text)));
  if (value === Number.POSITIVE_INFINITY) return `${sign}INF`;
  const [mantissa = '', exponent] = value.toExponential().split('e');
  const digits = mantissa.replace('.', '');
  const point = Number(exponent) + 1;
  if (point <= 0) return `${sign}0.${'0'.repeat(-point)}${digits}`;
  if (point >= digits.length) return sign + digits.padEnd(point, '0');
  return `${sign}${digits.slice(0, point)}.${digits.slice(point)}`;
}

function shortestFloat(value: number): number {
  const single = Math.fround(value);
  for (let precision = 1; ; precision++) {
    const short = Number(single.toPrecision(precision));
    if (Math.fround(short) === single) return short;
  }
}

function moment(text: string): string {
  if (text.length === 4) return text;
  return text
    .replace(/[+-]00:00$/, 'Z')
    .replace(/^-0000(?![0-9])/, '0000')
    .replace(/(?<=:[0-9]{2})\.([0-9]+)/, (_, digits: string) => `.${withoutFinalZeros(digits)}`.replace(/\.$/, ''));
}

function dateTime(text: string): string | undefined {
  if (!/^-?[0-9]{4,}-[0-9]{2}-[0-9]{2}T/.test(text)) return undefined;
  const plain = moment(text);
  const midnight = /^(-?[0-9]{4,15})-([0-9]{2})-([0-9]{2})T24:00:00(Z|[+-].*)?$/.exec(plain);
  if (midnight === null) return plain;
  // The calendar repeats every 400 years, which brings any year within the range of Date.
  const [year, month, day] = [Number(midnight[1]), Number(midnight[2]), Number(midnight[3])];
  const standIn = 2000 + (year % 400);
  if (new Date(Date.UTC(standIn, month - 1, day)).getUTCMonth() !== month - 1) return plain;
  const next = new Date(Date.UTC(standIn, month - 1, day + 1));
  const nextYear = year + next.getUTCFullYear() - standIn;
  const digits = String(Math.abs(nextYear)).padStart(4, '0');
  return `${nextYear < 0 ? '-' : ''}${digits}${next.toISOString().slice(4, 19)}${midnight[4] ?? ''}`;
}

const DURATION = /^(-?)P(?=.)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d*)(?:\.(\d*))?S)?)?$/;

function duration(text: string, zero: string): string | undefined {
  const parts = text.length > 200 ? null : DURATION.exec(text);
  if (parts === null) return undefined;
  const part = (index: number): bigint => BigInt(parts[index] || 0);
  const unit = (count: bigint, letter: string): string => (count === 0n ? '' : `${count}${letter}`);
  const months = part(2) * 12n + part(3);
  const seconds = ((part(4) * 24n + part(5)) * 60n + part(6)) * 60n + part(7);
  const fraction = withoutFinalZeros(parts[8] ?? '');
  const date = unit(months / 12n, 'Y') + unit(months % 12n, 'M') + unit(seconds / 86_400n, 'D');
  const time =
    unit((seconds / 3600n) % 24n, 'H') +
    unit((seconds / 60n) % 60n, 'M') +
    (fraction ? `${seconds % 60n}.${fraction}S` : unit(seconds % 60n, 'S'));
  return date || time ? `${parts[1]}P${date}${time && `T${time}`}` : zero;
}
