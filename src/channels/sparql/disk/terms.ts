// How the index on disk stores a term: as a type and a text, under an id. Ids follow the order of ORDER BY, and an id's
// highest bits are its term's kind, so that most queries read no text until they write their results.
import { isBlank, type Term, XSD } from '../../../rdf/terms.ts';

/** The type is `_` for a blank node, `<` for an IRI, empty for plain text, `@` and a language, or a datatype. */
export interface Parts {
  type: string;
  text: string;
}

export const KINDS = { blank: 0, iri: 1, literal: 2 };
const KIND_SHIFT = 29;

export function partsOf(term: Term): Parts {
  if (typeof term === 'string') return isBlank(term) ? { type: '_', text: term.slice(2) } : { type: '<', text: term };
  return { type: term.language ? `@${term.language}` : (term.datatype ?? ''), text: term.text };
}

export function termOf(type: string, text: string): Term {
  if (type === '<') return text;
  if (type === '_') return `_:${text}`;
  if (type === '') return { text };
  return type.startsWith('@') ? { text, language: type.slice(1) } : { text, datatype: type };
}

/** Packs a term into one string, which is how a term without an id travels. A type has no spaces. */
export function packTerm(term: Term): string {
  const { type, text } = partsOf(term);
  return `${type} ${text}`;
}

export function unpackTerm(packed: string): Term {
  const space = packed.indexOf(' ');
  return termOf(packed.slice(0, space), packed.slice(space + 1));
}

// The functions below take and give SQL.

export function packedSql({ type, text }: Parts): string {
  return `(${type} || ' ' || ${text})`;
}

export function unpackedSql(packed: string): Parts {
  return { type: `split_part(${packed}, ' ', 1)`, text: `substr(${packed}, strpos(${packed}, ' ') + 1)` };
}

export function kindSql(type: string): string {
  return `CASE ${type} WHEN '_' THEN ${KINDS.blank} WHEN '<' THEN ${KINDS.iri} ELSE ${KINDS.literal} END`;
}

/** The id with a number among the terms of a kind. */
export function idSql(kind: string, number: string): string {
  return `((${kind} << ${KIND_SHIFT}) + ${number})::INTEGER`;
}

/** Says whether an id is of a kind, in a form by which DuckDB can skip row groups. */
export function hasKindSql(id: string, kind: number): string {
  return `${id} BETWEEN ${kind << KIND_SHIFT} AND ${((kind + 1) << KIND_SHIFT) - 1}`;
}

/** A short hash, by which a term's id is found. Several terms may share one. */
export function hashSql({ type, text }: Parts): string {
  return `(hash(${type}, ${text}) >> 32)::UINTEGER`;
}

export function xsdSql(...names: string[]): string {
  return names.map((name) => `'${XSD}${name}'`).join(', ');
}

/**
 * Keys that sort terms as Oxigraph does: blank nodes, IRIs, then literals by their text, except that numbers, times and
 * durations of one kind go by value. Numbers stand together, where the texts "-" and "0" would. NULL sorts last.
 */
export function sortKeysSql({ type, text }: Parts): string[] {
  const isA = (pattern: string, ...names: string[]): string =>
    `${type} IN (${xsdSql(...names)}) AND regexp_matches(${text}, '${pattern}')`;
  const isNumber = isA('^-?([0-9.]+|INF)$', 'integer', 'decimal', 'float', 'double');
  const hasOddYear = isA('^(-|[0-9]{5})', 'gYear', 'gYearMonth', 'date', 'dateTime');
  const isDuration = isA('^-?P', 'duration', 'dayTimeDuration', 'yearMonthDuration');
  const bySign = (negative: string, positive: string): string => `if(${text} LIKE '-%', ${negative}, ${positive})`;
  const figure = (pattern: string): string => `TRY_CAST(regexp_extract(${text}, '${pattern}', 1) AS DOUBLE)`;
  const seconds = Object.entries(SECONDS).map(([pattern, unit]) => `coalesce(${figure(pattern)}, 0) * ${unit}`);
  const instant = `strftime(TRY_CAST(${text} AS TIMESTAMPTZ), '%Y-%m-%dT%H:%M:%S.%f')`;
  // Nearly all terms are text or IRIs, and the first case spares them the others.
  const key = (ordinary: string, cases: string): string =>
    `CASE WHEN ${type} NOT LIKE '${XSD}%' THEN ${ordinary} ${cases} END`;
  return [
    kindSql(type),
    key(
      text,
      `WHEN ${isNumber} THEN ${bySign(`'-'`, `'0'`)} WHEN ${hasOddYear} THEN ${bySign(`'-'`, `':'`)}
       WHEN ${isDuration} THEN ${bySign(`'-P'`, `'P'`)} WHEN ${type} = ${xsdSql('dateTime')} THEN coalesce(${instant}, ${text})
       ELSE ${text}`,
    ),
    key(
      'NULL',
      `WHEN ${isNumber} THEN TRY_CAST(${text} AS DOUBLE) WHEN ${hasOddYear} THEN ${figure('^(-?[0-9]+)')}
       WHEN ${isDuration} THEN ${bySign('-1', '1')} * (${seconds.join(' + ')})`,
    ),
    // A double cannot tell long numbers apart.
    key('NULL', `WHEN ${isNumber} THEN TRY_CAST(${text} AS DECIMAL(38, 18))`),
    `CASE WHEN ${type} = '' THEN NULL WHEN ${type} LIKE '@%' THEN '${LANG_STRING} ' || ${type} ELSE ${type} END`,
    key('NULL', `ELSE ${text}`),
  ];
}

export const LANG_STRING = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#langString';

/** The parts of a duration, and about how many seconds each stands for. */
const SECONDS = {
  '([0-9]+)Y': 31_556_952,
  '^[^T]*?([0-9]+)M': 2_629_746,
  '([0-9]+)D': 86_400,
  '([0-9]+)H': 3600,
  'T.*?([0-9]+)M': 60,
  '([0-9.]+)S': 1,
};
