// The operators that combine relations. DuckDB keeps a join's right side in memory, and uses it to skip rows of the
// left side, so the smaller relation is always written on the right.
import { UNKNOWN, withIds } from '../database.ts';
import {
  type Column,
  derived,
  distinctOf,
  numbered,
  projected,
  type Relation,
  SQL_TYPES,
  shared,
  where,
  withPacked,
  withValue,
  withVariable,
} from './relation.ts';

/** Each split of a join can double its SQL. After this many, every row left is compared with every other. */
const MAX_SPLITS = 6;

function sharedVariables(left: Relation, right: Relation): string[] {
  return [...left.columns.keys()].filter((variable) => right.columns.has(variable));
}

function isCertainIn(variable: string, ...relations: Relation[]): boolean {
  return relations.every(({ columns }) => columns.get(variable)?.isCertain);
}

/** Whether SQL can join by hashing, which needs a variable that is bound in every row of both sides. */
function canHash(left: Relation, right: Relation): boolean {
  const variables = sharedVariables(left, right);
  return variables.length === 0 || variables.some((variable) => isCertainIn(variable, left, right));
}

export function join(left: Relation, right: Relation, splits: number = 0): Relation {
  if (canHash(left, right) || splits === MAX_SPLITS) return combined(left, right, 'inner');
  // An unbound variable agrees with everything, so the rows that lack it are joined apart from those that have it.
  const variable = sharedVariables(left, right)[0] as string;
  const [open, other] = isCertainIn(variable, left) ? [shared(right), shared(left)] : [shared(left), shared(right)];
  const column = open.columns.get(variable) as Column;
  const bound = where(open, `${column.name} IS NOT NULL`);
  const others = [...open.columns.keys()].filter((name) => name !== variable);
  return union([
    join({ ...bound, columns: new Map(open.columns).set(variable, { ...column, isCertain: true }) }, other, splits + 1),
    join({ ...projected(where(open, `${column.name} IS NULL`), others), size: 1 }, other, splits + 1),
  ]);
}

/** OPTIONAL. `filter` keeps those of the joined rows that count as a match. */
export function leftJoin(left: Relation, right: Relation, filter?: (joined: Relation) => Relation): Relation {
  if (!filter && canHash(left, right)) return combined(left, right, 'left');
  const [rows, number] = numbered(left);
  const joined = join(rows, right);
  const added = [...right.columns.keys()].filter((variable) => !isCertainIn(variable, left));
  return combined(rows, projected({ ...(filter?.(joined) ?? joined), order: [] }, [number, ...added]), 'left');
}

/** MINUS. A row is removed only by one with which it shares a bound variable, and the translator's own do not count. */
export function minus(leftInput: Relation, rightInput: Relation): Relation {
  const { left, right, pairs } = comparable(leftInput, rightInput);
  const overlap = pairs.filter(({ variable }) => !variable.includes(' '));
  if (overlap.length === 0) return leftInput;
  const conditions = pairs.map((pair) => (overlap.length === 1 ? `${pair.left} = ${pair.right}` : agreement(pair)));
  const isBound = overlap.map((pair) => `${pair.left} IS NOT NULL AND ${pair.right} IS NOT NULL`);
  if (overlap.length > 1 && !overlap.some(({ isCertain }) => isCertain)) conditions.push(`(${isBound.join(' OR ')})`);
  return derived(left, `FROM (${left.sql}) ANTI JOIN (${right.sql}) ON ${conditions.join(' AND ')}`);
}

/** Gives SQL for whether a row of `left` has a match in `right`, if that can be found by hashing. */
export function withMatch(leftInput: Relation, rightInput: Relation): [Relation, string] | undefined {
  if (!sharedVariables(leftInput, rightInput).every((name) => isCertainIn(name, leftInput, rightInput))) return;
  const { left, right, pairs } = comparable(leftInput, rightInput);
  if (pairs.length > 1) return;
  const [pair] = pairs;
  return withValue(left, pair ? `${pair.left} IN (SELECT ${pair.right} FROM (${right.sql}))` : `EXISTS (${right.sql})`);
}

export function union(inputs: Relation[]): Relation {
  const first = inputs[0] as Relation;
  const columns = new Map<string, Column>();
  let branches = inputs;
  for (const variable of new Set(inputs.flatMap((input) => [...input.columns.keys()]))) {
    const found = inputs.flatMap((input) => input.columns.get(variable) ?? []);
    const form = new Set(found.map((column) => column.form)).size === 1 ? (found[0] as Column).form : 'packed';
    if (form === 'packed') branches = branches.map((branch) => withPacked(branch, variable));
    const [isCertain, isResource] = [isCertainIn(variable, ...inputs), found.every((column) => column.isResource)];
    columns.set(variable, { name: first.statement.name(), form, isCertain, isResource });
  }
  const filler = `1 AS ${first.statement.name()}`;
  const selects = branches.map((branch) => {
    const list = [...columns].map(
      ([variable, { name, form }]) => `${branch.columns.get(variable)?.name ?? `NULL::${SQL_TYPES[form]}`} AS ${name}`,
    );
    return `SELECT ${list.join(', ') || filler} FROM (${branch.sql})`;
  });
  const size = inputs.reduce((sum, input) => sum + input.size, 0);
  return derived(first, selects.join(' UNION ALL '), { columns, size, order: [] });
}

