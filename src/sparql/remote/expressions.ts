// Writes expressions for the store. What is written is standard and means what the original does, but it sees through
// our names for blank nodes and datatypes, and avoids what Virtuoso gets wrong.
import type { Expression, ExpressionAggregate, ExpressionOperation, PatternGroup } from '@traqula/rules-sparql-1-1';
import { expandName } from '../../rdf/prefixes.ts';
import { type Literal, XSD } from '../../rdf/terms.ts';
import { QueryError, TOO_DEEP } from '../query.ts';
import { BLANK_PREFIX, sparqlTerm } from '../terms.ts';
import { type Names, notStandard, xsd } from './names.ts';
import { needsStandIn, quoted, STAND_IN, storedTerm } from './terms.ts';

/** Some arguments are written several times, which nesting multiplies. */
const MAX_LENGTH = 2 ** 21;
const CASTS = 'boolean integer decimal float double string date dateTime'.split(' ').map((name) => XSD + name);
const NUMBERS = 'integer decimal float double'.split(' ').map((name) => XSD + name);
const DATED = 'gYear gYearMonth date dateTime'.split(' ').flatMap((name) => [xsd(name), `<${STAND_IN}${XSD}${name}>`]);
const ORDERINGS = ['<', '>', '<=', '>='];
const INFIX = ['||', '&&', '=', '!=', ...ORDERINGS, '+', '-', '*'];
const ON_TEXT = 'strlen substr ucase lcase strstarts strends contains strbefore strafter regex replace'.split(' ');
const TESTS = [
  ...['||', '&&', '!', '=', '!=', ...ORDERINGS, 'in', 'notin', 'bound', 'sameterm', 'langmatches', 'regex'],
  ...['isiri', 'isuri', 'isblank', 'isliteral', 'isnumeric', 'strstarts', 'strends', 'contains'],
];
/** An error, which leaves a variable unbound and fails a filter. Virtuoso ends the whole query on most others. */
const NO_VALUE = 'COALESCE()';

const isOurBlank = (term: string): string => `STRSTARTS(STR(${term}), "${BLANK_PREFIX}")`;
const isNamed = (term: string): string => `(isIRI(${term}) && !${isOurBlank(term)})`;

const REWRITTEN: Record<string, (...args: string[]) => string> = {
  '!': (value) => `(!${value})`,
  uminus: (value) => `(- ${value})`,
  uplus: (value) => value,
  // Virtuoso would drop the fraction of two integers.
  '/': (dividend, divisor) => `((${dividend} * 1.0) / ${divisor})`,
  in: (value, ...list) => (list.length > 0 ? `(${value} IN (${list.join(', ')}))` : 'false'),
  notin: (value, ...list) => (list.length > 0 ? `(${value} NOT IN (${list.join(', ')}))` : 'true'),
  isblank: (term) => `(isBlank(${term}) || (isIRI(${term}) && ${isOurBlank(term)}))`,
  isiri: isNamed,
  isuri: isNamed,
  datatype(term) {
    const type = `STR(DATATYPE(${term}))`;
    const own = `IF(STRSTARTS(${type}, "${STAND_IN}"), IRI(STRAFTER(${type}, "${STAND_IN}")), DATATYPE(${term}))`;
    return `IF(isLiteral(${term}), IF(LANG(${term}) != "", <${expandName('rdf:langString')}>, ${own}), ${NO_VALUE})`;
  },
  year(term) {
    const read = `${xsd('integer')}(REPLACE(STR(${term}), "^(-?[0-9]+).*$", "$1"))`;
    const isDated = `DATATYPE(${term}) IN (${DATED.join(', ')}) && REGEX(STR(${term}), "^-?[0-9]{4}")`;
    return `IF(DATATYPE(${term}) = ${xsd('gYear')}, YEAR(${term}), IF(${isDated}, ${read}, ${NO_VALUE}))`;
  },
};

