// Translates SPARQL's algebra into relations. Start reading the translator here.
import { type Algebra, constantOf, isVolatile, nodesOf, variablesIn } from '../algebra.ts';
import { UNKNOWN } from '../database.ts';
import { packTerm } from '../terms.ts';
import { grouped } from './aggregates.ts';
import { extended, filtered } from './expressions.ts';
import { join, leftJoin, minus, overDistinct, union, withMatch } from './joins.ts';
import { type Operand, pathOperand, patternOperand } from './patterns.ts';
import {
  type Column,
  derived,
  distinctOf,
  numbered,
  orderSql,
  projected,
  type Relation,
  SQL_TYPES,
  shared,
  where,
  withSortKey,
  withValue,
  withVariable,
} from './relation.ts';
import type { Statement } from './statement.ts';

/** Where an operation stands in its query. */
interface Scope {
  statement: Statement;
  /**
   * Within EXISTS, the distinct values of the variables from outside, numbered by the variable `number`. Each solution
   * then extends one of these rows, so that the pattern is evaluated for all of them at once.
   */
  outer?: { rows: Relation; number: string };
  /** The filters above, which are applied and taken from this set as soon as their variables are certain. */
  filters?: Set<Algebra.Expression>;
  /** The few rows that these solutions will be joined to. Solutions that agree with none of them may be left out. */
  wanted?: Relation;
  isOutermost?: boolean;
}

/** EXISTS reads all of its pattern's solutions unless they are this many times more than the rows that it tests. */
const MUCH_LARGER = 20;
/** Up to this many rows, an OPTIONAL is evaluated only for their values. */
const MAX_NARROWING_ROWS = 20_000;

export function translate(operation: Algebra.Operation, scope: Scope): Relation {
  const { statement, outer, wanted } = scope;
  if (outer && isIndependent(operation, outer.rows)) return joinAll([operation], scope);
  const apart = { statement, outer };
  switch (operation.type) {
    case 'bgp':
    case 'path':
    case 'join':
      return joinAll([operation], scope);
    case 'values':
      return valuesOf(statement, operation);
    case 'graph':
      return where(valuesOf(statement, { variables: [], bindings: [{}] }), 'false');
    case 'union':
      return union(operation.input.map((branch) => translate(branch, { ...apart, wanted })));
    case 'filter': {
      const filters = new Set(conjunctsOf(operation.expression));
      const input = translate(operation.input, { ...apart, wanted, filters });
      return [...filters].reduce((rows, filter) => filtered(rows, filter, exists), input);
    }
    case 'leftjoin':
      return optional(operation, scope);
    case 'minus':
      return minus(translate(operation.input[0], scope), copyOf(translate(operation.input[1], apart)));
    case 'extend':
      return extended(translate(operation.input, scope), operation.variable.value, operation.expression, exists);
    case 'group': {
      const keys = [...operation.variables.map(({ value }) => value), ...(outer ? [outer.number] : [])];
      return grouped(translate(operation.input, apart), keys, operation.aggregates, exists);
    }
    case 'orderby':
      return ordered(translate(operation.input, apart), operation.expressions);
    case 'project':
      return subquery(operation, apart);
    case 'distinct':
    case 'reduced':
      return distinct(translate(operation.input, apart));
    case 'slice': {
      const rows = sliced(translate(operation.input, apart), operation, outer?.number);
      // DuckDB 1.5 lets a join skip rows below a LIMIT, which changes what the LIMIT keeps. A table of its own stops that.
      return scope.isOutermost ? rows : shared(rows);
    }
    // The form of a query is applied to its solutions afterwards.
    case 'from':
    case 'ask':
    case 'construct':
    case 'describe':
      return translate(operation.input, apart);
    default:
      throw new Error(`The operation ${operation.type} cannot be translated.`);
  }
}

