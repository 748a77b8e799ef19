// A relation is a SELECT whose rows are the solutions of a part of a query. No two columns in a statement share a name,
// so each step can wrap the one before it in `SELECT *, … FROM (…)`.
import { type Parts, packedSql, unpackedSql, xsdSql } from '../terms.ts';
import type { Statement } from './statement.ts';

/** How a column has its terms. The last three are for terms that a query computes. NULL is an unbound variable. */
export type Form = 'id' | 'integer' | 'boolean' | 'packed';

export interface Column {
  name: string;
  form: Form;
  /** No row leaves the variable unbound. */
  isCertain?: boolean;
  /** No row has a literal here. */
  isResource?: boolean;
  /** No row has anything but an IRI here. */
  isIri?: boolean;
}

export interface SortKey {
  name: string;
  isDescending: boolean;
}

export interface Relation {
  statement: Statement;
  sql: string;
  /** The columns by variable. The translator's own variables have a space in their names. */
  columns: Map<string, Column>;
  /** A guess at the number of rows. */
  size: number;
  /** The order of the solutions. It is applied only where it shows: to a LIMIT, a GROUP_CONCAT and the result. */
  order: SortKey[];
  /** The SQL only reads a table, so running it twice costs less than keeping its rows. */
  isScan?: boolean;
}

export const SQL_TYPES: Record<Form, string> = {
  id: 'INTEGER',
  integer: 'BIGINT',
  boolean: 'BOOLEAN',
  packed: 'VARCHAR',
};

/** Puts another SELECT in a relation's place. */
export function derived(relation: Relation, sql: string, changes: Partial<Relation> = {}): Relation {
  return { ...relation, sql, isScan: false, ...changes };
}

export function where(relation: Relation, condition: string): Relation {
  return derived(relation, `FROM (${relation.sql}) WHERE ${condition}`);
}

/** Adds a column that no variable has yet, and gives its name. */
export function withValue(relation: Relation, value: string): [Relation, string] {
  const name = relation.statement.name();
  return [derived(relation, `SELECT *, ${value} AS ${name} FROM (${relation.sql})`), name];
}

export function withVariable(input: Relation, variable: string, value: string, column: Omit<Column, 'name'>): Relation {
  const [relation, name] = withValue(input, value);
  return { ...relation, columns: new Map(relation.columns).set(variable, { ...column, name }) };
}

/** Numbers the rows, and gives the new variable that has the numbers. */
export function numbered(relation: Relation): [Relation, string] {
  const variable = ` ${relation.statement.name()}`;
  return [
    shared(withVariable(relation, variable, 'row_number() OVER ()', { form: 'integer', isCertain: true })),
    variable,
  ];
}

/** Keeps some variables, and the order. The columns get new names, so that the result can be joined to its input. */
export function projected(relation: Relation, variables: Iterable<string>): Relation {
  const list: string[] = [];
  const renamed = <Named extends { name: string }>(named: Named): Named => {
    const name = relation.statement.name();
    list.push(`${named.name} AS ${name}`);
    return { ...named, name };
  };
  const columns = new Map<string, Column>();
  for (const variable of variables) {
    const column = relation.columns.get(variable);
    if (column) columns.set(variable, renamed(column));
  }
  const order = relation.order.map(renamed);
  const select = list.join(', ') || `1 AS ${relation.statement.name()}`;
  return { ...relation, sql: `SELECT ${select} FROM (${relation.sql})`, columns, order };
}

/** The distinct rows of some variables, in no order. */
export function distinctOf(input: Relation, variables: Iterable<string>): Relation {
  const relation = projected({ ...input, order: [] }, variables);
  return derived(relation, `SELECT DISTINCT * FROM (${relation.sql})`);
}

/** Makes a relation fit to be read more than once, with the same rows each time. */
export function shared(relation: Relation): Relation {
  if (relation.isScan) return relation;
  return derived(relation, `FROM ${relation.statement.table(relation.sql)}`, { isScan: true });
}

export function orderSql(order: SortKey[]): string {
  const keys = order.map(({ name, isDescending }) => `${name} ${isDescending ? 'DESC NULLS LAST' : 'NULLS FIRST'}`);
  return keys.length > 0 ? `ORDER BY ${keys.join(', ')}` : '';
}

/** Gives SQL for the type and text of a column's terms. For ids, the relation is joined to the terms. */
export function withParts(relation: Relation, { name, form, isCertain }: Column): [Relation, Parts] {
  if (form === 'packed') return [relation, unpackedSql(name)];
  if (form !== 'id') return [relation, { type: xsdSql(form), text: `${name}::VARCHAR` }];
  const { statement } = relation;
  const [id, type, text] = [statement.name(), statement.name(), statement.name()];
  const terms = `SELECT id AS ${id}, type AS ${type}, text AS ${text} FROM terms`;
  const sql = `FROM (${terms}) ${isCertain ? '' : 'RIGHT'} JOIN (${relation.sql}) ON ${id} = ${name}`;
  return [derived(relation, sql), { type, text }];
}

/** Turns a variable's column into packed terms, the one form that can have any term. */
export function withPacked(input: Relation, variable: string): Relation {
  const column = input.columns.get(variable);
  if (!column || column.form === 'packed') return input;
  const [relation, parts] = withParts(input, column);
  return withVariable(relation, variable, packedSql(parts), { ...column, form: 'packed' });
}

/** Gives SQL that sorts as a column's terms do in SPARQL. */
export function withSortKey(relation: Relation, { name, form }: Column): [Relation, string] {
  if (form === 'packed') {
    const { type, text } = unpackedSql(name);
    const [typed, typeName] = withValue(relation, type);
    const [unpacked, textName] = withValue(typed, text);
    return withValue(unpacked, `CASE WHEN ${name} IS NOT NULL THEN sort_key(${typeName}, ${textName}) END`);
  }
  if (form !== 'id' || !relation.statement.hasChanges) return [relation, name];
  const [id, place] = [relation.statement.name(), relation.statement.name()];
  const places = `SELECT id AS ${id}, place AS ${place} FROM changes.terms`;
  const placed = derived(relation, `FROM (${relation.sql}) LEFT JOIN (${places}) ON ${id} = ${name}`);
  return withValue(placed, `coalesce(${place}, ${name})`);
}
