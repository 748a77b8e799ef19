// Virtuoso computes a decimal to 20 places and shows 15, and it shows six digits of a floating-point number. The
// embedded engine cuts a quotient off after 18 places, and shows every digit.
import { XSD } from '../../../../rdf/terms.ts';
import type { Binding } from '../../rows.ts';
import { xsd } from '../names.ts';
import { either } from './kinds.ts';

const SCALE = `1${'0'.repeat(18)}`;

/** Writes a division to all the places that Virtuoso has. Without the factor it would drop the fraction of integers. */
export function roughQuotient(dividend: string, divisor: string): string {
  return `((${dividend} * 1.0) / ${divisor})`;
}

/** Writes a division that has the embedded engine's type and places. */
export function quotient(dividend: string, divisor: string): string {
  const rough = roughQuotient(dividend, divisor);
  const cut = `(bif:sign(${rough}) * FLOOR(ABS(${rough}) * ${SCALE}) / ${SCALE})`;
  const isFloating = [dividend, divisor].map((side) => `DATATYPE(${side}) IN (${xsd('double')}, ${xsd('float')})`);
  return either(isFloating.join(' || '), `${xsd('double')}(${dividend}) / ${xsd('double')}(${divisor})`, cut);
}

/** Writes STR() of what may be a quotient, from its whole part and its places. */
export function textOf(value: string): string {
  const whole = `FLOOR(ABS(${value}))`;
  // The 1 keeps the zeros with which the places begin.
  const places = `SUBSTR(STR((1 + ABS(${value}) - ${whole}) * ${SCALE}), 2, 18)`;
  const text = `CONCAT(IF(${value} < 0, "-", ""), STR(${whole}), REPLACE(CONCAT(".", ${places}), "[.]?0+$", ""))`;
  return `IF(DATATYPE(${value}) = ${xsd('decimal')}, ${text}, STR(${value}))`;
}

/** Whether Virtuoso may have shown too few digits. Only a quotient gives a decimal more than it shows. */
export function mayBeRounded(cell: Binding | undefined, hasQuotients: boolean): boolean {
  const datatype = cell?.datatype;
  return datatype === `${XSD}double` || datatype === `${XSD}float` || (hasQuotients && datatype === `${XSD}decimal`);
}

/** Writes the text of a number in full. A decimal is multiplied by 1000, which brings three more places into view. */
export function digitsOf(variable: string): string {
  const floating = `IF(isNumeric(${variable}), bif:sprintf("%.17g", ${xsd('double')}(${variable})), "")`;
  return `IF(DATATYPE(${variable}) = ${xsd('decimal')}, STR(${variable} * 1000), ${floating})`;
}

/** Gives a number with the text that `digitsOf` gave. */
export function withDigits(cell: Binding, digits: string): Binding {
  if (cell.datatype !== `${XSD}decimal`) return { ...cell, value: digits };
  const [, sign, whole = '', fraction = ''] = /^(-?)(\d*)\.?(\d*)$/.exec(digits) ?? [];
  if (sign === undefined) return cell;
  const padded = whole.padStart(4, '0');
  return { ...cell, value: `${sign}${padded.slice(0, -3)}.${padded.slice(-3)}${fraction}` };
}