/** Joins the operations, the smallest first and then always the smallest that shares a variable with those before. */
function joinAll(operations: Algebra.Operation[], { statement, outer, filters, wanted }: Scope): Relation {
  const made = (relation: Relation): Operand => ({
    variables: [...relation.columns.keys()],
    size: relation.size,
    make: () => relation,
  });
  const operandsOf = (operation: Algebra.Operation): Operand[] => {
    if (operation.type === 'join') return operation.input.flatMap(operandsOf);
    if (operation.type === 'bgp') return operation.patterns.map((pattern) => patternOperand(statement, pattern));
    if (operation.type === 'path') return [pathOperand(statement, operation)];
    const isApart = !outer || isIndependent(operation, outer.rows);
    return [made(translate(operation, isApart ? { statement } : { statement, outer }))];
  };
  const operands = [...operations.flatMap(operandsOf), ...(outer ? [made(copyOf(outer.rows))] : [])];
  const isKey = (variable: string): boolean | undefined =>
    wanted?.columns.get(variable)?.isCertain &&
    operands.some((one) => one.isPattern && one.variables.includes(variable));
  const keys = [...(wanted?.columns.keys() ?? [])].filter(isKey);
  if (wanted && keys.length > 0) operands.push(made(distinctOf(wanted, keys)));
  let joined: Relation | undefined;
  while (operands.length > 0) {
    const isApart = ({ variables }: Operand): number => Number(!variables.some((name) => joined?.columns.has(name)));
    const next = operands.sort((a, b) => isApart(a) - isApart(b) || a.size - b.size).shift() as Operand;
    if (joined && next.readsJoined) joined = shared(joined);
    joined = joined ? join(joined, next.make(joined)) : next.make();
    for (const filter of filters ?? []) {
      const isReady = variablesIn(filter).every((variable) => joined?.columns.get(variable)?.isCertain);
      if (isReady && !nodesOf(filter).some(isVolatile) && filters?.delete(filter))
        joined = filtered(joined, filter, exists);
    }
  }
  return joined ?? valuesOf(statement, { variables: [], bindings: [{}] });
}

function copyOf(relation: Relation): Relation {
  return projected(relation, relation.columns.keys());
}

function conjunctsOf(expression: Algebra.Expression): Algebra.Expression[] {
  const isAnd = expression.subType === 'operator' && expression.operator === '&&';
  return isAnd ? expression.args.flatMap(conjunctsOf) : [expression];
}

function valuesOf(
  statement: Statement,
  { variables, bindings }: Pick<Algebra.Values, 'variables' | 'bindings'>,
): Relation {
  const columns = new Map<string, Column>();
  const list = variables.map(({ value: variable }) => {
    const terms = bindings.map((row) =>
      Object.hasOwn(row, variable) && row[variable] ? constantOf(row[variable]) : undefined,
    );
    const ids = terms.map((term) => term && statement.idOfConstant(term));
    const form = ids.includes(UNKNOWN) ? 'packed' : 'id';
    const values = JSON.stringify(form === 'id' ? ids : terms.map((term) => term && packTerm(term)));
    const name = statement.name();
    columns.set(variable, { name, form, isCertain: !terms.includes(undefined) });
    return `, unnest(from_json(${statement.parameter(values)}, '["${SQL_TYPES[form]}"]')) AS ${name}`;
  });
  const sql = `SELECT unnest(range(${bindings.length})) AS ${statement.name()}${list.join('')}`;
  return { statement, sql, columns, size: bindings.length, order: [], isScan: true };
}

function optional({ input: [left, given], expression }: Algebra.LeftJoin, scope: Scope): Relation {
  const { statement, outer } = scope;
  // Oxigraph reads `OPTIONAL { { … FILTER } }` as if it had one pair of braces.
  const [right, condition] =
    !expression && given.type === 'filter' ? [given.input, given.expression] : [given, expression];
  const filter = (joined: Relation): Relation =>
    conjunctsOf(condition as Algebra.Expression).reduce((rows, one) => filtered(rows, one, exists), joined);
  const rows = translate(left, scope);
  // The join itself skips the rows of a single pattern.
  const isNarrowed = rows.size < MAX_NARROWING_ROWS && !(right.type === 'bgp' && right.patterns.length < 2);
  const wanted = isNarrowed ? shared(rows) : undefined;
  const inner = outer && !isIndependent(right, outer.rows) ? { statement, outer } : { statement, wanted };
  return leftJoin(wanted ?? rows, translate(right, inner), condition && filter);
}

