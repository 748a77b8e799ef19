import { type AlgebraTerm, variableOf } from '../algebra.ts';
import { withIds } from '../database.ts';
import { hasKindSql, KINDS } from '../terms.ts';
import { triplesOf } from './patterns.ts';
import { type Column, distinctOf, type Relation, shared } from './relation.ts';

/** The triples (s, p, o) about some terms of a query's solutions, and about the blank nodes that those lead to. */
export function described(input: Relation, terms: AlgebraTerm[]): Relation {
  const solutions = shared(input);
  const { statement } = solutions;
  const idsOf = (term: AlgebraTerm): string[] => {
    const variable = variableOf(term);
    if (!variable) return [`SELECT ${statement.idOf(term)} WHERE EXISTS (${solutions.sql})`];
    const values = distinctOf(solutions, [variable]);
    const column = values.columns.get(variable);
    if (column?.form === 'packed') return [`SELECT found FROM (${withIds(values.sql, column.name, 'found')})`];
    return column?.form === 'id' ? [values.sql] : [];
  };
  const named = ['SELECT NULL::INTEGER', ...terms.flatMap(idsOf)].map((ids) => `(${ids})`).join(' UNION ');
  const about = (subjects: string): string => `FROM ${triplesOf(statement, 'spo')} JOIN ${subjects} USING (s)`;
  const blanks = `SELECT o ${about('subjects')} WHERE ${hasKindSql('o', KINDS.blank)}`;
  const sql = `WITH RECURSIVE subjects (s) AS ((${named}) UNION ${blanks}) ${about('subjects')}`;
  const columns = new Map(['s', 'p', 'o'].map((name): [string, Column] => [name, { name, form: 'id' }]));
  return { ...solutions, sql, columns, order: [...columns.keys()].map((name) => ({ name, isDescending: false })) };
}
