// Writes the two files of the index on disk. Neither is changed afterwards, because DuckDB allows a file to have either
// one writer or several readers.
//
//   base      terms (id, type, text), hashes (hash, id), and the triples (s, p, o) in two orders: spo and pos
//   changes   terms that the base lacks, with their place in its order; and the triples added and removed since
import { join } from 'node:path';
import {
  type DuckDBConnection,
  DuckDBDataChunk,
  type DuckDBType,
  type DuckDBValue,
  INTEGER,
  VARCHAR,
} from '@duckdb/node-api';
import { openDuckDb, sqlString } from '../../../support/duckdb.ts';
import type { Batch } from './batch.ts';
import { hashSql, idSql, kindSql, sortKeysSql } from './terms.ts';

/** A batch of a patch has either removed or added triples. The last batch that has a triple decides. */
export interface Change extends Batch {
  isRemoved?: boolean;
}

type Changes = AsyncIterable<Change> | Iterable<Change>;

/** The paths of an index's files. */
export interface IndexFiles {
  base: string;
  changes?: string;
}

const MEMORY_MEGABYTES = 900;
/** This is no real limit, since a build's need follows from the catalogue. */
const TEMP_MEGABYTES = 2 ** 20;
const CHUNK_ROWS = 2048;
/** The index on the terms' ids takes about this much memory for each, and cannot go to disk while it is built. */
const INDEX_BYTES_PER_TERM = 16;
const LAYOUT = `STORAGE_VERSION 'v1.5.0'`;
/** A new term is placed first among every so many terms of the base, and then among those between two of them. */
const STRIDE = 64;
/** DuckDB keeps the right side of a join in memory. Its own choice of that side is worse than ours. */
const JOINS_AS_WRITTEN = { disabled_optimizers: 'join_order,build_side_probe_side' };
const TERM = { type: 'type', text: 'text' };

/** Writes a base to a new file, and returns its number of triples. `scratch` is an empty folder. */
export function writeBase(path: string, batches: Changes, scratch: string): Promise<number> {
  return withStaged(batches, scratch, async (connection) => {
    await connection.run(`
      ATTACH ${sqlString(path)} AS base (${LAYOUT});
      CREATE TABLE sorted AS FROM given_terms ORDER BY ${sortKeysSql(TERM).join(', ')};
      DROP TABLE given_terms;
      -- Windows without an ORDER BY of their own run in the table's order, and take no memory.
      CREATE VIEW numbered AS
        SELECT *, ${idSql(kindSql('type'), 'sum(is_first::INTEGER) OVER (ROWS UNBOUNDED PRECEDING)')} AS id
        FROM (SELECT *, text IS DISTINCT FROM lag(text) OVER () OR type <> lag(type) OVER () AS is_first FROM sorted);
      CREATE TABLE ids AS SELECT n, id FROM numbered;
      CREATE TABLE base.terms AS SELECT id, type, text FROM numbered WHERE is_first;
      DROP TABLE sorted;
      CREATE TABLE base.hashes AS SELECT ${hashSql(TERM)} AS hash, id FROM base.terms ORDER BY hash;
      CREATE TABLE triples AS SELECT s, p, o FROM (${GIVEN_BY_ID});
      DROP TABLE given;
      CREATE TABLE base.spo AS SELECT DISTINCT * FROM triples ORDER BY s, p, o;
      DROP TABLE triples;
      CREATE TABLE base.pos AS FROM base.spo ORDER BY p, o, s`);
    const count = async (table: string): Promise<number> =>
      Number((await connection.runAndReadAll(`SELECT count(*) FROM base.${table}`)).value(0, 0));
    const megabytes = MEMORY_MEGABYTES + Math.ceil(((await count('terms')) * INDEX_BYTES_PER_TERM) / 2 ** 20);
    await connection.run(
      `SET memory_limit = '${megabytes}MiB'; CREATE INDEX by_id ON base.terms (id); CHECKPOINT base`,
    );
    return count('spo');
  });
}

