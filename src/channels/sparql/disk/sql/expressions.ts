// Translates expressions, for FILTER, BIND and all else that computes a value for each row.

import { makeLiteral } from '../../../../rdf/literal.ts';
import { type Term, XSD } from '../../../../rdf/terms.ts';
import { type Algebra, constantOf, isVolatile, nodesOf, variablesIn } from '../algebra.ts';
import { UNKNOWN } from '../database.ts';
import { type Parts, packedSql, partsOf, unpackedSql } from '../terms.ts';
import { type Argument, boolean, FUNCTIONS, RESULT_FORMS, type Value } from './functions.ts';
import { overDistinct } from './joins.ts';
import { type Column, type Relation, where, withParts, withSortKey, withValue, withVariable } from './relation.ts';

/** Adds a boolean variable for whether a pattern has a solution with each row's values. */
export type Exists = (rows: Relation, pattern: Algebra.Operation) => [Relation, variable: string];

/** Below this many rows, finding the distinct values costs more than it saves. */
const MANY_ROWS = 5000;
const SHARE_KEPT_BY_FILTER = 0.2;
const INFIX = ['=', '<', '>', '<=', '>=', '+', '-', '*', '/'];
const SIGNS: Record<string, string> = { uminus: '-', uplus: '+' };
const UNBOUND: Value = { form: 'text', type: `''`, sql: 'NULL::VARCHAR' };

export function filtered(input: Relation, expression: Algebra.Expression, exists: Exists): Relation {
  const kept = evaluated(input, expression, exists, (row) => {
    const condition = row.truthOf(row.valueOf(expression, true));
    // DuckDB would make a comparison of two columns into a join of its own, which can fill the disk.
    const sql = variablesIn(expression).length > 1 ? `${condition} IS TRUE` : condition;
    return { ...where(row.relation, sql), size: input.size * SHARE_KEPT_BY_FILTER };
  });
  const variable = variableUnder(expression, 'isiri', 'isuri');
  const column = kept.columns.get(variable);
  if (!column) return kept;
  return { ...kept, columns: new Map(kept.columns).set(variable, { ...column, isResource: true, isIri: true }) };
}

/** The variable in an expression such as `STR(?name)`, if the function has one of these names. Otherwise it is empty. */
function variableUnder(expression: Algebra.Expression, ...functions: string[]): string {
  const [argument] =
    expression.subType === 'operator' && functions.includes(expression.operator) ? expression.args : [];
  return argument?.subType === 'term' && argument.term.termType === 'Variable' ? argument.term.value : '';
}

export function extended(input: Relation, variable: string, expression: Algebra.Expression, exists: Exists): Relation {
  return evaluated(input, expression, exists, (row) => {
    const { form, sql, type = '', constant, isCertain, isResource } = row.valueOf(expression);
    const id = constant && form === 'text' ? input.statement.idOfConstant(constant) : UNKNOWN;
    if (id !== UNKNOWN) return withVariable(row.relation, variable, String(id), { form: 'id', isCertain });
    if (form !== 'text') return withVariable(row.relation, variable, sql, { form, isCertain, isResource });
    return withVariable(row.relation, variable, packedSql({ type, text: sql }), { form: 'packed', isCertain });
  });
}

/** Runs `apply` on the rows, or only on their distinct values where that is likely to be much less work. */
function evaluated(
  input: Relation,
  expression: Algebra.Expression,
  exists: Exists,
  apply: (row: Row) => Relation,
): Relation {
  const row = new Row(input, exists);
  const direct = apply(row);
  const variables = variablesIn(expression).filter((variable) => input.columns.has(variable));
  const isCostly = row.callsOxigraph || (row.readsText && variables.length === 1);
  const isRepeatable = !nodesOf(expression).some((node) => isVolatile(node) || 'input' in node);
  if (!isCostly || !isRepeatable || input.size < MANY_ROWS) return direct;
  return overDistinct(input, variables, (values) => apply(new Row(values, exists)));
}

/** Makes the SQL of expressions over a relation, which gains the joins and columns that they need. */
class Row {
  relation: Relation;
  readsText = false;
  callsOxigraph = false;
  readonly #exists: Exists;
  readonly #parts = new Map<string, Parts>();
  readonly #columns = new Map<string, string>();

  constructor(relation: Relation, exists: Exists) {
    this.relation = relation;
    this.#exists = exists;
  }

