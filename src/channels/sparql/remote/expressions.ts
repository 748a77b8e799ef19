// Writes expressions for the store. What is written is standard and means what the original does, but it sees through
// our names for blank nodes and datatypes, and avoids what Virtuoso gets wrong.
import type {
  Expression,
  ExpressionAggregate,
  ExpressionOperation,
  PatternGroup,
  Wildcard,
} from '@traqula/rules-sparql-1-1';
import { expandName, type Literal, XSD } from '../../../rdf/terms.ts';
import { QueryError, TOO_DEEP } from '../query.ts';
import { BLANK_PREFIX, sparqlTerm } from '../terms.ts';
import { type Names, notStandard, xsd } from './parse.ts';
import { needsSubstitute, quoted, SUBSTITUTE, storedTerm } from './terms.ts';

/** Some arguments are written several times, so the text of a nested expression can grow exponentially. */
const MAX_LENGTH = 2 ** 21;
const CASTS = 'boolean integer decimal float double string date dateTime'.split(' ').map((name) => XSD + name);
const DATED = 'gYear gYearMonth date dateTime'
  .split(' ')
  .flatMap((name) => [xsd(name), `<${SUBSTITUTE}${XSD}${name}>`]);
const ORDERINGS = ['<', '>', '<=', '>='];
const INFIX = ['||', '&&', '=', '!=', '+', '-', '*'];
const ON_TEXT = 'strlen substr ucase lcase strstarts strends contains strbefore strafter regex replace'.split(' ');
const TESTS = [
  ...['||', '&&', '!', '=', '!=', ...ORDERINGS, 'in', 'notin', 'bound', 'sameterm', 'langmatches', 'regex'],
  ...['isiri', 'isuri', 'isblank', 'isliteral', 'isnumeric', 'strstarts', 'strends', 'contains'],
];
/** These operators get a constant just as it is stored, so that the store can look it up in its index. */
const MATCHES = ['=', '!=', 'in', 'notin', 'sameterm'];
const BEYOND_ASCII = /[^\0-\x7f]/;
const WORD = String.raw`\p{L}\p{M}\p{Nd}\p{Pc}`;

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
    const own = `IF(STRSTARTS(${type}, "${SUBSTITUTE}"), IRI(STRAFTER(${type}, "${SUBSTITUTE}")), DATATYPE(${term}))`;
    return `IF(isLiteral(${term}), IF(LANG(${term}) != "", <${expandName('rdf:langString')}>, ${own}), ${NO_VALUE})`;
  },
  year(term) {
    const isDated = `DATATYPE(${term}) IN (${DATED.join(', ')}) && REGEX(STR(${term}), "^-?[0-9]{4}")`;
    return `IF(DATATYPE(${term}) = ${xsd('gYear')}, YEAR(${term}), IF(${isDated}, ${yearIn(term)}, ${NO_VALUE}))`;
  },
};

export class ExpressionWriter {
  /** Whether the store needs to know the base of relative IRIs. */
  makesIris = false;
  /** Maps each aggregate of the current SELECT to the variable that replaces it. If unset, aggregates stay in place. */
  aggregates: Map<string, string> | undefined;
  readonly #names: Names;
  readonly #objects: Set<string>;
  readonly #group: (group: PatternGroup) => string;

  constructor(names: Names, objects: string[], group: (group: PatternGroup) => string) {
    this.#names = names;
    this.#objects = new Set(objects);
    this.#group = group;
  }

  /** Whether it is a variable for the object of some triple. */
  isObject(part: Expression | Wildcard): boolean {
    return part.type === 'term' && part.subType === 'variable' && this.#objects.has(part.value);
  }

