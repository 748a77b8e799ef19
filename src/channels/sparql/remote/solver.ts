import type { QuerySelect, SolutionModifierLimitOffset } from '@traqula/rules-sparql-1-1';
import { XSD } from '../../../rdf/terms.ts';
import { type Limits, QueryError, refuseOver } from '../query.ts';
import type { Binding } from '../rows.ts';
import type { Tree } from '../service/syntax.ts';
import { OutOfTime, Refusal, type Rows, type StoreClient, TooLong } from './client.ts';
import { asSelect } from './parse.ts';
import { columnsOf, QueryWriter } from './query-writer.ts';
import type { TermTable } from './tables.ts';
import { termIn } from './terms.ts';

/** An answer takes several times its own size while it is read and rewritten. */
const MEMORY_PER_BYTE = 4;
/** A longer answer would not fit in a string. */
const MAX_MEGABYTES = 500;

/** Gets the solutions of one client's query from one graph of the store, within the limits. */
export class Solver {
  readonly #client: StoreClient;
  readonly #graph: string;
  readonly #limits: Limits;
  readonly #megabytes: number;

  constructor(client: StoreClient, graph: string, limits: Limits) {
    this.#client = client;
    this.#graph = graph;
    this.#limits = limits;
    this.#megabytes = Math.min(limits.memory / MEMORY_PER_BYTE, MAX_MEGABYTES);
  }

  /** Sends an ASK as a SELECT, since stores differ in how they answer an ASK. */
  async ask(tree: Tree, base: string): Promise<boolean> {
    const { order: _, ...solutionModifiers } = tree.solutionModifiers;
    const query = limited(asSelect({ ...tree, solutionModifiers }, []), 1);
    return (await this.select(query, base)).rows.length > 0;
  }

  /** If `unit` is given, more than `maxResults` rows are refused, with that word in the message. */
  async select(tree: Tree, base: string, unit?: 'rows' | 'triples'): Promise<TermTable> {
    const { maxResults } = this.#limits;
    // A sorted query gets no LIMIT: stores refuse a large one there, and it would save them little.
    const query =
      unit && !tree.solutionModifiers.order ? limited(tree as QuerySelect, maxResults + 1) : (tree as QuerySelect);
    const writer = new QueryWriter(query, base, this.#graph);
    const variables = columnsOf(query);
    const keys = variables.map((name) => writer.names.variable(name));
    const fetch = async (spelled: string[]): Promise<Rows['rows']> => {
      const { rows, cutAt } = await this.#send(writer.write(spelled));
      if (unit) refuseOver(maxResults, rows.length, unit);
      if (cutAt === undefined || rows.length === query.solutionModifiers.limitOffset?.limit) return rows;
      throw new QueryError(
        'limit',
        `The store cut the result at its own limit of ${cutAt} rows. Use LIMIT and OFFSET, or download a dump.`,
      );
    };
    let rows = await fetch([]);
    // Virtuoso gives six digits of a floating-point number, unless it is asked for its text.
    const rounded = variables.filter((_, i) => rows.some((row) => isFloating(row[keys[i] as string])));
    if (rounded.length > 0) rows = await fetch(rounded);
    const exact = (cell: Binding | undefined, text: Binding | undefined): Binding | undefined =>
      cell && text && isFloating(cell) ? { ...cell, value: text.value } : cell;
    return { variables, rows: rows.map((row) => keys.map((key) => termIn(exact(row[key], row[`${key}_text`])))) };
  }

  /** Applies the size limit to a result that is made here from the store's answers. */
  checkLength(length: number): void {
    if (length > this.#megabytes * 2 ** 20) throw this.#tooLong();
  }

  async #send(text: string): Promise<Rows> {
    try {
      return await this.#client.select(text, this.#limits.timeout, this.#megabytes * 2 ** 20);
    } catch (error) {
      if (error instanceof TooLong) throw this.#tooLong();
      if (error instanceof OutOfTime) {
        throw new QueryError(
          'limit',
          'The store stopped the query at its time limit. Narrow it down, or download a dump.',
        );
      }
      if (!(error instanceof Refusal && error.isAboutContent)) throw error;
      const words = this.#withoutAddresses(error.words) || `status ${error.status}`;
      throw new QueryError(
        error.status === 400 ? 'invalid' : 'remote',
        `The store could not answer the query: ${words}.`,
      );
    }
  }

  #withoutAddresses(words: string): string {
    const { addresses, graphPrefix } = this.#client.access;
    const { host, hostname } = new URL(addresses.query.url);
    return [graphPrefix, host, hostname].reduce((text, address) => text.replaceAll(address, '…'), words);
  }

  #tooLong(): QueryError {
    const limit = `${this.#megabytes} MB (from the setting sparql.memory)`;
    return new QueryError(
      'limit',
      `The result passes the limit of ${limit}. Use LIMIT and OFFSET, or download a dump.`,
    );
  }
}

function limited(query: QuerySelect, most: number): QuerySelect {
  const { limit = most, offset } = query.solutionModifiers.limitOffset ?? {};
  const limitOffset = { limit: Math.min(limit, most), offset } as SolutionModifierLimitOffset;
  return { ...query, solutionModifiers: { ...query.solutionModifiers, limitOffset } };
}

function isFloating(cell: Binding | undefined): boolean {
  return cell?.datatype === `${XSD}double` || cell?.datatype === `${XSD}float`;
}
