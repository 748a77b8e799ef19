// Writes expressions so as to avoid what Virtuoso gets wrong.
import type { Expression, ExpressionAggregate, ExpressionOperation, PatternBind } from '@traqula/rules-sparql-1-1';
import { expandName, type Literal, XSD } from '../../../../rdf/terms.ts';
import { mentioned, partsOf } from '../../service/syntax.ts';
import { callOf, constant, ExpressionWriter, NO_VALUE, type Operand, ORDERINGS, separatorOf } from '../expressions.ts';
import { xsd } from '../names.ts';
import { isPick } from '../query-writer.ts';
import { quoted } from '../terms.ts';
import { isFarYear, ranked, SHIFT, unranked, yearIn } from '../years.ts';
import { asNumber, either, hasValue, isBoolean, isLike, isPlain, isText, ON_NUMBERS, ROUNDINGS } from './kinds.ts';
import { quotient, roughQuotient, textOf } from './numbers.ts';

const ON_TEXT = 'strlen substr ucase lcase strstarts strends contains strbefore strafter regex replace'.split(' ');
const HASHES = ['md5', 'sha1', 'sha256', 'sha384', 'sha512'];
const TESTS = [
  ...['||', '&&', '!', '=', '!=', ...ORDERINGS, 'in', 'notin', 'bound', 'sameterm', 'langmatches', 'regex'],
  ...['isiri', 'isuri', 'isblank', 'isliteral', 'isnumeric', 'strstarts', 'strends', 'contains'],
];
/** These operators get a constant just as it is stored, so that the store can look it up in its index. */
const MATCHES = ['=', '!=', 'in', 'notin', 'sameterm'];
const BEYOND_ASCII = /[^\0-\x7f]/;
const WORD = String.raw`\p{L}\p{M}\p{Nd}\p{Pc}`;
const ONLY_ASCII = 'ENCODE_FOR_URI takes only ASCII here. Select the text, and encode it afterwards: ';
/** No record has this character. */
const UNUSED = '\x1f';

export class VirtuosoExpressions extends ExpressionWriter {
  /** Maps each aggregate of the current SELECT to the variable that replaces it. If unset, aggregates stay in place. */
  aggregates: Map<string, string> | undefined;
  /** Whether a decimal in the answer may have more places than Virtuoso shows. */
  hasQuotients = false;
  readonly #picked = new Set<string>();
  readonly #divided = new Set<string>();

