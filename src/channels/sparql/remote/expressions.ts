// Writes expressions for the store. What is written is standard and means what the original does, but it sees through
// our names for blank nodes and datatypes.
import type {
  Expression,
  ExpressionAggregate,
  ExpressionOperation,
  PatternGroup,
  Wildcard,
} from '@traqula/rules-sparql-1-1';
import { type Literal, XSD } from '../../../rdf/terms.ts';
import { QueryError, TOO_DEEP } from '../query.ts';
import { BLANK_PREFIX, sparqlTerm } from '../terms.ts';
import { type Names, notStandard, xsd } from './names.ts';
import { needsSubstitute, quoted, SUBSTITUTE, storedTerm } from './terms.ts';
import { isDated, isFarYear, isYear, ranked, SHIFT, unranked, yearIn } from './years.ts';

/** Some arguments are written several times, so the text of a nested expression can grow exponentially. */
const MAX_LENGTH = 2 ** 21;
const CASTS = 'boolean integer decimal float double string date dateTime'.split(' ').map((name) => XSD + name);
const INFIX = ['||', '&&', '=', '!=', '+', '-', '*', '/'];
export const ORDERINGS = ['<', '>', '<=', '>='];
export const NUMBERS = 'integer decimal float double'.split(' ').map((name) => XSD + name);
/** This raises an error, which leaves a variable unbound and fails a filter. */
export const NO_VALUE = 'COALESCE()';

/** An argument of an operator or function, as it is written for the store. */
export interface Operand {
  expression: Expression;
  text: string;
  literal?: Literal;
}

const isOurBlank = (term: string): string => `STRSTARTS(STR(${term}), "${BLANK_PREFIX}")`;
const isNamed = (term: string): string => `(isIRI(${term}) && !${isOurBlank(term)})`;

const REWRITTEN: Record<string, (...args: string[]) => string> = {
  '!': (value) => `(!${value})`,
  uminus: (value) => `(- ${value})`,
  uplus: (value) => value,
  in: (value, ...list) => (list.length > 0 ? `(${value} IN (${list.join(', ')}))` : 'false'),
  notin: (value, ...list) => (list.length > 0 ? `(${value} NOT IN (${list.join(', ')}))` : 'true'),
  isblank: (term) => `(isBlank(${term}) || (isIRI(${term}) && ${isOurBlank(term)}))`,
  isiri: isNamed,
  isuri: isNamed,
  datatype(term) {
    const type = `STR(DATATYPE(${term}))`;
    return `IF(STRSTARTS(${type}, "${SUBSTITUTE}"), IRI(STRAFTER(${type}, "${SUBSTITUTE}")), DATATYPE(${term}))`;
  },
  year: (term) => `IF(${isDated(term)}, ${yearIn(term)}, ${NO_VALUE})`,
};

/** A dialect overrides the methods that are not private. */
export class ExpressionWriter {
  /** Whether the store needs to know the base of relative IRIs. */
  makesIris = false;
  protected readonly names: Names;
  readonly #objects: Set<string>;
  readonly #group: (group: PatternGroup) => string;

  constructor(names: Names, objects: string[], group: (group: PatternGroup) => string) {
    this.names = names;
    this.#objects = new Set(objects);
    this.#group = group;
  }

  /** Whether it is a variable for the object of some triple, and so may be of any kind. */
  isObject(part: Expression | Wildcard): boolean {
    return part.type === 'term' && part.subType === 'variable' && this.#objects.has(part.value);
  }

  /** Writes a value that is bound to a variable. */
  value(expression: Expression): string {
    return this.write(expression);
  }

  write(expression: Expression): string {
    switch (expression.subType) {
      case 'variable':
        return this.names.written(expression);
      case 'namedNode':
        return `<${this.names.iri(expression)}>`;
      case 'literal':
        return constant(this.names.literal(expression));
      case 'patternOperation':
        return `(${expression.operator === 'exists' ? '' : 'NOT '}EXISTS ${this.#group(expression.args)})`;
      case 'aggregate':
        return bounded(this.aggregate(expression));
      case 'functionCall': {
        const iri = this.names.iri(expression.function);
        if (!CASTS.includes(iri)) throw notStandard(iri);
        return `<${iri}>(${expression.args.map((argument) => this.write(argument)).join(', ')})`;
      }
      case 'operation':
        return bounded(this.operation(expression.operator, this.operands(expression)));
    }
  }

  /** Gives the keys that sort by `key`, which stands for `object`. The first key puts far years in their place. */
  sortKeys(key: Expression, _object: Expression): string[] {
    const term = this.write(key);
    return [`IF(isLiteral(${term}), IF(${isFarYear(term)}, ${yearIn(term)}, 1), ${NO_VALUE})`, term];
  }

