// Answers a query from an open index: translates it, runs the statement, and writes its rows a batch at a time.
import { randomBytes } from 'node:crypto';
import { type DuckDBValue, ResultReturnType } from '@duckdb/node-api';
import type { Store } from 'oxigraph/web.js';
import { isSyntaxName, SYNTAXES } from '../../../rdf/syntaxes.ts';
import { type Term, type Triple, termKey, XSD } from '../../../rdf/terms.ts';
import type { Serialiser } from '../../../support/serialiser.ts';
import { type Limits, type Query, QueryError, type ResultFormat, refuseOver } from '../query.ts';
import { withoutServices } from '../service/local.ts';
import { booleanAs, type TermRow, tableSerialiser } from '../tables.ts';
import { type Algebra, type AlgebraTerm, constantOf, type Parsed, parsed, variablesIn } from './algebra.ts';
import type { Database } from './database.ts';
import { evaluateCall, oxigraphFunction } from './oxigraph-calls.ts';
import { described } from './sql/describe.ts';
import { type Column, orderSql, type Relation } from './sql/relation.ts';
import { Statement } from './sql/statement.ts';
import { translate } from './sql/translate.ts';
import { unpackTerm } from './terms.ts';

/** The texts of this many cells are fetched together, since a fetch may read all of the index's terms. */
const CELLS_PER_BATCH = 300_000;
/** A graph's triples are remembered up to this number, to leave out repeats. Further repeats mean the same graph. */
const MAX_REMEMBERED = 1_000_000;

export class DiskEngine {
  readonly #database: Database;
  readonly #store: Store;

  /** `store` is an empty Oxigraph store, which evaluates functions and explains syntax errors. */
  constructor(database: Database, store: Store) {
    this.#database = database;
    this.#store = store;
    database.statements.registerScalarFunction(oxigraphFunction(store));
  }