  /** Notes what a variable stands for. Call it for each BIND and AS of the query, before anything is written. */
  define({ variable, expression }: PatternBind): void {
    if (this.#isPicked(expression)) this.#picked.add(variable.value);
    if (this.#isDivided(expression)) this.#divided.add(variable.value);
  }

  /** A test is cast to boolean, which Virtuoso would give as an integer. */
  override value(expression: Expression): string {
    if (isPick(expression)) return super.write(expression);
    const isTest =
      expression.subType === 'patternOperation' ||
      (expression.subType === 'operation' && TESTS.includes(expression.operator)) ||
      (expression.subType === 'literal' && this.names.literal(expression).datatype === `${XSD}boolean`);
    return isTest ? `${xsd('boolean')}(${this.write(expression)})` : this.write(expression);
  }

  override write(expression: Expression): string {
    if (this.#isPicked(expression)) return whole(super.write(expression));
    const isCut = expression.subType === 'functionCall' && this.names.iri(expression.function) === `${XSD}integer`;
    const rough = isCut && this.#roughly(expression.args);
    if (rough) return `${xsd('integer')}(${rough})`;
    return expression.subType === 'literal' ? computable(this.names.literal(expression)) : super.write(expression);
  }

  /** Virtuoso compares only the beginning of a long text, except in STR(). */
  override sortKeys(_key: Expression, object: Expression): string[] {
    const term = super.write(object);
    // This key is text, because Virtuoso takes a key that reduces to a number for the position of a column.
    const era = `IF(${isFarYear(term)}, STR(${yearIn(term)} + ${SHIFT}), STR(${SHIFT} + 1))`;
    return [
      `IF(STRLEN(STR(${term})) > 0 && isLiteral(${term}), ${era}, "0")`,
      `IF(${isText(term)}, STR(${term}), "")`,
      term,
    ];
  }

  protected override operands(operation: ExpressionOperation): Operand[] {
    const { operator, args } = operation;
    const [first] = args;
    if (operator === 'bound' && first) return [{ expression: first, text: super.write(first) }];
    const rough = ROUNDINGS.includes(operator) && this.#roughly(args);
    if (first && rough) return [{ expression: first, text: rough }];
    return super.operands(operation).map((operand, place) => {
      const { expression, text, literal } = operand;
      if (ON_NUMBERS.includes(operator)) return { ...operand, text: asNumber(expression, text) };
      if (literal && place === 1 && (operator === 'regex' || operator === 'replace'))
        return { ...operand, text: quoted(forAllScripts(literal.text)) };
      return literal && MATCHES.includes(operator) ? { ...operand, text: constant(literal) } : operand;
    });
  }

  protected override operation(operator: string, operands: Operand[]): string {
    const [first, ...rest] = operands;
    const standard = (): string => super.operation(operator, operands);
    if (!first) return standard();
    const { text } = first;
    const withFirst = (other: string): string => super.operation(operator, [{ ...first, text: other }, ...rest]);
    switch (operator) {
      case '/':
        return this.#quotient(...textsOf(operands));
      case '=':
      case '!=':
        return this.#equality(operator, operands);
      case 'sameterm':
        return this.#textEquality('=', operands) ?? standard();
      case 'in':
      case 'notin': {
        if (!this.#isPicked(first.expression) || rest.length === 0) return standard();
        const isIn = `(${rest.map((other) => this.#equality('=', [first, other])).join(' || ')})`;
        return operator === 'in' ? isIn : `(!${isIn})`;
      }
      case 'str':
        return this.#isDivided(first.expression) ? textOf(text) : standard();
      case 'concat':
        return this.#concat(operands);
      case 'datatype':
        return `IF(isLiteral(${text}), IF(LANG(${text}) != "", <${expandName('rdf:langString')}>, ${standard()}), ${NO_VALUE})`;
      case 'year':
        return `IF(DATATYPE(${text}) = ${xsd('gYear')}, YEAR(${text}), ${standard()})`;
      case 'iri':
      case 'uri': {
        // Virtuoso's IRI() ignores BASE.
        const resolved = `bif:rfc1808_expand_uri(${quoted(this.names.base)}, STR(${text}), "UTF-8", 0, "UTF-8", "UTF-8")`;
        return `IF(${hasValue(text)}, IRI(${resolved}), ${NO_VALUE})`;
      }
    }
    if (HASHES.includes(operator)) {
      // A hash would encode text beyond ASCII twice, unless it comes from REPLACE.
      const hash = withFirst(`REPLACE(STR(${text}), ${quoted(UNUSED)}, "")`);
      return first.expression.subType === 'variable' ? `IF(${isPlain(text)}, ${hash}, ${NO_VALUE})` : hash;
    }
    if (operator === 'encode_for_uri') {
      // Virtuoso would leave text beyond ASCII as it is, so the query is ended if it meets any.
      const refusal = `bif:signal("22023", CONCAT("${ONLY_ASCII}", STR(${text})))`;
      return `IF(${isText(text)}, IF(REGEX(STR(${text}), "[^[:ascii:]]"), ${refusal}, ${standard()}), ${NO_VALUE})`;
    }
    if (!ON_TEXT.includes(operator) || first.expression.subType !== 'variable') return standard();
    const call = withFirst(`IF(${isText(text)}, ${text}, ${NO_VALUE})`);
    // Virtuoso would turn an error in REGEX into false, and so its negation into true.
    return operator === 'regex' ? `IF(${isText(text)}, ${call}, ${NO_VALUE})` : call;
  }

  /** Virtuoso would order values of different kinds, where the standard gives an error. */
  protected override ordering(operator: string, sides: Operand[]): string {
    const literal = sides.find((side) => side.literal)?.literal;
    if (!literal && sides.some(({ expression }) => this.#isPicked(expression))) {
      const asTexts = sides.map(({ text }) => `STR(${text})`).join(` ${operator} `);
      return `IF(${sides.map(({ text }) => isText(text)).join(' && ')}, ${asTexts}, ${super.ordering(operator, sides)})`;
    }
    const variable = sides.find(({ expression }) => this.isObject(expression) || this.#isPicked(expression));
    if (!literal || !variable) return super.ordering(operator, sides);
    // Without STR, Virtuoso sorts any text after a constant that has non-ASCII characters.
    const texts = sides.map((side) => (side === variable && !literal.datatype ? `STR(${side.text})` : side.text));
    return `IF(${isLike(variable.text, literal)}, ${texts.join(` ${operator} `)}, ${NO_VALUE})`;
  }

  /** Whether it is what MIN, MAX or SAMPLE gives, or a variable for that. */
  #isPicked(expression: Expression): boolean {
    return expression.subType === 'variable' ? this.#picked.has(expression.value) : isPick(expression);
  }

  /** Whether it is made from a quotient or an average. */
  #isDivided(expression: Expression): boolean {
    const parts = partsOf(expression) as { operator?: string; aggregation?: string }[];
    return (
      parts.some(({ operator, aggregation }) => operator === '/' || aggregation === 'avg') ||
      mentioned(expression).some((name) => this.#divided.has(name))
    );
  }

  /** Writes `=` or `!=` by characters, if it compares a picked value with a text. */
  #textEquality(operator: string, sides: Operand[]): string | undefined {
    const picked = sides.find(({ expression }) => this.#isPicked(expression))?.text;
    const literal = sides.find((side) => side.literal)?.literal;
    if (!picked || !literal || literal.datatype) return undefined;
    const byText = `STR(${picked}) ${operator} ${computable({ text: literal.text })}`;
    return `IF(${hasValue(picked)}, IF(${isLike(picked, literal)}, ${byText}, ${operator === '!='}), ${NO_VALUE})`;
  }

  /** Writes `=` or `!=` so that true is not 1, and false is not 0. */
  #equality(operator: string, sides: Operand[]): string {
    const test = this.#textEquality(operator, sides) ?? super.operation(operator, sides);
    const bit = sides.find(({ text }) => /^(true|false|0|1)$/.test(text));
    const variable = sides.find(({ expression }) => this.isObject(expression));
    if (!bit || !variable) return test;
    const unlike = String(operator === '!=');
    const branches = bit.literal?.datatype === `${XSD}boolean` ? [test, unlike] : [unlike, test];
    return `IF(BOUND(${super.write(variable.expression)}), IF(${isBoolean(variable.text)}, ${branches.join(', ')}), ${NO_VALUE})`;
  }

  /** Writes CONCAT so that Virtuoso neither takes an unbound variable for empty text nor garbles text from VALUES. */
  #concat(operands: Operand[]): string {
    const tests = operands.flatMap(({ expression, text }) => {
      if (expression.subType === 'variable') return isText(text);
      const inner = expression.subType === 'operation' && expression.operator === 'str' && expression.args[0];
      return inner && inner.subType === 'variable' ? `BOUND(${super.write(inner)})` : [];
    });
    const texts = operands.map(({ expression, text }) =>
      expression.subType === 'variable' ? `SUBSTR(${text}, 1)` : text,
    );
    const call = `CONCAT(${texts.join(', ')})`;
    return tests.length > 0 ? `IF(${tests.join(' && ')}, ${call}, ${NO_VALUE})` : call;
  }

  /** Virtuoso passes over a row that has no value or one of the wrong kind, where the standard gives an error. */
  protected override aggregate(aggregate: ExpressionAggregate): string {
    const { aggregation } = aggregate;
    const [argument] = aggregate.expression;
    if (argument.type === 'wildcard') return this.#named(callOf(aggregate, '*'));
    const given = this.write(argument);
    const hasGaps = (value: string): string => `${this.#named('COUNT(*)')} - ${this.#named(`COUNT(${value})`)}`;
    switch (aggregation) {
      case 'sum':
      case 'avg': {
        const number = asNumber(argument, given);
        const [sum, count] = ['sum', 'count'].map((name) =>
          this.#named(callOf({ ...aggregate, aggregation: name }, number)),
        ) as Pair;
        const value = either(hasGaps(number), NO_VALUE, aggregation === 'avg' ? this.#quotient(sum, count) : sum);
        // The sum or average of no rows is 0, but Virtuoso would give no value.
        return either(this.#named('COUNT(*)'), value, '0');
      }
      case 'min':
      case 'max': {
        const name = aggregation === 'min' ? 'MIN' : 'MAX';
        const value = argument.subType === 'variable' ? this.#extreme(name, given) : this.#named(`${name}(${given})`);
        return `IF(${hasGaps(given)} = 0, ${value}, ${NO_VALUE})`;
      }
      case 'group_concat':
        return `IF(${hasGaps(`IF(${isText(given)}, 1, ${NO_VALUE})`)} = 0, ${this.#joined(aggregate, given)}, ${NO_VALUE})`;
      default:
        return this.#named(callOf(aggregate, given));
    }
  }

  /** Gives what to write for an aggregate: its variable, or the aggregate itself. */
  #named(call: string): string {
    if (this.aggregates?.has(call) === false) this.aggregates.set(call, this.names.unused());
    return this.aggregates?.get(call) ?? call;
  }

  /** Writes an argument that is rounded at once, if it is a quotient, as for decades. Its last places would be costly. */
  #roughly([argument, ...others]: Expression[]): string | undefined {
    const isQuotient = argument?.subType === 'operation' && argument.operator === '/' && others.length === 0;
    return isQuotient ? roughQuotient(...textsOf(this.operands(argument))) : undefined;
  }

  #quotient(dividend: string, divisor: string): string {
    this.hasQuotients = true;
    return quotient(dividend, divisor);
  }

  /** Writes the MIN or the MAX of a variable that may be a far year, or an IRI, which comes before all literals. */
  #extreme(name: 'MIN' | 'MAX', variable: string): string {
    const far = (side: '<' | '>'): string => {
      const isOnSide = `IF(${isFarYear(variable)}, ${yearIn(variable)} ${side} 1, false)`;
      const found = this.#named(`${name}(IF(${isOnSide}, ${ranked(variable)}, ${NO_VALUE}))`);
      return `IF(STRLEN(${found}) > 0, ${unranked(found)}, ${NO_VALUE})`;
    };
    const ordinary = this.#named(
      `${name}(IF(isLiteral(${variable}), IF(${isFarYear(variable)}, ${NO_VALUE}, ${variable}), ${NO_VALUE}))`,
    );
    const iri = this.#named(`${name}(IF(isIRI(${variable}), ${variable}, ${NO_VALUE}))`);
    const inOrder = [iri, far('<'), ordinary, far('>')];
    if (name === 'MAX') {
      // Virtuoso's MAX of texts has no value if any row has none.
      const texts = this.#named(`COUNT(IF(${isText(variable)}, 1, ${NO_VALUE}))`);
      inOrder.splice(
        1,
        0,
        `IF(${texts} > 0, ${this.#named(`MAX(IF(${isText(variable)}, ${variable}, ""))`)}, ${NO_VALUE})`,
      );
    }
    return `COALESCE(${(name === 'MIN' ? inOrder : inOrder.reverse()).join(', ')})`;
  }

