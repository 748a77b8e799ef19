// Writes a client's query anew from its parsed form. The store never gets the client's own text.
import type {
  BasicGraphPattern,
  Expression,
  GraphNode,
  Path,
  Pattern,
  PatternValues,
  QuerySelect,
  SolutionModifiers,
  Term,
  TermVariable,
  TripleNesting,
} from '@traqula/rules-sparql-1-1';
import { isIri } from '../../../rdf/iri.ts';
import { XSD } from '../../../rdf/terms.ts';
import { QueryError } from '../query.ts';
import { inScope, mentioned, partsOf } from '../service/syntax.ts';
import { bounded, ExpressionWriter, sortKeys } from './expressions.ts';
import { Names } from './parse.ts';
import { storedTerm } from './terms.ts';

/** The aggregates that give one of their values. */
const PICKS = ['min', 'max', 'sample'];
const NONE = '<urn:pressmark:none>';
/** This is more rows than any graph has, and a LIMIT plus an OFFSET of this size still fit in 32 bits. */
const MANY = 1_000_000_000;

/** The triples of a pattern or a template, with those within [ ] and ( ). */
export function triplesIn(parts: BasicGraphPattern): [Term, TripleNesting['predicate'], Term][] {
  const termOf = (node: GraphNode): Term => (node.type === 'tripleCollection' ? node.identifier : node);
  // A [ ] or ( ) that is the subject of several triples is expanded only once.
  const seen = new Set<string>();
  const within = (node: GraphNode): ReturnType<typeof triplesIn> =>
    node.type === 'tripleCollection' && seen.size < seen.add(node.identifier.label).size ? triplesIn(node.triples) : [];
  return parts.flatMap((part) => {
    if (part.type === 'tripleCollection') return within(part);
    const { subject, predicate, object } = part;
    return [...within(subject), [termOf(subject), predicate, termOf(object)], ...within(object)];
  });
}

export function columnsOf(query: QuerySelect): string[] {
  const names = inScope([query]);
  return query.variables[0]?.type === 'wildcard' ? names.sort() : names;
}

/** Whether a subquery only counts or sums. It is then not wrapped, so that Virtuoso can use FILTER and MINUS on it. */
function onlyTallies({ variables, solutionModifiers }: QuerySelect): boolean {
  const parts = partsOf([variables, solutionModifiers]) as { aggregation?: string }[];
  return (
    variables.every((column) => column.type !== 'pattern' || column.expression.subType === 'aggregate') &&
    !parts.some(({ aggregation = '' }) => PICKS.includes(aggregation))
  );
}

/** Writes one SELECT so that it can read one graph and no other. */
export class QueryWriter {
  readonly names: Names;
  readonly #query: QuerySelect;
  readonly #graph: string;
  readonly #expressions: ExpressionWriter;

  constructor(query: QuerySelect, base: string, graph: string) {
    this.names = new Names(query.context, base);
    this.#query = query;
    this.#graph = `<${graph}>`;
    const objects = partsOf(query).flatMap((part) => (part.type === 'triple' ? (part as TripleNesting).object : []));
    this.#expressions = new ExpressionWriter(this.names, mentioned(objects), ({ patterns }) => this.#tested(patterns));
  }

  /** Writes the query. Each column in `spelled` is also selected as a string, with `_text` after its name. */
  write(spelled: string[] = []): string {
    const extra = spelled.map((name) => this.names.variable(name)).map((name) => `(STR(?${name}) AS ?${name}_text)`);
    const text = this.#select(this.#query, `${extra.join(' ')} FROM ${this.#graph} FROM NAMED ${this.#graph}`);
    return this.#expressions.makesIris && isIri(this.names.base) ? `BASE <${this.names.base}> ${text}` : text;
  }