  /** Gives the text of a query's result in parts. Only one query may be running. */
  async *answer(query: Query, limits: Limits): AsyncGenerator<string> {
    const tsv = async (text: string, base: string): Promise<string> => {
      let whole = '';
      for await (const part of this.#answer({ text, base, format: 'tsv' }, Infinity)) whole += part;
      return whole;
    };
    yield* this.#answer({ ...query, text: await withoutServices({ tsv }, query, limits) }, limits.maxResults);
  }

  async *#answer(query: Query, maxResults: number): AsyncGenerator<string> {
    const { algebra, base, selectsAll } = this.#parsed(query);
    const statement = await Statement.for(this.#database, algebra, base);
    const solutions = translate(algebra, { statement, isOutermost: true });
    const form = formOf(algebra);
    const { format } = query;
    if (isSyntaxName(format) !== (form.type === 'construct' || form.type === 'describe')) {
      throw new QueryError('invalid', `The result of this query cannot be written as ${format}.`);
    }
    if (isSyntaxName(format)) {
      const triples =
        form.type === 'construct'
          ? constructed(form.template, this.#rows(solutions, variablesIn(form.template)))
          : (this.#rows(described(solutions, (form as Algebra.Describe).terms), ['s', 'p', 'o']) as AsyncGenerator<
              Triple[]
            >);
      yield* written(SYNTAXES[format].serialiser(new Map()), triples, maxResults, 'triples');
    } else if (form.type === 'project') {
      const variables = form.variables.map(({ value }) => value);
      if (selectsAll) variables.sort();
      yield* written(
        tableSerialiser(variables, format, query.flat),
        this.#rows(solutions, variables),
        maxResults,
        'rows',
      );
    } else {
      let isFound = false;
      for await (const rows of this.#rows({ ...solutions, order: [] }, [], 'LIMIT 1')) isFound ||= rows.length > 0;
      yield booleanAs(format as ResultFormat, isFound);
    }
  }

  #parsed({ text, base }: Query): Parsed {
    try {
      return parsed(text, base);
    } catch (error) {
      // If Oxigraph cannot read the query either, it throws the error that a site in memory would give.
      if (!(error instanceof RangeError)) this.#store.query(text, { base_iri: base, results_format: undefined });
      throw error;
    }
  }

  /** Runs the statement for a relation, and gives its terms for some variables. */
  async *#rows(relation: Relation, variables: string[], limit: string = ''): AsyncGenerator<TermRow[]> {
    const { statement, order } = relation;
    // A call that Oxigraph refuses, such as one to an unknown function, is an error even if no row reaches it.
    for (const call of statement.calls) if (call.expression.startsWith('<')) evaluateCall(this.#store, call, [[]]);
    const columns = variables.map((variable) => relation.columns.get(variable));
    const list = columns.map((column) => column?.name ?? 'NULL').join(', ') || '1';
    const { sql, values } = statement.finish(`SELECT ${list} FROM (${relation.sql}) ${orderSql(order)} ${limit}`);
    await this.#database.keepOrder(statement.isPaged);
    const result = await this.#database.statements.stream(sql, values);
    let rows: DuckDBValue[][] = [];
    for (let chunk = await result.fetchChunk(); chunk?.rowCount; chunk = await result.fetchChunk()) {
      chunk.appendToRows(rows);
      if (rows.length * (columns.length + 1) < CELLS_PER_BATCH) continue;
      yield await this.#termsOf(rows, columns);
      rows = [];
    }
    // DuckDB's client takes an error in a stream for its end, and hides the reason. A second run, unstreamed, throws it.
    if (result.returnType === ResultReturnType.INVALID) {
      await this.#database.statements.run(`SELECT max(hash(*COLUMNS(*))) FROM (${sql})`, values);
      throw new QueryError('unavailable', 'The query failed before its result was complete. Try again shortly.');
    }
    yield await this.#termsOf(rows, columns);
  }

  async #termsOf(rows: DuckDBValue[][], columns: (Column | undefined)[]): Promise<TermRow[]> {
    const ids = new Set<number>();
    for (const row of rows) for (const value of row) if (typeof value === 'number') ids.add(value);
    const terms = await this.#database.termsOf(columns.length > 0 ? ids : new Set());
    return rows.map((row) =>
      columns.map((column, index) => {
        const value = row[index];
        if (!column || value === null) return undefined;
        if (column.form === 'id') return terms.get(value as number);
        return column.form === 'packed'
          ? unpackTerm(value as string)
          : { text: String(value), datatype: XSD + column.form };
      }),
    );
  }
}

function formOf(operation: Algebra.Operation): Algebra.Operation {
  const isModifier = ['from', 'slice', 'distinct', 'reduced'].includes(operation.type);
  return isModifier ? formOf((operation as Algebra.Slice).input) : operation;
}

async function* written<Item>(
  { head, separator, tail, write }: Serialiser<Item[]>,
  batches: AsyncIterable<Item[]>,
  maxResults: number,
  unit: 'rows' | 'triples',
): AsyncGenerator<string> {
  yield head;
  let count = 0;
  for await (const items of batches) {
    refuseOver(maxResults, count + items.length, unit);
    if (items.length > 0) yield (count > 0 ? separator : '') + write(items);
    count += items.length;
  }
  yield tail;
}

/** Fills in a template for each row, whose cells are those of the template's variables. */
async function* constructed(template: Algebra.Pattern[], batches: AsyncIterable<TermRow[]>): AsyncGenerator<Triple[]> {
  const variables = variablesIn(template);
  const prefix = `_:b${randomBytes(8).toString('hex')}`;
  const filler = (term: AlgebraTerm): ((row: TermRow, number: number) => Term | undefined) => {
    const [variable] = variablesIn(term);
    const index = variables.indexOf(variable as string);
    if (term.termType === 'BlankNode') return (_, number) => `${prefix}x${number}x${index}`;
    const constant = variable ? undefined : constantOf(term);
    return (row) => constant ?? row[index];
  };
  const patterns = template.map(({ subject, predicate, object }) => [subject, predicate, object].map(filler));
  const seen = new Set<string>();
  let number = 0;
  for await (const rows of batches) {
    let triples: Triple[] = [];
    for (const row of rows) {
      number++;
      for (const pattern of patterns) {
        const [subject, predicate, object] = pattern.map((fill) => fill(row, number));
        if (typeof subject !== 'string' || typeof predicate !== 'string' || predicate.startsWith('_:') || !object)
          continue;
        const key = `${subject} ${predicate} ${termKey(object)}`;
        if (!seen.has(key)) triples.push([subject, predicate, object]);
        if (seen.size < MAX_REMEMBERED) seen.add(key);
      }
      // A long template makes many triples of each row, and the limits are checked only between batches.
      if (3 * triples.length < CELLS_PER_BATCH) continue;
      yield triples;
      triples = [];
    }
    yield triples;
  }
}
