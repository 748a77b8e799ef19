import type { Term } from '../../../../rdf/terms.ts';
import { QueryError, TOO_DEEP } from '../../query.ts';
import { type Algebra, type AlgebraTerm, constantOf, nodesOf, termsIn, variableOf } from '../algebra.ts';
import { type Database, UNKNOWN } from '../database.ts';
import type { Call } from '../oxigraph-calls.ts';
import { packTerm } from '../terms.ts';

/**
 * The most columns and tables in a statement. Each level of nested paths or EXISTS can double them, and the limit on
 * memory is not checked during a translation.
 */
const MAX_NAMES = 50_000;

/**
 * The SQL statement that one query becomes. Nothing that a client wrote is put in its text: a term becomes an id or a
 * parameter, and a variable a column with a name of ours.
 */
export class Statement {
  readonly hasChanges: boolean;
  /** With FROM, the default graph is another one, and so has no triples. */
  readonly isGraphEmpty: boolean;
  /** It has LIMIT or OFFSET without ORDER BY, so its rows must come in the same order each time for pages to fit. */
  isPaged = false;
  readonly calls: Call[] = [];
  readonly now = new Date();
  readonly #base: string;
  readonly #parameters = new Map<string, string>();
  readonly #tables: string[] = [];
  readonly #mentions = new Map<string | undefined, number>();
  readonly #counts = new Map<Algebra.Pattern, number>();
  #ids = new Map<string, number>();
  #names = 0;

  private constructor(database: Database, algebra: Algebra.Operation, base: string) {
    this.hasChanges = database.hasChanges;
    this.isGraphEmpty = algebra.type === 'from';
    this.#base = base;
  }

  /** Looks up all that the translation of a query will need from the index. */
  static async for(database: Database, algebra: Algebra.Operation, base: string): Promise<Statement> {
    const statement = new Statement(database, algebra, base);
    const terms = termsIn(algebra);
    for (const name of terms.map(variableOf)) statement.#mentions.set(name, statement.mentionsOf(name) + 1);
    const constants = terms.filter(({ termType }) => termType === 'NamedNode' || termType === 'Literal');
    statement.#ids = await database.idsOf(constants.map((term) => packTerm(constantOf(term))));
    for (const node of nodesOf(algebra)) {
      if (node.type !== 'pattern' || !variableOf(node.subject) || variableOf(node.predicate)) continue;
      const object = variableOf(node.object) ? '' : ` AND o = ${statement.idOf(node.object)}`;
      statement.#counts.set(node, await database.count(`p = ${statement.idOf(node.predicate)}${object}`));
    }
    return statement;
  }

  idOf(term: AlgebraTerm): number {
    return this.idOfConstant(constantOf(term));
  }

  idOfConstant(term: Term): number {
    return this.#ids.get(packTerm(term)) ?? UNKNOWN;
  }

  /** About how many triples match a pattern, if it has a variable for its subject but not for its property. */
  countOf(pattern: Algebra.Pattern): number | undefined {
    return this.#counts.get(pattern);
  }

  mentionsOf(variable: string | undefined): number {
    return this.#mentions.get(variable) ?? 0;
  }

  /** A new name for a column or a table. */
  name(): string {
    if (this.#names === MAX_NAMES) throw new QueryError('limit', TOO_DEEP);
    return `c${++this.#names}`;
  }

  parameter(text: string): string {
    if (!this.#parameters.has(text)) this.#parameters.set(text, this.name());
    return `$${this.#parameters.get(text)}::VARCHAR`;
  }

  /** SQL that has Oxigraph evaluate an expression. The arguments and the result are packed terms. */
  oxigraph(expression: string, args: string[], kind?: Call['kind']): string {
    const call = { expression, base: this.#base, kind };
    this.calls.push(call);
    return `oxigraph(${[this.parameter(JSON.stringify(call)), ...args].join(', ')})`;
  }

  /** Has a SELECT computed once, and returns the name of its table. */
  table(select: string): string {
    const name = this.name();
    this.#tables.push(`${name} AS MATERIALIZED (${select})`);
    return name;
  }

  /** The whole text around the final SELECT, and the values of the parameters that it uses. */
  finish(select: string): { sql: string; values: Record<string, string> } {
    const sql = this.#tables.length > 0 ? `WITH ${this.#tables.join(',\n')}\n${select}` : select;
    const used = new Set(sql.match(/(?<=\$)c\d+/g));
    const values = [...this.#parameters].flatMap(([text, name]) => (used.has(name) ? [[name, text]] : []));
    return { sql, values: Object.fromEntries(values) };
  }
}
