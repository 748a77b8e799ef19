// Writes a client's query anew from its parsed form, in standard SPARQL. The store never gets the client's own text.
import type {
  BasicGraphPattern,
  Expression,
  ExpressionAggregate,
  GraphNode,
  Path,
  Pattern,
  PatternValues,
  QuerySelect,
  Term,
  TermVariable,
  TripleNesting,
} from '@traqula/rules-sparql-1-1';
import { isIri } from '../../../rdf/iri.ts';
import { QueryError } from '../query.ts';
import { inScope, mentioned, partsOf } from '../service/syntax.ts';
import type { Rows } from './dialect.ts';
import { ExpressionWriter } from './expressions.ts';
import { Names } from './names.ts';
import { storedTerm } from './terms.ts';

const NONE = '<urn:pressmark:none>';
/** This is more rows than any graph has, and a LIMIT plus an OFFSET of this size still fit in 32 bits. */
export const MANY = 1_000_000_000;

export type PathTriple = [Term, TripleNesting['predicate'], Term];

/** The triples of a pattern or a template, with those within [ ] and ( ). */
export function triplesIn(parts: BasicGraphPattern): PathTriple[] {
  const termOf = (node: GraphNode): Term => (node.type === 'tripleCollection' ? node.identifier : node);
  // A [ ] or ( ) that is the subject of several triples is expanded only once.
  const seen = new Set<string>();
  const within = (node: GraphNode): PathTriple[] =>
    node.type === 'tripleCollection' && seen.size < seen.add(node.identifier.label).size ? triplesIn(node.triples) : [];
  return parts.flatMap((part) => {
    if (part.type === 'tripleCollection') return within(part);
    const { subject, predicate, object } = part;
    return [...within(subject), [termOf(subject), predicate, termOf(object)], ...within(object)];
  });
}

/** Whether a part of a query is an aggregate that gives one of its values. */
export function isPick(part: object): part is ExpressionAggregate {
  return 'aggregation' in part && ['min', 'max', 'sample'].includes(part.aggregation as string);
}

export function columnsOf(query: QuerySelect): string[] {
  const names = inScope([query]);
  return query.variables[0]?.type === 'wildcard' ? names.sort() : names;
}

/** Writes one SELECT so that it can read one graph and no other. A dialect overrides the protected methods. */
export class QueryWriter {
  readonly names: Names;
  protected readonly query: QuerySelect;
  protected readonly graph: string;
  protected readonly expressions: ExpressionWriter;

  constructor(
    query: QuerySelect,
    base: string,
    graph: string,
    Expressions: typeof ExpressionWriter = ExpressionWriter,
  ) {
    this.names = new Names(query.context, base);
    this.query = query;
    this.graph = `<${graph}>`;
    const objects = partsOf(query).flatMap((part) => (part.type === 'triple' ? (part as TripleNesting).object : []));
    this.expressions = new Expressions(this.names, mentioned(objects), ({ patterns }) => this.tested(patterns));
  }

  /** Gives the query's solutions. `send` gets the rows for a text from the store. */
  solve(send: (text: string) => Promise<Rows['rows']>): Promise<Rows['rows']> {
    const text = this.select(this.query);
    return send(this.expressions.makesIris && isIri(this.names.base) ? `BASE <${this.names.base}> ${text}` : text);
  }

  protected select(query: QuerySelect, beforeWhere: string = ''): string {
    const { variables, distinct, values } = query;
    const columns = variables.flatMap((column) => {
      if (column.type === 'wildcard') return columnsOf(query).map((name) => `?${this.names.variable(name)}`);
      if (column.type === 'term') return this.names.written(column);
      return `(${this.expressions.value(column.expression)} AS ${this.names.written(column.variable)})`;
    });
    const modifiers = [...this.#order(query), ...this.slice(query)];
    return [
      `SELECT ${distinct ? 'DISTINCT ' : ''}${columns.join(' ') || `(1 AS ${this.names.unused()})`} ${beforeWhere}`,
      this.where(query),
      ...modifiers,
      values ? this.values(values) : '',
    ].join(' ');
  }

  /** Writes WHERE, GROUP BY and HAVING. It is called after the rest of the SELECT has been written. */
  protected where({ where, solutionModifiers: { group, having } }: QuerySelect): string {
    const keys = group?.groupings.map((key) => {
      if (!('type' in key)) return `(${this.expressions.write(key.value)} AS ${this.names.written(key.variable)})`;
      return key.subType === 'variable' ? this.names.written(key) : `(${this.expressions.write(key)})`;
    });
    const tests = having?.having.map((test) => `(${this.expressions.write(test)})`);
    const clause = (keyword: string, parts?: string[]): string => (parts ? ` ${keyword} ${parts.join(' ')}` : '');
    return `WHERE ${this.group(where.patterns)}${clause('GROUP BY', keys)}${clause('HAVING', tests)}`;
  }

  *#order(query: QuerySelect): Generator<string> {
    const { order } = query.solutionModifiers;
    if (order) yield 'ORDER BY';
    for (const { descending, expression } of order?.orderDefs ?? []) {
      const object = this.#objectIn(expression, query);
      const keys = object ? this.expressions.sortKeys(expression, object) : [this.expressions.write(expression)];
      for (const key of keys) yield `${descending ? 'DESC' : 'ASC'}(${key})`;
    }
  }