  #select(query: QuerySelect, beforeWhere: string = ''): string {
    const { variables, distinct, where, solutionModifiers, values } = query;
    const outer = this.#expressions.aggregates;
    this.#expressions.aggregates = query !== this.#query && onlyTallies(query) ? undefined : new Map();
    const columns = variables.flatMap((column) => {
      if (column.type === 'wildcard') return columnsOf(query).map((name) => `?${this.names.variable(name)}`);
      if (column.type === 'term') return this.names.written(column);
      return `(${this.#expressions.value(column.expression)} AS ${this.names.written(column.variable)})`;
    });
    const modifiers = [...this.#modifiers(query)];
    const text = [
      `SELECT ${distinct ? 'DISTINCT ' : ''}${columns.join(' ') || `(1 AS ${this.names.unused()})`} ${beforeWhere}`,
      this.#where(where.patterns, solutionModifiers, query === this.#query),
      ...modifiers,
      values ? this.#values(values) : '',
    ].join(' ');
    this.#expressions.aggregates = outer;
    return text;
  }

  /**
   * Writes the WHERE clause. Groups are made in a subquery, with their keys bound first. In one query Virtuoso would
   * split the groups of an IF, give every row the last row's value of an IF, and not sort by a SAMPLE.
   */
  #where(patterns: Pattern[], { group, having }: SolutionModifiers, isOutermost: boolean): string {
    const text = this.#group(patterns);
    const test = having?.having.map((one) => this.#expressions.write(one)).join(' && ');
    const aggregates = [...(this.#expressions.aggregates ?? [])].map(([call, name]) => `(${call} AS ${name})`);
    const inPlace = test ? `HAVING (${test})` : '';
    if (!group && aggregates.length === 0) return `WHERE ${text} ${inPlace}`;
    let binds = '';
    const keys = (group?.groupings ?? []).map((key) => {
      if ('type' in key && key.subType === 'variable') return this.names.written(key);
      const [expression, name] =
        'type' in key ? [key, this.names.unused()] : [key.value, this.names.written(key.variable)];
      const value = this.#expressions.value(expression);
      if (value !== name) binds += `BIND (${value} AS ${name}) `;
      return name;
    });
    const grouped = `WHERE ${binds ? `{ ${text} ${binds}}` : text} ${group ? `GROUP BY ${keys.join(' ')}` : ''}`;
    if (!this.#expressions.aggregates) return `${grouped} ${inPlace}`;
    // The LIMIT keeps Virtuoso from moving a filter inside, where it cannot compile an IF. In OPTIONAL it loses rows.
    const subquery = `SELECT ${[...new Set(keys), ...aggregates].join(' ')} ${grouped} ${isOutermost ? `LIMIT ${MANY}` : ''}`;
    return `WHERE { { ${subquery} } ${test ? `FILTER (${test})` : ''} }`;
  }

  *#modifiers(query: QuerySelect): Generator<string> {
    const { order, limitOffset } = query.solutionModifiers;
    const write = this.#expressions.write.bind(this.#expressions);
    if (order) yield 'ORDER BY';
    for (const { descending, expression } of order?.orderDefs ?? []) {
      const object = this.#objectIn(expression, query);
      const keys = object ? sortKeys(write(object)) : [write(expression)];
      for (const key of keys) yield `${descending ? 'DESC' : 'ASC'}(${key})`;
    }
    // Virtuoso wants a LIMIT with an OFFSET, but refuses a large one on sorted rows.
    const { offset, limit = offset && !order ? MANY : undefined } = limitOffset ?? {};
    if (limit !== undefined) yield `LIMIT ${Math.min(limit, MANY)}`;
    if (offset) yield `OFFSET ${Math.min(offset, MANY)}`;
  }

  /** Gives the expression that a sort key stands for, if its value is the object of some triple. */
  #objectIn(key: Expression, { variables }: QuerySelect): Expression | undefined {
    const name = key.subType === 'variable' && key.value;
    const column = variables.find((one) => one.type === 'pattern' && one.variable.value === name);
    const value = column?.type === 'pattern' ? column.expression : key;
    const picksOne = value.subType === 'aggregate' && PICKS.includes(value.aggregation);
    return this.#expressions.isObject(picksOne ? value.expression[0] : value) ? value : undefined;
  }

  #group(patterns: Pattern[]): string {
    return `{ ${patterns.map((pattern) => this.#pattern(pattern)).join('\n')} }`;
  }

