// GROUP BY and the aggregates. As in Oxigraph, an aggregate is mostly unbound if any of its values is.
import type { Algebra } from '../algebra.ts';
import { packedSql, xsdSql } from '../terms.ts';
import { type Exists, extended } from './expressions.ts';
import { type Column, derived, orderSql, type Relation, withParts, withSortKey } from './relation.ts';

type Aggregated = Omit<Column, 'name'> & { sql: string };

export function grouped(
  input: Relation,
  keys: string[],
  aggregates: Algebra.BoundAggregate[],
  exists: Exists,
): Relation {
  const { statement } = input;
  let rows = aggregates.reduce(
    (relation, { variable, expression }) =>
      expression.subType === 'wildcard' ? relation : extended(relation, ` ${variable.value}`, expression, exists),
    input,
  );
  const columns = new Map([...rows.columns].filter(([variable]) => keys.includes(variable)));
  const names = [...columns.values()].map(({ name }) => name);
  const list = [...names];
  const solution = [...input.columns.keys()].map((variable) => `${rows.columns.get(variable)?.name}, `).join('');
  for (const aggregate of aggregates) {
    const argument = rows.columns.get(` ${aggregate.variable.value}`);
    const counted = aggregate.distinct ? `DISTINCT row(${solution}1)` : '*';
    const [relation, { sql, ...column }] = argument ? aggregateOf(rows, aggregate, argument) : [rows, count(counted)];
    rows = relation;
    const name = statement.name();
    list.push(`${sql} AS ${name}`);
    columns.set(aggregate.variable.value, { ...column, name });
  }
  // Without keys there is one group, even of no rows. With keys that no row binds, there is at most one.
  const groups = keys.length > 0 ? `GROUP BY ${names.join(', ') || 'NULL::INTEGER'}` : '';
  const sql = `SELECT ${[...list, `count(*) AS ${statement.name()}`].join(', ')} FROM (${rows.sql}) ${groups}`;
  return derived(rows, sql, { columns, order: [], size: keys.length > 0 ? input.size / 2 : 1 });
}

function count(what: string): Aggregated {
  return { form: 'integer', isCertain: true, sql: `count(${what})` };
}

/** Whether an expression computes nothing. Oxigraph's COUNT passes over the unbound values only of such a one. */
function onlyChooses(expression: Algebra.Expression): boolean {
  if (expression.subType !== 'operator') return expression.subType === 'term';
  const { operator, args } = expression;
  return operator === 'coalesce' ? args.every(onlyChooses) : operator === 'if' && args.slice(1).every(onlyChooses);
}

function aggregateOf(input: Relation, aggregate: Algebra.BoundAggregate, column: Column): [Relation, Aggregated] {
  const { statement } = input;
  const { aggregator, separator = ' ' } = aggregate;
  const { name, form } = column;
  const distinct = aggregate.distinct ? 'DISTINCT' : '';
  const ifAllBound = (sql: string): string => `CASE WHEN count(${name}) = count(*) THEN ${sql} END`;
  const integer = (sql: string): string => packedSql({ type: xsdSql('integer'), text: `${sql}::VARCHAR` });
  const ifAny = (sql: string): string => `if(count(*) = 0, ${integer('0')}, ${sql})`;

  if (aggregator === 'count') {
    const counted = count(`${distinct} ${name}`);
    return [input, onlyChooses(aggregate.expression) ? counted : { form: 'integer', sql: ifAllBound(counted.sql) }];
  }
  if (aggregator === 'sample') return [input, { form, sql: `any_value(${name})` }];
  if (aggregator === 'min' || aggregator === 'max') {
    const [rows, key] = withSortKey(input, column);
    return [rows, { form, sql: ifAllBound(`arg_${aggregator}(${name}, ${key})`) }];
  }
  if (form === 'integer' && aggregator !== 'group_concat') {
    const sum = ifAllBound(`TRY_CAST(coalesce(sum(${distinct} ${name}), 0) AS BIGINT)`);
    if (aggregator === 'sum') return [input, { form, sql: sum }];
    const mean = statement.oxigraph('?a0 / ?a1', [integer(sum), integer(`count(${distinct} ${name})`)]);
    return [input, { form: 'packed', sql: ifAny(mean) }];
  }
  const [rows, { type, text }] = withParts(input, column);
  const listed = (sql: string): string => `coalesce(list(${sql} ${orderSql(rows.order)}), [])`;
  if (aggregator !== 'group_concat') {
    const call = `${aggregator}(${distinct} ?a0)`;
    const values = `to_json(${listed(packedSql({ type, text }))})::VARCHAR`;
    return [rows, { form: 'packed', sql: ifAny(statement.oxigraph(call, [values], 'aggregate')) }];
  }
  const terms = listed(`{type: ${type}, text: ${text}}`);
  // `list_distinct` would lose the order of a sorted subquery.
  const firsts = `list_filter(${terms}, lambda term, i: list_position(${terms}, term) = i)`;
  const kept = !distinct ? terms : rows.order.length > 0 ? firsts : `list_distinct(${terms})`;
  const joined = `coalesce(array_to_string(list_transform(${kept}, lambda term: term.text), ${statement.parameter(separator)}), '')`;
  const language = `if(min(${type}) = max(${type}), min(${type}), '')`;
  const areText = `bool_and(${type} = '' OR ${type} LIKE '@%') IS NOT FALSE`;
  const sql = `CASE WHEN ${areText} THEN ${packedSql({ type: language, text: joined })} END`;
  return [rows, { form: 'packed', sql: ifAllBound(sql) }];
}