function ordered(input: Relation, expressions: Algebra.Expression[]): Relation {
  const keys = expressions.map((expression) => {
    const isDescending = expression.subType === 'operator' && expression.operator === 'desc';
    const value = isDescending ? (expression.args[0] as Algebra.Expression) : expression;
    return { variable: ` ${input.statement.name()}`, value, isDescending };
  });
  let rows: Relation = { ...input, order: [] };
  for (const { variable, value } of keys) rows = extended(rows, variable, value, exists);
  for (const { variable, isDescending } of keys) {
    const [relation, name] = withSortKey(rows, rows.columns.get(variable) as Column);
    rows = { ...relation, order: [...rows.order, { name, isDescending }] };
  }
  return rows;
}

function subquery({ input, variables }: Algebra.Project, { statement, outer }: Scope): Relation {
  const names = variables.map(({ value }) => value);
  if (!outer) return projected(translate(input, { statement }), names);
  // A subquery sees only those variables from outside that it selects.
  const seen = [outer.number, ...names];
  const inner = translate(input, { statement, outer: { ...outer, rows: projected(outer.rows, seen) } });
  return join(copyOf(outer.rows), projected(inner, seen));
}

function distinct(input: Relation): Relation {
  if (input.order.length === 0) return distinctOf(input, input.columns.keys());
  const [rows, position] = withValue(input, `row_number() OVER (${orderSql(input.order)})`);
  const name = input.statement.name();
  const list = [...[...input.columns.values()].map((column) => column.name), `min(${position}) AS ${name}`];
  const sql = `SELECT ${list.join(', ')} FROM (${rows.sql}) GROUP BY ALL HAVING count(*) > 0`;
  return derived(rows, sql, { order: [{ name, isDescending: false }] });
}

/** LIMIT and OFFSET. Within EXISTS they count apart for each outer row, whose number is in `partition`. */
function sliced(rows: Relation, { start, length = Infinity }: Algebra.Slice, partition?: string): Relation {
  const [offset, limit] = [start, length].map((count) => Math.min(count, Number.MAX_SAFE_INTEGER)) as [number, number];
  const order = orderSql(rows.order);
  if (!partition) {
    if (!order) rows.statement.isPaged = true;
    const sql = `FROM (${rows.sql}) ${order} ${length === Infinity ? '' : `LIMIT ${limit}`} OFFSET ${offset}`;
    return derived(rows, sql, { size: Math.min(rows.size, limit) });
  }
  const position = `row_number() OVER (PARTITION BY ${rows.columns.get(partition)?.name} ${order})`;
  return derived(rows, `FROM (${rows.sql}) QUALIFY ${position} - ${offset} BETWEEN 1 AND ${limit}`);
}

function exists(input: Relation, pattern: Algebra.Operation): [Relation, string] {
  const { statement } = input;
  const variable = ` ${statement.name()}`;
  const marked = (rows: Relation, found: string): Relation =>
    withVariable(rows, variable, found, { form: 'boolean', isCertain: true });
  if (isIndependent(pattern, input)) {
    const solutions = translate(pattern, { statement });
    const match = solutions.size < input.size * MUCH_LARGER && withMatch(input, solutions);
    if (match) return [marked(...match), variable];
  }
  const tested = overDistinct(input, variablesIn(pattern), (values) => {
    const [rows, number] = numbered(values);
    const solutions = translate(pattern, { statement, outer: { rows, number } });
    const matched = solutions.columns.get(number)?.name;
    return marked(
      rows,
      matched ? `${rows.columns.get(number)?.name} IN (SELECT ${matched} FROM (${solutions.sql}))` : 'false',
    );
  });
  return [tested, variable];
}

/** Whether giving an operation the values from outside has the same effect as joining its solutions with them. */
function isIndependent(operation: Algebra.Operation, outer: Relation): boolean {
  const ignoresOuter = (part: object): boolean => !variablesIn(part).some((variable) => outer.columns.has(variable));
  switch (operation.type) {
    case 'bgp':
    case 'path':
    case 'values':
    case 'graph':
      return true;
    case 'join':
    case 'union':
      return operation.input.every((part) => isIndependent(part, outer));
    case 'filter':
      return ignoresOuter(operation.expression) && isIndependent(operation.input, outer);
    case 'project':
      return ignoresOuter(operation.variables);
    default:
      return ignoresOuter(operation);
  }
}