  /** Writes the group of a MINUS or EXISTS. With GROUP BY in it, Virtuoso would give each row the last one's values. */
  #tested(patterns: Pattern[]): string {
    if (partsOf(patterns).some((part) => (part as Partial<QuerySelect>).solutionModifiers?.group)) {
      throw new QueryError(
        'invalid',
        'The store cannot do GROUP BY within MINUS or EXISTS. Put that subquery in OPTIONAL, and test it with BOUND.',
      );
    }
    return this.#group(patterns);
  }

  #pattern(pattern: Pattern): string {
    switch (pattern.subType) {
      case 'bgp':
        return this.#triples(pattern.triples);
      case 'group':
        return this.#group(pattern.patterns);
      case 'optional':
        return `OPTIONAL ${this.#group(pattern.patterns)}`;
      case 'minus':
        return `MINUS ${this.#tested(pattern.patterns)}`;
      case 'union':
        return pattern.patterns
          .map((branch) => this.#group(branch.subType === 'group' ? branch.patterns : [branch]))
          .join(' UNION ');
      case 'filter':
        return `FILTER (${this.#expressions.write(pattern.expression)})`;
      case 'bind':
        return `BIND (${this.#expressions.value(pattern.expression)} AS ${this.names.written(pattern.variable)})`;
      case 'values':
        return this.#inlineValues(pattern);
      case 'select':
        return this.#select(pattern);
      case 'graph':
        // The public endpoint has no named graphs.
        return this.#nothing();
      case 'service':
        throw new QueryError('invalid', 'Write SERVICE without escapes.');
    }
  }

  /** Writes triple patterns, each with its graph, since Virtuoso ignores FROM in places such as a selected EXISTS. */
  #triples(parts: BasicGraphPattern): string {
    const triples = triplesIn(parts);
    const lines = triples.map(
      ([subject, path, object]) => `${this.#term(subject)} ${this.#path(path)} ${this.#term(object)} .`,
    );
    // FROM can name only graphs that are empty.
    if (this.#query.datasets.clauses.length > 0) return this.#nothing();
    if (triples.some(([subject, { type }]) => subject.subType === 'literal' && type === 'term')) return this.#nothing();
    return `GRAPH ${this.#graph} { ${lines.join('\n')} }`;
  }

  #nothing(): string {
    return `GRAPH ${this.#graph} { ${NONE} ${NONE} ${this.names.unused()} }`;
  }

  #term(term: Term): string {
    if (term.subType === 'variable' || term.subType === 'blankNode') return this.names.written(term);
    return storedTerm(term.subType === 'literal' ? this.names.literal(term) : this.names.iri(term));
  }

  #path(path: Path | TermVariable): string {
    if (path.type === 'term') return this.#term(path);
    const last = path.items.at(-1) as Path;
    if (path.subType === '/' && last.type === 'path' && (last.subType === '?' || last.subType === '*')) {
      // Virtuoso would lose the rows in which the last step is not taken, as from a creator who is only a name.
      const before = `(${this.#path({ ...path, items: path.items.slice(0, -1) })})`;
      return bounded(`(${before}|${before}/(${this.#path(last.items[0])})${last.subType === '*' ? '+' : ''})`);
    }
    const items = path.items.map((item) => {
      const isBare = item.type === 'term' || (item.subType === '^' && ['|', '/', '!'].includes(path.subType));
      return isBare ? this.#path(item) : `(${this.#path(item)})`;
    });
    if (path.subType === '|' || path.subType === '/') return items.join(path.subType);
    return path.subType === '^' || path.subType === '!' ? path.subType + items[0] : items[0] + path.subType;
  }

  #inlineValues(pattern: PatternValues): string {
    const text = this.#values(pattern);
    if (pattern.values.length !== 1 || !text.includes(`^^<${XSD}boolean>`)) return text;
    // If VALUES has only one row, Virtuoso turns a boolean into an integer. So the row is written twice.
    return `{ SELECT DISTINCT * { ${this.#values({ ...pattern, values: [...pattern.values, ...pattern.values] })} } }`;
  }

  #values({ variables, values }: PatternValues): string {
    const rows = values.map((row) => {
      const cells = variables.map(({ value }) => (Object.hasOwn(row, value) ? row[value] : undefined));
      return `(${cells.map((cell) => (cell ? this.#term(cell) : 'UNDEF')).join(' ') || '1'})`;
    });
    const columns = variables.map((variable) => this.names.written(variable));
    return `VALUES (${columns.join(' ') || this.names.unused()}) { ${rows.join(' ')} }`;
  }
}