  protected operands({ args }: ExpressionOperation): Operand[] {
    return args.map((expression) => ({
      expression,
      text: this.write(expression),
      literal: expression.subType === 'literal' ? this.names.literal(expression) : undefined,
    }));
  }

  protected operation(operator: string, operands: Operand[]): string {
    if (ORDERINGS.includes(operator)) return this.#comparison(operator, operands);
    const texts = operands.map(({ text }) => text);
    if (INFIX.includes(operator)) return `(${texts.join(` ${operator} `)})`;
    const rewritten = Object.hasOwn(REWRITTEN, operator) ? REWRITTEN[operator] : undefined;
    if (rewritten) return rewritten(...texts);
    this.makesIris ||= operator === 'iri' || operator === 'uri';
    return `${operator.toUpperCase()}(${texts.join(', ')})`;
  }

  /** Writes a comparison with `<`, `>`, `<=` or `>=`. */
  #comparison(operator: string, sides: Operand[]): string {
    const ifYears = (otherwise: string): string => {
      const years = sides.map(({ text, literal }) => (literal ? Number.parseInt(literal.text, 10) : yearIn(text)));
      const tests = sides.flatMap(({ text, literal }) => (literal ? [] : isYear(text)));
      return `IF(${tests.join(' && ') || 'true'}, ${years.join(` ${operator} `)}, ${otherwise})`;
    };
    if (sides.every(({ expression }) => this.isObject(expression))) return ifYears(this.ordering(operator, sides));
    const literals = sides.flatMap(({ literal }) => literal ?? []);
    const isOfYears = literals.every(({ datatype, text }) => datatype === `${XSD}gYear` && /^-?\d{4,15}$/.test(text));
    if (literals.length > 0 && isOfYears) return ifYears(NO_VALUE);
    if (literals.some((one) => needsSubstitute(one) && !NUMBERS.includes(one.datatype ?? ''))) {
      throw new QueryError(
        'invalid',
        'The store cannot order such a value. Compare numbers, as YEAR() gives of a year.',
      );
    }
    return this.ordering(operator, sides);
  }

  /** Writes a comparison of values that are not years. */
  protected ordering(operator: string, sides: Operand[]): string {
    return `(${sides.map(({ text }) => text).join(` ${operator} `)})`;
  }

  protected aggregate(aggregate: ExpressionAggregate): string {
    const { aggregation, expression } = aggregate;
    const given = expression[0].type === 'wildcard' ? '*' : this.write(expression[0]);
    const isExtreme = (aggregation === 'min' || aggregation === 'max') && this.isObject(expression[0]);
    return isExtreme ? extreme(aggregation, given) : callOf(aggregate, given);
  }
}

/** Writes an aggregate with another argument. */
export function callOf(
  aggregate: ExpressionAggregate,
  argument: string,
  separator: string = separatorOf(aggregate),
): string {
  const { aggregation, distinct } = aggregate;
  const option = aggregation === 'group_concat' ? `; SEPARATOR=${quoted(separator)}` : '';
  return `${aggregation.toUpperCase()}(${distinct ? 'DISTINCT ' : ''}${argument}${option})`;
}

export function separatorOf(aggregate: ExpressionAggregate): string {
  return 'separator' in aggregate ? aggregate.separator : ' ';
}

export function bounded(text: string): string {
  if (text.length > MAX_LENGTH) throw new QueryError('limit', TOO_DEEP);
  return text;
}

export function constant(literal: Literal): string {
  const { text, datatype = '' } = literal;
  // A query calculates with a number of many digits, so such a number keeps its own datatype.
  if (needsSubstitute(literal))
    return NUMBERS.includes(datatype) && /^-?[\d.]+$/.test(text) ? sparqlTerm(literal) : storedTerm(literal);
  return datatype === `${XSD}integer` || datatype === `${XSD}boolean` ? text : storedTerm(literal);
}

/**
 * Writes the MIN or the MAX of a variable that may be a far year. An error in one row would spoil an aggregate, so a
 * row that it should pass over gives a value that cannot win.
 */
function extreme(aggregation: 'min' | 'max', variable: string): string {
  const [name, side, noRank, noYear] = aggregation === 'min' ? ['MIN', '<', '~', '9999'] : ['MAX', '>=', '', '0001'];
  const isFar = `isLiteral(${variable}) && ${isFarYear(variable)}`;
  const far = `${name}(IF(${isFar}, ${ranked(variable)}, "${noRank}"))`;
  const ordinary = `${name}(IF(${isFar}, "${noYear}"^^${xsd('gYear')}, ${variable}))`;
  const farWins = `${far} ${side} STR(${SHIFT} + 1) || MIN(IF(${isFar}, 1, 0)) = 1`;
  return `IF(${farWins}, ${unranked(far)}, ${ordinary})`;
}