  /** With `isFilter`, false and an error have the same effect, so either may be given for the other. */
  valueOf(expression: Algebra.Expression, isFilter: boolean = false): Value {
    switch (expression.subType) {
      case 'term':
        return expression.term.termType === 'Variable'
          ? this.#variable(expression.term.value)
          : this.#constant(constantOf(expression.term));
      case 'existence': {
        const [relation, variable] = this.#exists(this.relation, expression.input);
        this.relation = relation;
        return boolean(`${expression.not ? 'NOT' : ''} ${relation.columns.get(variable)?.name}`);
      }
      case 'named':
        return this.#call(expression.name.value, this.#values(expression.args), `<${expression.name.value}>`);
      default:
        return this.#operator(expression as Algebra.OperatorExpression, isFilter);
    }
  }

  /** SQL for a value's effective boolean value. */
  truthOf(value: Value): string {
    if (value.form === 'boolean') return value.sql;
    if (value.form === 'integer') return `(${value.sql} <> 0)`;
    const argument = this.#argument(value);
    const { type, text } = argument.parts;
    return `CASE WHEN ${type} = '' THEN ${text} <> '' WHEN ${type} NOT IN ('<', '_') AND ${type} NOT LIKE '@%'
      THEN ${this.#fromOxigraph('IF(?a0, true, false)', [argument], 'boolean')} END`;
  }

  #operator(expression: Algebra.OperatorExpression, isFilter: boolean): Value {
    const { operator, args } = expression;
    const logical = (sql: string): Value =>
      boolean(args.map((one) => this.truthOf(this.valueOf(one, isFilter))).join(` ${sql} `));
    if (operator === '&&') return logical('AND');
    if (operator === '||') return logical('OR');
    // IRIs sort as their texts do, so the usual way to list each pair once needs no text.
    const iris = args
      .flatMap((one) => this.relation.columns.get(variableUnder(one, 'str')) ?? [])
      .filter(({ form, isIri }) => isIri && form === 'id');
    if (iris.length === 2 && /^[<>]=?$/.test(operator))
      return boolean(iris.map((iri) => this.#sortKey(iri)).join(` ${operator} `));
    const values = this.#values(args);
    const [first = UNBOUND, ...rest] = values;
    switch (operator) {
      case '!':
        return boolean(`NOT ${this.truthOf(first)}`);
      case 'bound':
        return boolean(`${first.sql} IS NOT NULL`);
      case '=':
      case 'in':
        return this.#isAmong(first, rest, isFilter);
      case '!=':
      case 'notin':
        return boolean(`NOT ${this.#isAmong(first, rest, false).sql}`);
      case 'sameterm':
        return this.#haveSameId(first, rest[0] as Value) ?? this.#call(operator, values);
      case 'if': {
        const condition = this.#column(this.truthOf(first));
        return this.#choice(rest, (_, index) => (index === 0 ? condition : `NOT ${condition}`));
      }
      case 'coalesce':
        return this.#choice(values, ({ sql }) => `${sql} IS NOT NULL`);
      case 'now':
        return this.#constant(
          makeLiteral(this.relation.statement.now.toISOString(), { datatype: `${XSD}dateTime` }) as Term,
        );
      default:
        return this.#call(operator, values, operator, isVolatile(expression));
    }
  }