/**
 * Gives `work` the distinct values of some variables, and joins its rows back to the relation's. So `work` can drop
 * rows and add variables, at a cost that follows the number of values.
 */
export function overDistinct(input: Relation, variables: string[], work: (values: Relation) => Relation): Relation {
  const rows = shared(input);
  const values = distinctOf(rows, variables);
  const result = work(values);
  const conditions = [...values.columns].map(([variable, { name, isCertain }]) => {
    const operator = isCertain ? '=' : 'IS NOT DISTINCT FROM';
    return `${rows.columns.get(variable)?.name} ${operator} ${name}`;
  });
  const added = [...result.columns].filter(([variable, column]) => values.columns.get(variable) !== column);
  const sql = `FROM (${rows.sql}) JOIN (${result.sql}) ON ${conditions.join(' AND ') || 'true'}`;
  return derived(rows, sql, { columns: new Map([...rows.columns, ...added]), size: result.size });
}

/** The SQL by which two relations compare one variable. */
interface Pair {
  variable: string;
  left: string;
  right: string;
  isCertain: boolean;
}

function agreement({ left, right, isCertain }: Pair): string {
  return isCertain ? `${left} = ${right}` : `(${left} = ${right}) IS NOT FALSE`;
}

/** Brings the shared variables of two relations into the same form. */
function comparable(leftInput: Relation, rightInput: Relation): { left: Relation; right: Relation; pairs: Pair[] } {
  const sides = { left: leftInput, right: rightInput };
  const pairs = sharedVariables(leftInput, rightInput).map((variable): Pair => {
    const forms = [leftInput, rightInput].map(({ columns }) => columns.get(variable)?.form);
    const isCertain = isCertainIn(variable, leftInput, rightInput);
    const keyOf = (side: 'left' | 'right'): string => {
      const column = sides[side].columns.get(variable) as Column;
      const byId = isCertain && forms.includes('id');
      if (forms[0] === forms[1] || (byId && column.form === 'id')) return column.name;
      sides[side] = withPacked(sides[side], variable);
      if (!byId) return sides[side].columns.get(variable)?.name as string;
      const [relation, id] = withId(sides[side], variable);
      sides[side] = relation;
      return id;
    };
    return { variable, left: keyOf('left'), right: keyOf('right'), isCertain };
  });
  return { ...sides, pairs };
}

/** Looks up the ids of a variable's packed terms. That is far less work than reading the text of a whole property. */
function withId(input: Relation, variable: string): [Relation, string] {
  const rows = shared(input);
  const values = distinctOf(rows, [variable]);
  const [packed, id] = [values.columns.get(variable)?.name as string, rows.statement.name()];
  const found = withIds(values.sql, packed, id);
  const sql = `FROM (${rows.sql}) LEFT JOIN (${found}) ON ${packed} = ${rows.columns.get(variable)?.name}`;
  return withValue(derived(rows, sql), `coalesce(${id}, ${UNKNOWN})`);
}

function combined(leftInput: Relation, rightInput: Relation, kind: 'inner' | 'left'): Relation {
  const { left, right, pairs } = comparable(leftInput, rightInput);
  const [kept, flipped] = kind === 'left' ? ['LEFT', 'RIGHT'] : ['', ''];
  const sides =
    left.size < right.size
      ? `(${right.sql}) ${flipped} JOIN (${left.sql})`
      : `(${left.sql}) ${kept} JOIN (${right.sql})`;
  const added = [...right.columns].map(([variable, column]): [string, Column] => [
    variable,
    kind === 'left' ? { ...column, isCertain: false } : column,
  ]);
  const matched = pairs.length > 0 ? Math.min(left.size, right.size) : left.size * right.size;
  let result = derived(left, `FROM ${sides} ON ${pairs.map(agreement).join(' AND ') || 'true'}`, {
    columns: new Map([...added, ...left.columns]),
    size: kind === 'left' ? Math.max(left.size, matched) : matched,
    order: left.order.length > 0 ? left.order : right.order,
  });
  for (const { variable } of pairs) {
    const [one, other] = [left, right].map(({ columns }) => columns.get(variable)) as [Column, Column];
    if (kind === 'inner' && other.isCertain && (!one.isCertain || one.form !== 'id' || other.isResource)) {
      if (!one.isCertain || other.form === 'id') result.columns.set(variable, other);
    } else if (!one.isCertain) {
      result = withVariable(result, variable, `coalesce(${one.name}, ${other.name})`, { form: one.form });
    }
  }
  return result;
}
