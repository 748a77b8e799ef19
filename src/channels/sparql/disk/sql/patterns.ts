// Triple patterns and property paths.
import { type Algebra, type AlgebraTerm, nodesOf, variableOf } from '../algebra.ts';
import { type Column, distinctOf, type Relation, shared } from './relation.ts';
import type { Statement } from './statement.ts';

/** One of the things that a group joins. It is made only when its turn comes, from what has been joined by then. */
export interface Operand {
  variables: string[];
  size: number;
  make(joined?: Relation): Relation;
  /** `make` reads the joined rows, so they must be shared. */
  readsJoined?: boolean;
  /** Every row binds all the variables. */
  isPattern?: boolean;
}

/** Guesses at the number of rows, where the statement has no count. */
const SIZES = { ofSubject: 10, ofObject: 1000, ofProperty: 1e6, all: 1e9 };

export function triplesOf(statement: Statement, table: 'spo' | 'pos'): string {
  return statement.isGraphEmpty ? `(FROM ${table} WHERE false)` : table;
}

export function patternOperand(statement: Statement, pattern: Algebra.Pattern): Operand {
  const terms = { s: pattern.subject, p: pattern.predicate, o: pattern.object };
  const [s, p, o] = Object.values(terms).map(variableOf);
  const size = statement.countOf(pattern) ?? (s ? (o ? SIZES.all : SIZES.ofObject) : SIZES.ofSubject);
  const make = (joined?: Relation): Relation => {
    const isJoined = (variable: string): boolean => joined?.columns.has(variable) ?? false;
    const isBySubject = !s || (p && o && (isJoined(s) || (!isJoined(o) && statement.mentionsOf(s) > 1)));
    return { ...matching(statement, triplesOf(statement, isBySubject ? 'spo' : 'pos'), terms, size), isScan: true };
  };
  return { variables: [s, p, o].filter((name) => name !== undefined), size, make, isPattern: true };
}

export function pathOperand(statement: Statement, { subject, predicate, object }: Algebra.Path): Operand {
  const variables = [subject, object].flatMap((term) => variableOf(term) ?? []);
  const repeats = nodesOf(predicate).some(({ type }) => type?.endsWith('Path'));
  const size = variables.length < 2 ? SIZES.ofObject : repeats ? SIZES.all : SIZES.ofProperty;
  const make = (joined?: Relation): Relation => {
    // A path that repeats is followed only from the terms that its start can have, or else backwards from its end.
    const startsOf = (term: AlgebraTerm): string | undefined => {
      const variable = variableOf(term);
      if (!variable) return `SELECT ${statement.idOf(term)}`;
      const column = joined?.columns.get(variable);
      return repeats && joined && column?.isCertain && column.form === 'id'
        ? shared(distinctOf(joined, [variable])).sql
        : undefined;
    };
    const starts = variableOf(subject) && !variableOf(object) ? undefined : startsOf(subject);
    const ends = starts ? undefined : startsOf(object);
    const steps = `(${stepsOf(statement, predicate, ends !== undefined, starts ?? ends)})`;
    const relation = matching(statement, steps, ends ? { s: object, o: subject } : { s: subject, o: object }, size);
    for (const column of relation.columns.values()) column.isResource = false;
    return relation;
  };
  return { variables, size, make, readsJoined: repeats, isPattern: true };
}

/** The rows of a table that have a pattern's constants, and the same term wherever it has the same variable. */
function matching(statement: Statement, table: string, terms: Record<string, AlgebraTerm>, size: number): Relation {
  const columns = new Map<string, Column>();
  const positions = new Map<string, string>();
  const conditions = ['true'];
  for (const [position, term] of Object.entries(terms)) {
    const variable = variableOf(term);
    if (!variable) conditions.push(`${position} = ${statement.idOf(term)}`);
    else if (positions.has(variable)) conditions.push(`${position} = ${positions.get(variable)}`);
    else {
      positions.set(variable, position);
      columns.set(variable, { name: statement.name(), form: 'id', isCertain: true, isResource: position !== 'o' });
    }
  }
  const list = [...columns].map(([variable, { name }]) => `${positions.get(variable)} AS ${name}`);
  const sql = `SELECT ${list.join(', ') || `1 AS ${statement.name()}`} FROM ${table} WHERE ${conditions.join(' AND ')}`;
  return { statement, sql, columns, size, order: [] };
}

/**
 * SQL for the pairs (s, o) that a path links, perhaps backwards. With `starts`, a SELECT of ids, it may leave out the
 * pairs that begin elsewhere. As in Oxigraph, alternatives give each pair once, and only a term of the graph has a path
 * of no steps to itself.
 */
function stepsOf(
  statement: Statement,
  path: Algebra.PropertyPathSymbol,
  isBackwards: boolean,
  starts?: string,
): string {
  const steps = (part: Algebra.PropertyPathSymbol, from?: string): string =>
    stepsOf(statement, part, isBackwards, from);
  const links = (condition: string): string =>
    `SELECT ${isBackwards ? 'o AS s, s AS o' : 's, o'} FROM ${triplesOf(statement, 'pos')} WHERE ${condition}`;
  const started = (pairs: string): string => (starts ? `FROM (${pairs}) WHERE s IN (${starts})` : pairs);
  const chained = (first: string, second: string): string =>
    `SELECT first.s, second.o FROM (${second}) AS second JOIN (${first}) AS first ON first.o = second.s`;
  const none = (): string =>
    [`SELECT s, s AS o FROM ${triplesOf(statement, 'spo')}`, `SELECT o AS s, o FROM ${triplesOf(statement, 'pos')}`]
      .map((nodes) => `(${started(nodes)})`)
      .join(' UNION ');
  const repeated = (part: Algebra.PropertyPathSymbol): string => {
    const name = statement.name();
    const further = chained(`FROM ${name}`, steps(part));
    return `FROM (WITH RECURSIVE ${name} AS ((${started(steps(part, starts))}) UNION (${further})) FROM ${name})`;
  };
  switch (path.type) {
    case 'link':
      return links(`p = ${statement.idOf(path.iri)}`);
    case 'nps':
      return links(['true', ...path.iris.map((iri) => `p <> ${statement.idOf(iri)}`)].join(' AND '));
    case 'inv':
      return stepsOf(statement, path.path, !isBackwards, starts);
    case 'alt':
      return path.input.map((part) => `(${steps(part, starts)})`).join(' UNION ');
    case 'seq':
      return (isBackwards ? path.input.toReversed() : path.input)
        .map((part, index) => (index === 0 ? started(steps(part, starts)) : steps(part)))
        .reduce(chained);
    case 'OneOrMorePath':
      return repeated(path.path);
    case 'ZeroOrMorePath':
      return `(${none()}) UNION (${repeated(path.path)})`;
    default:
      return `(${none()}) UNION (${steps((path as Algebra.ZeroOrOnePath).path, starts)})`;
  }
}