  #sortKey(column: Column): string {
    const [relation, key] = withSortKey(this.relation, column);
    this.relation = relation;
    return key;
  }

  #values(expressions: Algebra.Expression[]): Value[] {
    return expressions.map((expression) => this.#named(this.valueOf(expression)));
  }

  /** Puts a computed value in columns, so that SQL which uses it several times stays short. */
  #named(value: Value): Value {
    return value.constant
      ? value
      : { ...value, sql: this.#column(value.sql), type: value.type && this.#column(value.type) };
  }

  /** Gives a column with a value. The same SQL gets the same column, so a list of tests on LCASE(?x) computes it once. */
  #column(sql: string): string {
    if (/^(c\d+|'[^']*')$/.test(sql)) return sql;
    if (!this.#columns.has(sql)) this.#columns.set(sql, this.#newColumn(sql));
    return this.#columns.get(sql) as string;
  }

  #newColumn(sql: string): string {
    const [relation, name] = withValue(this.relation, sql);
    this.relation = relation;
    return name;
  }

  #variable(name: string): Value {
    const column = this.relation.columns.get(name);
    if (!column) return UNBOUND;
    if (column.form !== 'packed') return { ...column, form: column.form, sql: column.name };
    const { type, text } = unpackedSql(column.name);
    return { form: 'text', type, sql: text, isCertain: column.isCertain };
  }

  #constant(constant: Term): Value {
    const { type, text } = partsOf(constant);
    const known = { constant, isCertain: true };
    if (type === `${XSD}integer` && /^-?\d{1,18}$/.test(text))
      return { ...known, form: 'integer', sql: `(${BigInt(text)})::BIGINT` };
    if (type === `${XSD}boolean` && /^(true|false)$/.test(text))
      return { ...known, form: 'boolean', sql: String(text === 'true') };
    const { statement } = this.relation;
    return { ...known, form: 'text', type: statement.parameter(type), sql: statement.parameter(text) };
  }

  #argument(given: Value): Argument {
    const value = this.#named(given);
    const partsOfValue = (): Parts => {
      if (value.form === 'text') return { type: value.type as string, text: value.sql };
      if (!this.#parts.has(value.sql)) {
        const [relation, parts] = withParts(this.relation, { ...value, form: value.form, name: value.sql });
        this.relation = relation;
        this.readsText ||= value.form === 'id';
        this.#parts.set(value.sql, parts);
      }
      return this.#parts.get(value.sql) as Parts;
    };
    return Object.defineProperty({ ...value }, 'parts', { get: partsOfValue }) as Argument;
  }

  /** `=` for one other value, and IN for any number. */
  #isAmong(value: Value, others: Value[], isFilter: boolean): Value {
    // These terms equal only themselves. So does plain text, but comparing it with an unknown datatype is an error.
    const isUnique = ({ isResource, constant }: Value): boolean | undefined =>
      isResource ||
      typeof constant === 'string' ||
      (constant && (!!constant.language || (isFilter && !constant.datatype)));
    const tests = others.map(
      (other) =>
        ((isUnique(value) || isUnique(other)) && this.#haveSameId(value, other)) || this.#call('=', [value, other]),
    );
    // Oxigraph reads `a IN ()` as `IF(a, false, false)`.
    return boolean(
      tests.map(({ sql }) => sql).join(' OR ') || `CASE WHEN ${this.truthOf(value)} IS NOT NULL THEN false END`,
    );
  }

  #haveSameId(...values: [Value, Value]): Value | undefined {
    const ids = values.map(({ form, sql, constant }) =>
      form === 'id' ? sql : constant && this.relation.statement.idOfConstant(constant),
    );
    const isKnown = values.some(({ form }) => form === 'id') && ids.every((id) => id !== undefined);
    return isKnown ? boolean(ids.join(' = ')) : undefined;
  }

  /** The first of some values whose condition holds. */
  #choice(values: Value[], conditionOf: (value: Value, index: number) => string): Value {
    const [first] = values;
    if (!first) return UNBOUND;
    const pick = (sqls: string[]): string =>
      `CASE ${values.map((value, index) => `WHEN ${conditionOf(value, index)} THEN ${sqls[index]}`).join(' ')} END`;
    if (first.form !== 'text' && values.every(({ form }) => form === first.form)) {
      return { form: first.form, sql: pick(values.map(({ sql }) => sql)) };
    }
    const parts = values.map((value) => this.#argument(value).parts);
    return { form: 'text', type: pick(parts.map(({ type }) => type)), sql: pick(parts.map(({ text }) => text)) };
  }

  /** Calls a function: in SQL as far as that is exact, and otherwise in Oxigraph, to which it is `written`. */
  #call(name: string, values: Value[], written: string = name, isEachRow: boolean = false): Value {
    const args = values.map((value) => this.#argument(value));
    const names = args.map((_, index) => `?a${index}`);
    const call = INFIX.includes(name) ? names.join(` ${name} `) : `${SIGNS[name] ?? written}(${names.join(', ')})`;
    const value = FUNCTIONS[name]?.(...(args as [Argument, Argument]));
    if (value?.isExact) {
      const exactly = this.#fromOxigraph(call, args, value.form);
      return {
        ...value,
        sql: `CASE WHEN NOT (${value.isExact}) THEN ${exactly} ELSE ${value.sql} END`,
        isExact: undefined,
      };
    }
    if (value) return value;
    this.callsOxigraph = true;
    const form = RESULT_FORMS[name];
    if (form) return { form, sql: this.#fromOxigraph(call, args, form) };
    const packed = args.map(({ parts }) => packedSql(parts));
    const sql = this.relation.statement.oxigraph(call, packed, isEachRow ? 'volatile' : undefined);
    const { type, text } = unpackedSql(isEachRow ? this.#newColumn(sql) : this.#column(sql));
    return { form: 'text', type, sql: text };
  }

  /** SQL for a call to Oxigraph whose result is known to have a form, or for the form 'text' a type. */
  #fromOxigraph(call: string, args: Argument[], form: Value['form']): string {
    const packed = this.relation.statement.oxigraph(
      call,
      args.map(({ parts }) => packedSql(parts)),
    );
    const text = `regexp_replace(${packed}, '^[^ ]* ', '')`;
    return form === 'text' ? text : `${text}::${form === 'integer' ? 'BIGINT' : 'BOOLEAN'}`;
  }
}
