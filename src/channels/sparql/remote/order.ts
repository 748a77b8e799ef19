// Writes comparisons and sort keys for the store. A store cannot order a year that has a stand-in datatype (see
// terms.ts), such as one before the year 1. Virtuoso also orders values of different kinds, where the standard gives an
// error.
import { type Literal, XSD } from '../../../rdf/terms.ts';
import { QueryError } from '../query.ts';
import { xsd } from './names.ts';
import { needsStandIn, STAND_IN } from './terms.ts';

/** This raises an error, which leaves a variable unbound and fails a filter. Most other errors end Virtuoso's query. */
export const NO_VALUE = 'COALESCE()';
export const NUMBERS = 'integer decimal float double'.split(' ').map((name) => XSD + name);
const FAR_YEAR = `<${STAND_IN}${XSD}gYear>`;
/** Adding this to any year gives a positive number of a fixed length, so that years can be sorted as text. */
const SHIFT = '5000000000000';

/** One side of a comparison, as it is written for the store. */
export interface Operand {
  text: string;
  /** Whether it is a variable for the object of a triple, and so may be of any kind. */
  isObject: boolean;
  literal?: Literal;
}

export const yearIn = (term: string): string => `${xsd('integer')}(REPLACE(STR(${term}), "^(-?[0-9]+).*$", "$1"))`;
/** Virtuoso fails on the LANG of plain text that an aggregate gave, so that is asked last. */
export const isText = (term: string): string =>
  `isLiteral(${term}) && IF(DATATYPE(${term}) = ${xsd('string')}, true, LANG(${term}) != "")`;
const isYear = (term: string): string => `DATATYPE(${term}) IN (${xsd('gYear')}, ${FAR_YEAR})`;
const isFarYear = (term: string): string => `DATATYPE(${term}) = ${FAR_YEAR} && REGEX(STR(${term}), "^-?[0-9]{4}")`;

/** Writes a comparison with `<`, `>`, `<=` or `>=`. */
export function comparison(operator: string, left: Operand, right: Operand): string {
  const sides = [left, right];
  const plain = `(${left.text} ${operator} ${right.text})`;
  const ifYears = (otherwise: string): string => {
    const years = sides.map(({ text, literal }) => (literal ? Number.parseInt(literal.text, 10) : yearIn(text)));
    const tests = sides.flatMap(({ text, literal }) => (literal ? [] : isYear(text)));
    return `IF(${tests.join(' && ') || 'true'}, ${years.join(` ${operator} `)}, ${otherwise})`;
  };
  const literals = sides.flatMap(({ literal }) => literal ?? []);
  const [literal] = literals;
  if (!literal) return left.isObject && right.isObject ? ifYears(plain) : plain;
  if (literals.every(({ datatype, text }) => datatype === `${XSD}gYear` && /^-?\d{4,15}$/.test(text)))
    return ifYears(NO_VALUE);
  if (literals.some((one) => needsStandIn(one) && !NUMBERS.includes(one.datatype ?? ''))) {
    throw new QueryError('invalid', 'The store cannot order such a value. Compare numbers, as YEAR() gives of a year.');
  }
  const variable = sides.find(({ isObject }) => isObject);
  if (!variable) return plain;
  // Without STR, Virtuoso sorts any text after a constant that has non-ASCII characters.
  const texts = sides.map((side) => (side === variable && !literal.datatype ? `STR(${side.text})` : side.text));
  return `IF(${isLike(variable.text, literal)}, ${texts.join(` ${operator} `)}, ${NO_VALUE})`;
}

function isLike(term: string, { datatype, language = '' }: Literal): string {
  if (!datatype) return `${isText(term)} && LANG(${term}) = "${language}"`;
  return NUMBERS.includes(datatype) ? `isNumeric(${term})` : `DATATYPE(${term}) = <${datatype}>`;
}

/** Gives the keys that sort a value correctly. Virtuoso compares only the beginning of a long text, except in STR(). */
export function sortKeys(term: string): string[] {
  // This key is text, because Virtuoso takes a key that reduces to a number for the position of a column.
  const era = `IF(${isFarYear(term)}, STR(${yearIn(term)} + ${SHIFT}), STR(${SHIFT} + 1))`;
  return [
    `IF(STRLEN(STR(${term})) > 0 && isLiteral(${term}), ${era}, "0")`,
    `IF(${isText(term)}, STR(${term}), "")`,
    term,
  ];
}

/** Writes the MIN or the MAX of a variable. `named` gives what to write for an aggregate. */
export function extreme(aggregate: 'MIN' | 'MAX', variable: string, named: (call: string) => string): string {
  const far = (side: '<' | '>'): string => {
    const ranked = `CONCAT(STR(${yearIn(variable)} + ${SHIFT}), STR(${variable}))`;
    const isOnSide = `IF(${isFarYear(variable)}, ${yearIn(variable)} ${side} 1, false)`;
    const found = named(`${aggregate}(IF(${isOnSide}, ${ranked}, ${NO_VALUE}))`);
    return `IF(STRLEN(${found}) > 0, STRDT(SUBSTR(${found}, ${SHIFT.length + 1}), ${FAR_YEAR}), ${NO_VALUE})`;
  };
  const inOrder = [far('<'), named(`${aggregate}(IF(${isFarYear(variable)}, ${NO_VALUE}, ${variable}))`), far('>')];
  return `COALESCE(${(aggregate === 'MIN' ? inOrder : inOrder.reverse()).join(', ')})`;
}