  /** Writes GROUP_CONCAT. Like the embedded engine, it keeps a language that all the texts share. */
  #joined(aggregate: ExpressionAggregate, given: string): string {
    const separator = separatorOf(aggregate);
    // Virtuoso would turn a non-ASCII separator into "?".
    const isWide = BEYOND_ASCII.test(separator);
    const call = this.#named(callOf(aggregate, given, isWide ? UNUSED : separator));
    const replacement = computable({ text: separator.replace(/[\\$]/g, '\\$&') });
    const text = isWide ? `REPLACE(${call}, ${quoted(UNUSED)}, ${replacement})` : call;
    const [least, most] = ['MIN', 'MAX'].map((name) => this.#named(`${name}(LANG(${given}))`));
    return `IF(${least} = ${most} && STRLEN(${least}) > 0, STRLANG(STR(${text}), ${least}), ${text})`;
  }
}

type Pair = [string, string];

const textsOf = (operands: Operand[]): Pair => operands.map(({ text }) => text) as Pair;

/** Makes anew a text that MIN, MAX or SAMPLE gave. Virtuoso has only a reference to it, which it compares wrongly. */
function whole(value: string): string {
  const fetched = `bif:__ro2sq(${value})`;
  return `IF(isLiteral(${value}), IF(${isPlain(fetched)}, STR(${value}), ${fetched}), ${value})`;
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
