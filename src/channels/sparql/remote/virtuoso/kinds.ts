// Virtuoso converts a value of the wrong kind, or ends the query, where the standard gives an error in one row. These
// expressions test the kind first.
import type { Expression } from '@traqula/rules-sparql-1-1';
import type { Literal } from '../../../../rdf/terms.ts';
import { NO_VALUE, NUMBERS } from '../expressions.ts';
import { xsd } from '../names.ts';

export const ROUNDINGS = ['floor', 'ceil', 'round'];
/** The operators and functions that take numbers. */
export const ON_NUMBERS = ['+', '-', '*', '/', 'uminus', 'uplus', 'abs', ...ROUNDINGS];
const GIVE_NUMBERS = [...ON_NUMBERS, ...'strlen rand year month day hours minutes seconds count sum avg'.split(' ')];

export const hasValue = (term: string): string => `isLiteral(${term}) || isIRI(${term})`;
export const isPlain = (term: string): string => `DATATYPE(${term}) = ${xsd('string')}`;
export const isBoolean = (term: string): string => `DATATYPE(${term}) = ${xsd('boolean')}`;
/** Writes a test for text. LANG comes last, because Virtuoso fails on the LANG of plain text from an aggregate. */
export const isText = (term: string): string => `isLiteral(${term}) && IF(${isPlain(term)}, true, LANG(${term}) != "")`;

export function isLike(term: string, { datatype, language = '' }: Literal): string {
  if (!datatype) return `${isText(term)} && LANG(${term}) = "${language}"`;
  return NUMBERS.includes(datatype) ? `isNumeric(${term})` : `DATATYPE(${term}) = <${datatype}>`;
}

/** Writes a choice between numbers. Unlike IF, it is safe beside an aggregate, but it computes both. */
export function either(test: string, then: string, otherwise: string): string {
  return `bif:either(${test}, ${then}, ${otherwise})`;
}

/** Writes an expression's value if it is a number, and else an error. */
export function asNumber(expression: Expression, text: string): string {
  const name =
    expression.subType === 'operation'
      ? expression.operator
      : expression.subType === 'aggregate'
        ? expression.aggregation
        : '';
  const isCast = expression.subType === 'functionCall' && NUMBERS.some((type) => text.startsWith(`<${type}>(`));
  if (GIVE_NUMBERS.includes(name) || isCast || /^-?\d+$/.test(text)) return text;
  // To Virtuoso a boolean is numeric too.
  return either(`isNumeric(${text}) && !(${isBoolean(text)})`, text, NO_VALUE);
}