/** Writes a new file of changes, with those of `index` and then those of the batches. */
export function writeChanges(path: string, index: IndexFiles, batches: Changes, scratch: string): Promise<void> {
  return withStaged(batches, scratch, async (connection) => {
    await connection.run(`
      ATTACH ${sqlString(index.base)} AS base (READ_ONLY);
      ${index.changes ? `ATTACH ${sqlString(index.changes)} AS old (READ_ONLY);` : NO_CHANGES}
      ATTACH ${sqlString(path)} AS changes (${LAYOUT});

      CREATE TABLE known AS SELECT * FROM (FROM base.terms UNION ALL SELECT id, type, text FROM old.terms)
        SEMI JOIN given_terms USING (type, text);
      CREATE TABLE fresh AS SELECT *, sort_key(type, text) AS key
        FROM (SELECT DISTINCT type, text FROM given_terms ANTI JOIN known USING (type, text));
      CREATE TABLE near AS SELECT fresh.*, coalesce(number // ${STRIDE}, 0) AS stride FROM fresh ASOF LEFT JOIN
        (SELECT rowid AS number, sort_key(type, text) AS key FROM base.terms WHERE rowid % ${STRIDE} = 0) AS sample USING (key);
      CREATE TABLE neighbours AS SELECT id, sort_key(type, text) AS key
        FROM base.terms SEMI JOIN near ON terms.rowid // ${STRIDE} = stride;
      CREATE TABLE placed AS
        SELECT ${idSql(kindSql('type'), 'total + row_number() OVER ()')} AS id,
          type, text, coalesce(neighbours.id, 0) AS follows
        FROM near ASOF LEFT JOIN neighbours USING (key),
          (SELECT (SELECT count(*) FROM base.terms) + (SELECT count(*) FROM old.terms) AS total)
        UNION ALL SELECT id, type, text, floor(place) FROM old.terms;
      CREATE TABLE changes.terms AS SELECT id, type, text,
          follows + row_number() OVER (ORDER BY sort_key(type, text)) / (count(*) OVER () + 1) AS place
        FROM placed ORDER BY id;

      CREATE TABLE ids AS SELECT n, id
        FROM given_terms JOIN (FROM known UNION ALL SELECT id, type, text FROM placed WHERE id NOT IN (SELECT id FROM old.terms))
        USING (type, text);
      CREATE TABLE latest AS SELECT s, p, o, max(step) % 2 = 1 AS is_added FROM (${GIVEN_BY_ID}) GROUP BY s, p, o;
      CREATE TABLE in_base AS FROM base.spo SEMI JOIN latest USING (s, p, o);
      CREATE TABLE changes.added AS FROM old.added ANTI JOIN latest USING (s, p, o)
        UNION ALL SELECT s, p, o FROM latest ANTI JOIN in_base USING (s, p, o) WHERE is_added ORDER BY p, o, s;
      CREATE TABLE changes.removed AS FROM old.removed ANTI JOIN latest USING (s, p, o)
        UNION ALL SELECT s, p, o FROM latest SEMI JOIN in_base USING (s, p, o) WHERE NOT is_added ORDER BY p, o, s;
      CHECKPOINT changes`);
  });
}

const NO_CHANGES = `CREATE SCHEMA old; CREATE TABLE old.terms AS SELECT *, 0::DOUBLE AS place FROM base.terms LIMIT 0;
  CREATE TABLE old.added AS FROM base.spo LIMIT 0; CREATE TABLE old.removed AS FROM old.added;`;

/** Few of the terms are subjects or properties, and a join with only those is quicker. */
const GIVEN_BY_ID = `SELECT a.id AS s, b.id AS p, c.id AS o, step FROM given
  JOIN (FROM ids SEMI JOIN (SELECT DISTINCT s AS n FROM given) USING (n)) a ON a.n = given.s
  JOIN (FROM ids SEMI JOIN (SELECT DISTINCT p AS n FROM given) USING (n)) b ON b.n = given.p
  JOIN ids c ON c.n = given.o`;

/** Sets up a connection as both a build and a query need it. */
export async function prepare(connection: DuckDBConnection): Promise<void> {
  const keys = sortKeysSql(TERM).map((key) => `${key}, 'ASC NULLS LAST'`);
  await connection.run(
    `SET GLOBAL TimeZone = 'UTC'; CREATE MACRO sort_key(type, text) AS create_sort_key(${keys.join(', ')})`,
  );
}

/** Puts the batches in the tables `given_terms` and `given` of a scratch database, for `work` to sort out. */
async function withStaged<Result>(
  batches: Changes,
  scratch: string,
  work: (connection: DuckDBConnection) => Promise<Result>,
): Promise<Result> {
  const limits = {
    memoryMegabytes: MEMORY_MEGABYTES,
    tempFolder: join(scratch, 'temp'),
    tempMegabytes: TEMP_MEGABYTES,
  };
  const instance = await openDuckDb(join(scratch, 'staged.duckdb'), limits, JOINS_AS_WRITTEN);
  const connection = await instance.connect();
  try {
    await prepare(connection);
    await connection.run(`CREATE TABLE given_terms (n INTEGER, type VARCHAR, text VARCHAR);
      CREATE TABLE given (s INTEGER, p INTEGER, o INTEGER, step INTEGER)`);
    const terms = await tableWriter(connection, 'given_terms', [INTEGER, VARCHAR, VARCHAR]);
    const given = await tableWriter(connection, 'given', [INTEGER, INTEGER, INTEGER, INTEGER]);
    let [first, count] = [0, 0];
    for await (const { types, texts, triples, isRemoved } of batches) {
      const step = 2 * count++ + (isRemoved ? 0 : 1);
      const term = (position: number) => (row: number) => first + (triples[3 * row + position] as number);
      terms.add(texts.length, [(row) => first + row, (row) => types[row] as string, (row) => texts[row] as string]);
      given.add(triples.length / 3, [term(0), term(1), term(2), () => step]);
      first += texts.length;
    }
    terms.close();
    given.close();
    return await work(connection);
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

interface TableWriter {
  add(rows: number, columns: ((row: number) => DuckDBValue)[]): void;
  close(): void;
}

async function tableWriter(connection: DuckDBConnection, table: string, types: DuckDBType[]): Promise<TableWriter> {
  const appender = await connection.createAppender(table);
  // One chunk serves for all rows, since a chunk's memory is freed only when the garbage is next collected.
  const chunk = DuckDBDataChunk.create(types);
  return {
    add(rows, columns) {
      for (let start = 0; start < rows; start += CHUNK_ROWS) {
        chunk.reset();
        const length = Math.min(CHUNK_ROWS, rows - start);
        chunk.rowCount = length;
        for (const [index, valueAt] of columns.entries()) {
          const vector = chunk.getColumnVector(index);
          for (let row = 0; row < length; row++) vector.setItem(row, valueAt(start + row));
          vector.flush();
        }
        appender.appendDataChunk(chunk);
      }
    },
    close: () => appender.closeSync(),
  };
}