  /** Writes LIMIT and OFFSET. */
  protected *slice({ solutionModifiers }: QuerySelect): Generator<string> {
    const { offset, limit } = solutionModifiers.limitOffset ?? {};
    if (limit !== undefined) yield `LIMIT ${Math.min(limit, MANY)}`;
    if (offset) yield `OFFSET ${Math.min(offset, MANY)}`;
  }

  /** Gives the expression that a sort key stands for, if its value is the object of some triple. */
  #objectIn(key: Expression, { variables }: QuerySelect): Expression | undefined {
    const name = key.subType === 'variable' && key.value;
    const column = variables.find((one) => one.type === 'pattern' && one.variable.value === name);
    const value = column?.type === 'pattern' ? column.expression : key;
    return this.expressions.isObject(isPick(value) ? value.expression[0] : value) ? value : undefined;
  }

  protected group(patterns: Pattern[]): string {
    return `{ ${patterns.map((pattern) => this.pattern(pattern)).join('\n')} }`;
  }

  /** Writes the group of a MINUS or EXISTS. */
  protected tested(patterns: Pattern[]): string {
    return this.group(patterns);
  }

  /** Writes one branch of a UNION. */
  protected branch(patterns: Pattern[]): string {
    return this.group(patterns);
  }

  protected pattern(pattern: Pattern): string {
    switch (pattern.subType) {
      case 'bgp':
        return this.triples(triplesIn(pattern.triples));
      case 'group':
        return this.group(pattern.patterns);
      case 'optional':
        return `OPTIONAL ${this.group(pattern.patterns)}`;
      case 'minus':
        return `MINUS ${this.tested(pattern.patterns)}`;
      case 'union':
        return pattern.patterns
          .map((one) => this.branch(one.subType === 'group' ? one.patterns : [one]))
          .join(' UNION ');
      case 'filter':
        return `FILTER (${this.expressions.write(pattern.expression)})`;
      case 'bind':
        return `BIND (${this.expressions.value(pattern.expression)} AS ${this.names.written(pattern.variable)})`;
      case 'values':
        return this.values(pattern);
      case 'select':
        return this.select(pattern);
      case 'graph':
        // The public endpoint has no named graphs.
        return this.#nothing();
      case 'service':
        throw new QueryError('invalid', 'Write SERVICE without escapes.');
    }
  }

  /** Writes triple patterns with their graph, so that none depends on what the store takes for the default graph. */
  protected triples(triples: PathTriple[]): string {
    const lines = triples.map(
      ([subject, path, object]) => `${this.term(subject)} ${this.path(path)} ${this.term(object)} .`,
    );
    // FROM can name only graphs that are empty.
    if (this.query.datasets.clauses.length > 0) return this.#nothing();
    // Some stores refuse a literal as a subject, and none has one.
    if (triples.some(([subject, { type }]) => subject.subType === 'literal' && type === 'term')) return this.#nothing();
    return `GRAPH ${this.graph} { ${lines.join('\n')} }`;
  }

  #nothing(): string {
    return `GRAPH ${this.graph} { ${NONE} ${NONE} ${this.names.unused()} }`;
  }

  protected term(term: Term): string {
    if (term.subType === 'variable' || term.subType === 'blankNode') return this.names.written(term);
    return storedTerm(term.subType === 'literal' ? this.names.literal(term) : this.names.iri(term));
  }

  protected path(path: Path | TermVariable): string {
    if (path.type === 'term') return this.term(path);
    const items = path.items.map((item) => {
      const isBare = item.type === 'term' || (item.subType === '^' && ['|', '/', '!'].includes(path.subType));
      return isBare ? this.path(item) : `(${this.path(item)})`;
    });
    if (path.subType === '|' || path.subType === '/') return items.join(path.subType);
    return path.subType === '^' || path.subType === '!' ? path.subType + items[0] : items[0] + path.subType;
  }

  protected values({ variables, values }: PatternValues): string {
    const rows = values.map((row) => {
      const cells = variables.map(({ value }) => (Object.hasOwn(row, value) ? row[value] : undefined));
      return `(${cells.map((cell) => (cell ? this.term(cell) : 'UNDEF')).join(' ') || '1'})`;
    });
    const columns = variables.map((variable) => this.names.written(variable));
    return `VALUES (${columns.join(' ') || this.names.unused()}) { ${rows.join(' ')} }`;
  }
}
