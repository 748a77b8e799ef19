// Writes the two files of the index on disk. Neither is changed afterwards, because DuckDB allows a file to have either
// one writer or several readers.
//
//   base      terms (id, type, text), hashes (hash, id), and the triples (s, p, o) in two orders: spo and pos
//   changes   terms that the base lacks, with their place in its order; and the triples added and removed since
import { join } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import { openDuckDb, sqlString } from '../../../support/duckdb.ts';
import { Spool } from '../../../support/spool.ts';
import { type Change, defineGiven } from './given.ts';
import { hashSql, idSql, kindSql, sortKeysSql } from './terms.ts';

/** The paths of an index's files. */
export interface IndexFiles {
  base: string;
  changes?: string;
}

const MEMORY_MEGABYTES = 900;
/** This is no real limit, since a build's need follows from the catalogue. */
const TEMP_MEGABYTES = 2 ** 20;
/** The index on the terms' ids takes about this much memory for each, and cannot go to disk while it is built. */
const INDEX_BYTES_PER_TERM = 16;
const FILE_FORMAT = `STORAGE_VERSION 'v1.5.0'`;
/** A new term is placed first among every so many terms of the base, and then among those between two of them. */
const STRIDE = 64;
/** We turn these off, since DuckDB chooses worse than we do which side of a join to keep in memory (the right). */
export const JOIN_OPTIMISERS = ['join_order', 'build_side_probe_side'];
const TERM = { type: 'type', text: 'text' };

/** Writes a base to a new file, and returns its number of triples. `scratch` is an empty folder. */
export function writeBase(path: string, batches: Iterable<Change>, scratch: string): Promise<number> {
  return withGiven(batches, scratch, async (connection) => {
    await connection.run(`
      ATTACH ${sqlString(path)} AS base (${FILE_FORMAT});
      -- Further threads would spin while they waited for the given rows, which come one chunk at a time.
      SET threads = 1;
      CREATE TABLE base.terms AS
        WITH sorted AS (FROM given_terms() ORDER BY ${sortKeysSql(TERM).join(', ')}),
        -- Windows without an ORDER BY of their own run in the order of their rows, and take no memory.
        marked AS (SELECT *, text IS DISTINCT FROM lag(text) OVER () OR type <> lag(type) OVER () AS is_first FROM sorted),
        numbered AS (SELECT *, ${idSql(kindSql('type'), 'sum(is_first::INTEGER) OVER (ROWS UNBOUNDED PRECEDING)')} AS id FROM marked)
        SELECT id, type, text FROM numbered WHERE note_id(n, id, is_first);
      -- Equal triples are neighbours once sorted, so this is quicker than DISTINCT.
      CREATE TABLE base.spo AS SELECT * FROM (SELECT s, p, o FROM given_triples() ORDER BY s, p, o)
        QUALIFY o IS DISTINCT FROM lag(o) OVER () OR p <> lag(p) OVER () OR s <> lag(s) OVER ();
      RESET threads;
      CREATE TABLE base.hashes AS SELECT ${hashSql(TERM)} AS hash, id FROM base.terms ORDER BY hash;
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
export function writeChanges(
  path: string,
  index: IndexFiles,
  batches: Iterable<Change>,
  scratch: string,
): Promise<void> {
  return withGiven(batches, scratch, async (connection) => {
    await connection.run(`
      ATTACH ${sqlString(index.base)} AS base (READ_ONLY);
      ${index.changes ? `ATTACH ${sqlString(index.changes)} AS old (READ_ONLY);` : NO_CHANGES}
      ATTACH ${sqlString(path)} AS changes (${FILE_FORMAT});

      CREATE TABLE given AS FROM given_terms();
      CREATE TABLE known AS SELECT * FROM (FROM base.terms UNION ALL SELECT id, type, text FROM old.terms)
        SEMI JOIN given USING (type, text);
      CREATE TABLE fresh AS SELECT *, sort_key(type, text) AS key
        FROM (SELECT DISTINCT type, text FROM given ANTI JOIN known USING (type, text));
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

      CREATE TABLE noted AS SELECT note_id(n, id, true)
        FROM given JOIN (FROM known UNION ALL SELECT id, type, text FROM placed WHERE id NOT IN (SELECT id FROM old.terms))
        USING (type, text);
      CREATE TABLE latest AS SELECT s, p, o, max(step) % 2 = 1 AS is_added FROM given_triples() GROUP BY s, p, o;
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

/** Sets up a connection as both a build and a query need it. */
export async function prepare(connection: DuckDBConnection): Promise<void> {
  const keys = sortKeysSql(TERM).map((key) => `${key}, 'ASC NULLS LAST'`);
  await connection.run(
    `SET GLOBAL TimeZone = 'UTC'; CREATE MACRO sort_key(type, text) AS create_sort_key(${keys.join(', ')})`,
  );
}

/** Opens a scratch database in which `work` can read the batches, through the functions of given.ts. */
async function withGiven<Result>(
  batches: Iterable<Change>,
  scratch: string,
  work: (connection: DuckDBConnection) => Promise<Result>,
): Promise<Result> {
  const limits = {
    memoryMegabytes: MEMORY_MEGABYTES,
    tempFolder: join(scratch, 'temp'),
    tempMegabytes: TEMP_MEGABYTES,
  };
  const instance = await openDuckDb(':memory:', limits, { disabled_optimizers: JOIN_OPTIMISERS.join() });
  const connection = await instance.connect();
  const spool = new Spool(scratch);
  try {
    await prepare(connection);
    defineGiven(connection, batches, spool);
    return await work(connection);
  } finally {
    spool.close();
    connection.closeSync();
    instance.closeSync();
  }
}
