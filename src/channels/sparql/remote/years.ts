// Expressions about years. A store cannot order a far year, which is one with a substitute datatype (see terms.ts), such
// as a year before 1. Nor does the standard give YEAR or an order to any gYear. So years are read from their text.
import { XSD } from '../../../rdf/terms.ts';
import { xsd } from './names.ts';
import { SUBSTITUTE } from './terms.ts';

export const FAR_YEAR = `<${SUBSTITUTE}${XSD}gYear>`;
/** Adding this to any year gives a positive number of a fixed length, so that years can be sorted as text. */
export const SHIFT = '5000000000000';
const DATED = 'gYear gYearMonth date dateTime'
  .split(' ')
  .flatMap((name) => [xsd(name), `<${SUBSTITUTE}${XSD}${name}>`]);

const startsWithYear = (term: string): string => `REGEX(STR(${term}), "^-?[0-9]{4}")`;

export const isDated = (term: string): string =>
  `DATATYPE(${term}) IN (${DATED.join(', ')}) && ${startsWithYear(term)}`;
export const isYear = (term: string): string => `DATATYPE(${term}) IN (${xsd('gYear')}, ${FAR_YEAR})`;
export const isFarYear = (term: string): string => `DATATYPE(${term}) = ${FAR_YEAR} && ${startsWithYear(term)}`;
export const yearIn = (term: string): string => `${xsd('integer')}(REPLACE(STR(${term}), "^(-?[0-9]+).*$", "$1"))`;

/** Writes a text that sorts as a far year does, and that `unranked` turns back into the year. */
export const ranked = (term: string): string => `CONCAT(STR(${yearIn(term)} + ${SHIFT}), STR(${term}))`;
export const unranked = (text: string): string => `STRDT(SUBSTR(${text}, ${SHIFT.length + 1}), ${FAR_YEAR})`;
