import type { DuckDBConnection, DuckDBInstance, DuckDBValue } from '@duckdb/node-api';
import { LRUCache } from 'lru-cache';
import type { Term } from '../../../rdf/terms.ts';
import { type DuckDbLimits, openDuckDb, sqlString } from '../../../support/duckdb.ts';
import { type IndexFiles, JOIN_OPTIMISERS, prepare } from './build.ts';
import { hashSql, termOf, unpackedSql } from './terms.ts';

/** The id of a term that the index lacks. It matches nothing. */
export const UNKNOWN = -1;

/** Up to this many rows of a join's small side are used to look up, or skip, the rows of its large side. */
const FEW_ROWS = 2048;
/** Beyond this many terms, reading through all terms is quicker than looking up a few at a time. */
const MANY_TERMS = 16_000;
/**
 * DuckDB's estimates are for whole tables and mean little for one property, so the translator orders the joins. The
 * other two optimisations move filters up above joins, and read a table twice for a LIMIT.
 */
const UNWANTED = [...JOIN_OPTIMISERS, 'filter_pullup', 'late_materialization'];

/** An open index, as the views `terms`, `spo` and `pos`, which have its changes applied. */
export class Database {
  readonly hasChanges: boolean;
  /** Runs the statement of a query. Terms are looked up over another connection, while its rows are being read. */
  readonly statements: DuckDBConnection;
  readonly #lookUps: DuckDBConnection;
  readonly #instance: DuckDBInstance;
  readonly #ids = new LRUCache<string, number>({ maxSize: 2 ** 22, sizeCalculation: (_, key) => 100 + key.length });
  readonly #counts = new LRUCache<string, number>({ max: 10_000 });
  #keepsOrder = false;

  private constructor(instance: DuckDBInstance, connections: [DuckDBConnection, DuckDBConnection], files: IndexFiles) {
    this.#instance = instance;
    [this.statements, this.#lookUps] = connections;
    this.hasChanges = files.changes !== undefined;
  }

  static async open(files: IndexFiles, limits: DuckDbLimits): Promise<Database> {
    const instance = await openDuckDb(':memory:', limits, { disabled_optimizers: UNWANTED.join() });
    const connection = await instance.connect();
    const view = (name: string, changed: string): string =>
      `CREATE VIEW ${name} AS FROM base.${name} ${files.changes ? changed : ''};`;
    const triples = 'ANTI JOIN changes.removed USING (s, p, o) UNION ALL FROM changes.added';
    await prepare(connection);
    await connection.run(`
      ATTACH ${sqlString(files.base)} AS base (READ_ONLY);
      ${files.changes ? `ATTACH ${sqlString(files.changes)} AS changes (READ_ONLY);` : ''}
      ${view('spo', triples)}
      ${view('pos', triples)}
      ${view('terms', 'UNION ALL SELECT id, type, text FROM changes.terms')}
      ${view('hashes', `UNION ALL SELECT ${hashSql({ type: 'type', text: 'text' })}, id FROM changes.terms`)}
      SET GLOBAL dynamic_or_filter_threshold = ${FEW_ROWS};
      SET enable_external_access = false;
      SET allowed_configs = ['threads'];
      SET lock_configuration = true`);
    return new Database(instance, [connection, await instance.connect()], files);
  }

  /** With `isKept`, later statements run on one thread, which is the only way for a join to keep its rows in order. */
  async keepOrder(isKept: boolean): Promise<void> {
    if (isKept !== this.#keepsOrder) await this.statements.run(isKept ? 'SET threads = 1' : 'RESET threads');
    this.#keepsOrder = isKept;
  }

  /** Finds the ids of packed terms. */
  async idsOf(terms: Iterable<string>): Promise<Map<string, number>> {
    const ids = new Map([...terms].map((term) => [term, this.#ids.get(term)]));
    const wanted = [...ids.keys()].filter((term) => ids.get(term) === undefined);
    if (wanted.length > 0) {
      const given = `SELECT unnest(from_json($1, '["VARCHAR"]')) AS packed`;
      const sql = `SELECT packed, id FROM (${withIds(given, 'packed', 'id')})`;
      const found = new Map((await this.#rows(sql, JSON.stringify(wanted))) as [string, number][]);
      for (const term of wanted) {
        ids.set(term, found.get(term) ?? UNKNOWN);
        this.#ids.set(term, ids.get(term));
      }
    }
    return ids as Map<string, number>;
  }

  async termsOf(ids: Set<number>): Promise<Map<number, Term>> {
    const sql = `SELECT terms.* FROM terms JOIN (SELECT unnest(from_json($1, '["INTEGER"]')) AS id) USING (id)`;
    const [wanted, terms] = [[...ids], new Map<number, Term>()];
    const atOnce = ids.size > MANY_TERMS ? ids.size : FEW_ROWS;
    while (wanted.length > 0) {
      const rows = (await this.#rows(sql, JSON.stringify(wanted.splice(-atOnce)))) as [number, string, string][];
      for (const [id, type, text] of rows) terms.set(id, termOf(type, text));
    }
    return terms;
  }

  /** Counts the triples of the base that meet an SQL condition. */
  async count(condition: string): Promise<number> {
    const count =
      this.#counts.get(condition) ?? Number((await this.#rows(`SELECT count(*) FROM base.pos WHERE ${condition}`))[0]);
    this.#counts.set(condition, count);
    return count;
  }

  close(): void {
    this.statements.closeSync();
    this.#lookUps.closeSync();
    this.#instance.closeSync();
  }

  async #rows(sql: string, ...values: string[]): Promise<DuckDBValue[][]> {
    return (await this.#lookUps.runAndReadAll(sql, values)).getRows();
  }
}

/** SQL for those rows of a query whose packed term is in the index, with its id in a further column. */
export function withIds(rows: string, packed: string, id: string): string {
  const { type, text } = unpackedSql(packed);
  const candidates = `SELECT * EXCLUDE (hash) FROM hashes JOIN (${rows}) ON hash = ${hashSql({ type, text })}`;
  return `SELECT * EXCLUDE (id, type, text), id AS ${id} FROM terms JOIN (${candidates}) USING (id)
    WHERE (type = ${type} AND text = ${text}) IS TRUE`;
}