  /** Writes a value that is bound to a variable. A test is cast to boolean, which Virtuoso would give as an integer. */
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
        return computable(this.#names.literal(expression));
      case 'patternOperation':
        return `(${expression.operator === 'exists' ? '' : 'NOT '}EXISTS ${this.#group(expression.args)})`;
      case 'aggregate':
        return bounded(this.#aggregate(expression));
      case 'functionCall': {
        const iri = this.#names.iri(expression.function);
        if (!CASTS.includes(iri)) throw notStandard(iri);
        return `<${iri}>(${expression.args.map((argument) => this.write(argument)).join(', ')})`;
      }
      case 'operation':
        return bounded(this.#operation(expression));
    }
  }

  #operation({ operator, args }: ExpressionOperation): string {
    const operands = args.map((argument, place): Operand => {
      if (argument.subType !== 'literal') return { text: this.write(argument), isObject: this.isObject(argument) };
      const literal = this.#names.literal(argument);
      const isPattern = place === 1 && (operator === 'regex' || operator === 'replace');
      const text = isPattern
        ? quoted(forAllScripts(literal.text))
        : (MATCHES.includes(operator) ? constant : computable)(literal);
      return { text, isObject: false, literal };
    });
    if (ORDERINGS.includes(operator)) return comparison(operator, ...(operands as [Operand, Operand]));
    const texts = operands.map(({ text }) => text);
    if (INFIX.includes(operator)) return `(${texts.join(` ${operator} `)})`;
    const rewritten = Object.hasOwn(REWRITTEN, operator) ? REWRITTEN[operator] : undefined;
    if (rewritten) return rewritten(...texts);
    this.makesIris ||= operator === 'iri' || operator === 'uri';
    if (operator === 'concat') return this.#concat(args, texts);
    const call = (): string => `${operator.toUpperCase()}(${texts.join(', ')})`;
    const [first = ''] = texts;
    if (!ON_TEXT.includes(operator) || args[0]?.subType !== 'variable') return call();
    texts[0] = `IF(${isText(first)}, ${first}, ${NO_VALUE})`;
    // Virtuoso would turn an error in REGEX into false, and so its negation into true.
    return operator === 'regex' ? `IF(${isText(first)}, ${call()}, ${NO_VALUE})` : call();
  }

  /** Writes CONCAT so that Virtuoso neither takes an unbound variable for empty text nor garbles text from VALUES. */
  #concat(args: Expression[], texts: string[]): string {
    const needed = args
      .map((argument) =>
        argument.subType === 'operation' && argument.operator === 'str' ? argument.args[0] : argument,
      )
      .flatMap((argument) => (argument?.subType === 'variable' ? `BOUND(${this.write(argument)})` : []));
    const call = `CONCAT(${texts.map((text, place) => (args[place]?.subType === 'variable' ? `SUBSTR(${text}, 1)` : text)).join(', ')})`;
    return needed.length > 0 ? `IF(${needed.join(' && ')}, ${call}, ${NO_VALUE})` : call;
  }

  #aggregate(aggregate: ExpressionAggregate): string {
    const { aggregation, distinct, expression } = aggregate;
    const named = (call: string): string => {
      if (this.aggregates?.has(call) === false) this.aggregates.set(call, this.#names.unused());
      return this.aggregates?.get(call) ?? call;
    };
    const given = expression[0].type === 'wildcard' ? '*' : this.write(expression[0]);
    if (
      (aggregation === 'min' || aggregation === 'max') &&
      'subType' in expression[0] &&
      expression[0].subType === 'variable'
    )
      return extreme(aggregation === 'min' ? 'MIN' : 'MAX', given, named);
    const argument = aggregation === 'avg' ? `(${given} * 1.0)` : given;
    const inside = `${distinct ? 'DISTINCT ' : ''}${argument}`;
    if (aggregation === 'group_concat')
      return joined(inside, 'separator' in aggregate ? aggregate.separator : ' ', named);
    const call = named(`${aggregation.toUpperCase()}(${inside})`);
    // The sum or average of no rows is 0, but Virtuoso would give no value.
    return this.aggregates && (aggregation === 'sum' || aggregation === 'avg') ? `COALESCE(${call}, 0)` : call;
  }
}

export function bounded(text: string): string {
  if (text.length > MAX_LENGTH) throw new QueryError('limit', TOO_DEEP);
  return text;
}

/** Spells out \w and \b in a regular expression, because in Virtuoso they match only ASCII. */
function forAllScripts(pattern: string): string {
  const edge = `(?:(?<=[${WORD}])(?![${WORD}])|(?<![${WORD}])(?=[${WORD}]))`;
  const spelled: Record<string, string> = { '\\w': `[${WORD}]`, '\\W': `[^${WORD}]`, '\\b': edge };
  return pattern.replace(
    /\\.|\[(?:\\.|[^\\\]])*\]?/gs,
    (part) => spelled[part] ?? part.replace(/\\./gs, (escaped) => (escaped === '\\w' ? WORD : escaped)),
  );
}

