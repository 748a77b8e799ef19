// Comunica does not know xsd:gYear, the type of all our years. A filter on one fails for each row, and so finds nothing.
import { DataFactory, type Term } from 'n3';
import { XSD } from '../../rdf/terms.ts';

/** Any part of a query, as Comunica parses it. */
export interface Part {
  type?: string;
  patterns?: Part[];
  input?: Part[];
  operator?: string;
  args?: Part[];
  term?: Term;
  expressions?: Part[];
  [key: string]: unknown;
}

const { literal, namedNode } = DataFactory;
const YEAR = namedNode(`${XSD}gYear`);
const YEAR_MONTH = namedNode(`${XSD}gYearMonth`);
const FALSE = literal('false', namedNode(`${XSD}boolean`));
const COMPARISONS = ['<', '<=', '>', '>=', '=', '!='];

const constant = (term: Term): Part => ({ type: 'expression', expressionType: 'term', term });
const call = (operator: string, ...args: Part[]): Part => ({
  type: 'expression',
  expressionType: 'operator',
  operator,
  args,
});
const hasType = (value: Part, type: Term): Part => call('sameterm', call('datatype', value), constant(type));

/** Spells out YEAR, MONTH, comparisons and sorting for years and months, in functions that Comunica has. */
export function withYears(part: Part): Part {
  if (part.type === 'orderby') return { ...part, expressions: part.expressions?.map(sortKey) };
  const { operator = '', args = [] } = part;
  const [left, right] = args;
  if (!left) return part;
  if (operator === 'year') {
    return call('if', call('||', hasType(left, YEAR), hasType(left, YEAR_MONTH)), yearOf(left), part);
  }
  if (operator === 'month') return call('if', hasType(left, YEAR_MONTH), numberIn(left, '^-?\\d+-(\\d\\d).*'), part);
  if (!right || !COMPARISONS.includes(operator) || !args.every(mayBeYear)) return part;
  return call('if', call('&&', isYear(left), isYear(right)), call(operator, yearOf(left), yearOf(right)), part);
}

function sortKey(key: Part): Part {
  if (key.operator === 'desc') return { ...key, args: key.args?.map(sortKey) };
  return call('if', isYear(key), yearOf(key), key);
}

/** DATATYPE fails on an IRI, which must still be compared and sorted. */
function isYear(value: Part): Part {
  return call('coalesce', hasType(value, YEAR), constant(FALSE));
}

function mayBeYear({ term }: Part): boolean {
  return !term || term.termType === 'Variable' || (term.termType === 'Literal' && term.datatype.equals(YEAR));
}

function yearOf(value: Part): Part {
  return numberIn(value, '^(-?\\d+).*');
}

function numberIn(value: Part, pattern: string): Part {
  const digits = call('replace', call('str', value), constant(literal(pattern)), constant(literal('$1')));
  // Comunica cannot cast text with a minus sign straight to an integer.
  return cast('integer', cast('decimal', digits));
}

function cast(type: string, value: Part): Part {
  return { type: 'expression', expressionType: 'named', name: namedNode(XSD + type), args: [value] };
}