export class ExpressionWriter {
  /** Whether the store needs to know the base of relative IRIs. */
  makesIris = false;
  readonly #names: Names;
  readonly #group: (group: PatternGroup) => string;

  constructor(names: Names, group: (group: PatternGroup) => string) {
    this.#names = names;
    this.#group = group;
  }

  /** For a value that a variable gets. Virtuoso would make an integer of a test's outcome. */
  value(expression: Expression): string {
    const isTest =
      expression.subType === 'patternOperation' ||
      (expression.subType === 'operation' && TESTS.includes(expression.operator)) ||
      (expression.subType === 'literal' && this.#names.literal(expression).datatype === `${XSD}boolean`);
    return isTest ? `${xsd('boolean')}(${this.write(expression)})` : this.write(expression);
  }

  write(expression: Expression): string {
    switch (expression.subType) {
      case 'variable':
        return this.#names.written(expression);
      case 'namedNode':
        return `<${this.#names.iri(expression)}>`;
      case 'literal':
        return constant(this.#names.literal(expression));
      case 'patternOperation':
        return `(${expression.operator === 'exists' ? '' : 'NOT '}EXISTS ${this.#group(expression.args)})`;
      case 'aggregate':
        return this.#aggregate(expression);
      case 'functionCall': {
        const iri = this.#names.iri(expression.function);
        if (!CASTS.includes(iri)) throw notStandard(iri);
        return `<${iri}>(${expression.args.map((argument) => this.write(argument)).join(', ')})`;
      }
      case 'operation': {
        const text = this.#operation(expression);
        if (text.length > MAX_LENGTH) throw new QueryError('limit', TOO_DEEP);
        return text;
      }
    }
  }

  #operation({ operator, args }: ExpressionOperation): string {
    const texts = args.map((argument) => this.write(argument));
    if (
      ORDERINGS.includes(operator) &&
      args.some(({ subType }, i) => subType === 'literal' && texts[i]?.includes(`^^<${STAND_IN}`))
    ) {
      throw new QueryError(
        'invalid',
        'The store cannot order such a value. Compare numbers, as YEAR() gives of a year.',
      );
    }
    if (INFIX.includes(operator)) return `(${texts.join(` ${operator} `)})`;
    const rewritten = Object.hasOwn(REWRITTEN, operator) ? REWRITTEN[operator] : undefined;
    if (rewritten) return rewritten(...texts);
    this.makesIris ||= operator === 'iri' || operator === 'uri';
    if (ON_TEXT.includes(operator) && args[0]?.subType === 'variable') {
      const [text] = texts;
      const isText = `isLiteral(${text}) && (LANG(${text}) != "" || DATATYPE(${text}) = ${xsd('string')})`;
      texts[0] = `IF(${isText}, ${text}, ${NO_VALUE})`;
    }
    return `${operator.toUpperCase()}(${texts.join(', ')})`;
  }

  #aggregate(aggregate: ExpressionAggregate): string {
    const { aggregation, distinct, expression } = aggregate;
    const given = expression[0].type === 'wildcard' ? '*' : this.write(expression[0]);
    const argument = aggregation === 'avg' ? `(${given} * 1.0)` : given;
    const separator =
      aggregation === 'group_concat'
        ? `; SEPARATOR=${quoted('separator' in aggregate ? aggregate.separator : ' ')}`
        : '';
    return `${aggregation.toUpperCase()}(${distinct ? 'DISTINCT ' : ''}${argument}${separator})`;
  }
}

function constant(literal: Literal): string {
  const { text, datatype = '' } = literal;
  // A number with many digits is here to be calculated with, and not to be matched.
  if (needsStandIn(literal))
    return NUMBERS.includes(datatype) && /^-?[\d.]+$/.test(text) ? sparqlTerm(literal) : storedTerm(literal);
  return datatype === `${XSD}integer` || datatype === `${XSD}boolean` ? text : storedTerm(literal);
}