/** Writes a constant, in SUBSTR if it is not ASCII: Virtuoso encodes those unlike its data, and garbles a mix. */
function computable(literal: Literal): string {
  const isWide = !literal.datatype && !literal.language && BEYOND_ASCII.test(literal.text);
  return isWide ? `SUBSTR(${constant(literal)}, 1)` : constant(literal);
}

/** Writes GROUP_CONCAT. Virtuoso turns a non-ASCII separator into "?", so a character in no record replaces it. */
function joined(argument: string, separator: string, named: (call: string) => string): string {
  if (!BEYOND_ASCII.test(separator)) return named(`GROUP_CONCAT(${argument}; SEPARATOR=${quoted(separator)})`);
  const replacement = computable({ text: separator.replace(/[\\$]/g, '\\$&') });
  const text = named(`GROUP_CONCAT(${argument}; SEPARATOR="\\u001F")`);
  return `REPLACE(${text}, "\\u001F", ${replacement})`;
}

function constant(literal: Literal): string {
  const { text, datatype = '' } = literal;
  // A query calculates with a number of many digits, so such a number keeps its own datatype.
  if (needsSubstitute(literal))
    return NUMBERS.includes(datatype) && /^-?[\d.]+$/.test(text) ? sparqlTerm(literal) : storedTerm(literal);
  return datatype === `${XSD}integer` || datatype === `${XSD}boolean` ? text : storedTerm(literal);
}

// The rest of this file writes comparisons and sort keys. A store cannot order a year that has a substitute datatype
// (see terms.ts), such as one before the year 1. Virtuoso also orders values of different kinds, where the standard
// gives an error.

/** This raises an error, which leaves a variable unbound and fails a filter. Most other errors end Virtuoso's query. */
const NO_VALUE = 'COALESCE()';
const NUMBERS = 'integer decimal float double'.split(' ').map((name) => XSD + name);
const FAR_YEAR = `<${SUBSTITUTE}${XSD}gYear>`;
/** Adding this to any year gives a positive number of a fixed length, so that years can be sorted as text. */
const SHIFT = '5000000000000';

/** One side of a comparison, as it is written for the store. */
interface Operand {
  text: string;
  /** Whether it is a variable for the object of a triple, and so may be of any kind. */
  isObject: boolean;
  literal?: Literal;
}

const yearIn = (term: string): string => `${xsd('integer')}(REPLACE(STR(${term}), "^(-?[0-9]+).*$", "$1"))`;
/** Writes a test for text. LANG comes last, because Virtuoso fails on the LANG of plain text from an aggregate. */
const isText = (term: string): string =>
  `isLiteral(${term}) && IF(DATATYPE(${term}) = ${xsd('string')}, true, LANG(${term}) != "")`;
const isYear = (term: string): string => `DATATYPE(${term}) IN (${xsd('gYear')}, ${FAR_YEAR})`;
const isFarYear = (term: string): string => `DATATYPE(${term}) = ${FAR_YEAR} && REGEX(STR(${term}), "^-?[0-9]{4}")`;

/** Writes a comparison with `<`, `>`, `<=` or `>=`. */
function comparison(operator: string, left: Operand, right: Operand): string {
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
  if (literals.some((one) => needsSubstitute(one) && !NUMBERS.includes(one.datatype ?? ''))) {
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
function extreme(aggregate: 'MIN' | 'MAX', variable: string, named: (call: string) => string): string {
  const far = (side: '<' | '>'): string => {
    const ranked = `CONCAT(STR(${yearIn(variable)} + ${SHIFT}), STR(${variable}))`;
    const isOnSide = `IF(${isFarYear(variable)}, ${yearIn(variable)} ${side} 1, false)`;
    const found = named(`${aggregate}(IF(${isOnSide}, ${ranked}, ${NO_VALUE}))`);
    return `IF(STRLEN(${found}) > 0, STRDT(SUBSTR(${found}, ${SHIFT.length + 1}), ${FAR_YEAR}), ${NO_VALUE})`;
  };
  const inOrder = [far('<'), named(`${aggregate}(IF(${isFarYear(variable)}, ${NO_VALUE}, ${variable}))`), far('>')];
  return `COALESCE(${(aggregate === 'MIN' ? inOrder : inOrder.reverse()).join(', ')})`;
}
