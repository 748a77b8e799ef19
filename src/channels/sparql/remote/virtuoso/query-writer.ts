// Writes a query so as to avoid what Virtuoso 7.2.5 gets wrong.
import type { Path, Pattern, PatternBind, QuerySelect, TermVariable } from '@traqula/rules-sparql-1-1';
import { XSD } from '../../../../rdf/terms.ts';
import { QueryError } from '../../query.ts';
import { partsOf } from '../../service/syntax.ts';
import type { Rows } from '../dialect.ts';
import { bounded } from '../expressions.ts';
import { columnsOf, isPick, MANY, QueryWriter } from '../query-writer.ts';
import { VirtuosoExpressions } from './expressions.ts';
import { digitsOf, mayBeRounded, withDigits } from './numbers.ts';
import { keepingLiterals, withStepsSpelledOut } from './paths.ts';

/** Whether a subquery only counts or sums. It is then not wrapped, so that Virtuoso can use FILTER and MINUS on it. */
function onlyTallies({ variables, solutionModifiers }: QuerySelect): boolean {
  const parts = partsOf([variables, solutionModifiers]) as { aggregation?: string }[];
  return (
    variables.every((column) => column.type !== 'pattern' || column.expression.subType === 'aggregate') &&
    !parts.some((part) => isPick(part) || part.aggregation === 'group_concat')
  );
}

export class VirtuosoWriter extends QueryWriter {
  declare protected readonly expressions: VirtuosoExpressions;

  constructor(query: QuerySelect, base: string, graph: string) {
    super(query, base, graph, VirtuosoExpressions);
    // A definition may use an earlier BIND or a later subquery, so they are read in both directions.
    const definitions = partsOf(query).filter((part) => 'variable' in part && 'expression' in part) as PatternBind[];
    for (const definition of [...definitions.toReversed(), ...definitions]) this.expressions.define(definition);
  }

  /** If the answer has numbers that Virtuoso has rounded, the query is sent again to ask for their digits too. */
  override async solve(send: (text: string) => Promise<Rows['rows']>): Promise<Rows['rows']> {
    const dataset = `FROM ${this.graph} FROM NAMED ${this.graph}`;
    const rows = await send(this.select(this.query, dataset));
    const { hasQuotients } = this.expressions;
    const keys = columnsOf(this.query).map((name) => this.names.variable(name));
    const rounded = keys.filter((key) => rows.some((row) => mayBeRounded(row[key], hasQuotients)));
    if (rounded.length === 0) return rows;
    const columns = rounded.map((key) => `(${digitsOf(`?${key}`)} AS ?${key}_digits)`);
    const exact = await send(this.select(this.query, `${columns.join(' ')} ${dataset}`));
    for (const row of exact) {
      for (const key of rounded) {
        const [cell, digits] = [row[key], row[`${key}_digits`]];
        if (cell && digits && mayBeRounded(cell, hasQuotients)) row[key] = withDigits(cell, String(digits.value));
      }
    }
    return exact;
  }

  protected override select(query: QuerySelect, beforeWhere?: string): string {
    const outer = this.expressions.aggregates;
    this.expressions.aggregates = query !== this.query && onlyTallies(query) ? undefined : new Map();
    const text = super.select(query, beforeWhere);
    this.expressions.aggregates = outer;
    return text;
  }

  /**
   * Groups are made in a subquery, with their keys bound first. In one query Virtuoso would split the groups of an IF,
   * give every row the last row's value of an IF, and not sort by a SAMPLE.
   */
  protected override where(query: QuerySelect): string {
    const { group, having } = query.solutionModifiers;
    const text = this.group(this.#keepingLiterals(query.where.patterns, query.values ? [query.values] : []));
    const test = having?.having.map((one) => this.expressions.write(one)).join(' && ');
    const aggregates = [...(this.expressions.aggregates ?? [])].map(([call, name]) => `(${call} AS ${name})`);
    const inPlace = test ? `HAVING (${test})` : '';
    if (!group && aggregates.length === 0) return `WHERE ${text} ${inPlace}`;
    let binds = '';
    const keys = (group?.groupings ?? []).map((key) => {
      if ('type' in key && key.subType === 'variable') return this.names.written(key);
      const [expression, name] =
        'type' in key ? [key, this.names.unused()] : [key.value, this.names.written(key.variable)];
      const value = this.expressions.value(expression);
      if (value !== name) binds += `BIND (${value} AS ${name}) `;
      return name;
    });
    const grouped = `WHERE ${binds ? `{ ${text} ${binds}}` : text} ${group ? `GROUP BY ${keys.join(' ')}` : ''}`;
    if (!this.expressions.aggregates) return `${grouped} ${inPlace}`;
    // The LIMIT keeps Virtuoso from moving a filter inside, where it cannot compile an IF. In OPTIONAL it loses rows.
    const limit = query === this.query ? `LIMIT ${MANY}` : '';
    const subquery = `SELECT ${[...new Set(keys), ...aggregates].join(' ')} ${grouped} ${limit}`;
    return `WHERE { { ${subquery} } ${test ? `FILTER (${test})` : ''} }`;
  }

  /** Virtuoso wants a LIMIT with an OFFSET, but refuses a large one on sorted rows. */
  protected override *slice(query: QuerySelect): Generator<string> {
    const { order, limitOffset } = query.solutionModifiers;
    if (limitOffset?.offset && limitOffset.limit === undefined && !order) yield `LIMIT ${MANY}`;
    yield* super.slice(query);
  }

  /** With GROUP BY in a MINUS or EXISTS, Virtuoso would give each row the last one's values. */
  protected override tested(patterns: Pattern[]): string {
    if (partsOf(patterns).some((part) => (part as Partial<QuerySelect>).solutionModifiers?.group)) {
      throw new QueryError(
        'invalid',
        'The store cannot do GROUP BY within MINUS or EXISTS. Put that subquery in OPTIONAL, and test it with BOUND.',
      );
    }
    return this.group(this.#keepingLiterals(patterns, []));
  }

  /** Virtuoso would drop a branch that has no triples, such as one of only VALUES, unless it has a BIND. */
  protected override branch(patterns: Pattern[]): string {
    const text = this.group(patterns);
    if (patterns.some(({ subType }) => ['bgp', 'bind', 'select'].includes(subType))) return text;
    return `${text.slice(0, -1)} BIND (1 AS ${this.names.unused()}) }`;
  }

  protected override pattern(pattern: Pattern): string {
    const text = super.pattern(pattern);
    if (pattern.subType !== 'values' || pattern.values.length !== 1 || !text.includes(`^^<${XSD}boolean>`)) return text;
    // If VALUES has only one row, Virtuoso turns a boolean into an integer. So the row is written twice.
    return `{ SELECT DISTINCT * { ${this.values({ ...pattern, values: [...pattern.values, ...pattern.values] })} } }`;
  }

  protected override path(path: Path | TermVariable): string {
    return bounded(super.path(path.type === 'term' ? path : withStepsSpelledOut(path)));
  }

  #keepingLiterals(patterns: Pattern[], around: Pattern[]): Pattern[] {
    // No variable of the client's has a question mark in its name.
    const fresh = (): TermVariable =>
      ({ type: 'term', subType: 'variable', value: this.names.unused() }) as TermVariable;
    return keepingLiterals(patterns, around, fresh);
  }
}
