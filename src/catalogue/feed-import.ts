// Writes the publisher's feed into a mirror's catalogue.
import { UserError } from '../support/errors.ts';
import { type Sqlite, sqliteCode } from '../support/sqlite.ts';
import { Catalogue } from './catalogue.ts';
import { columnsOf, type Frame, type Head, LISTED, SHOWN, type Table, type Value } from './feed.ts';
import { openCatalogue, withDatabase } from './open.ts';
import { prunePatches } from './patches.ts';
import type { Indexer } from './register/update.ts';
import { isSearchStale, SHOWN_COPY, type ShownCopy } from './search.ts';
import type { Setup } from './setup.ts';
import { type MirrorState, readState, writeState } from './state.ts';

type IndexerOf = (catalogue: Catalogue, setup: Setup) => Indexer;

/** The feed leaves out these columns of `copies`, which may not be NULL. */
const BLANKS = { born: '0', arrival: '0', mapping: "''", failed: '0', source_digest: "''", source_record: "x''" };
const TABLES: Table[] = ['generations', 'records', 'copies', 'referrals', 'patches'];

export function mirrorStateOf({ database }: Catalogue): MirrorState {
  return { ...readState(database, 'mirror'), position: positionOf(database) };
}

/** Notes that no traces of erased records are left in a mirror's data folder. */
export function markScrubbed(data: string): void {
  withDatabase(data, (database) => {
    database.startWriting();
    writeState(database, 'mirror', { ...readState(database, 'mirror'), needsScrub: false });
  });
}

/** The mirror's position in the feed. It has none before its first copy, or after an upgrade has made search stale. */
function positionOf(database: Sqlite): string | undefined {
  return isSearchStale({ database }) ? undefined : readState(database, 'mirror')?.position;
}

/**
 * Imports, in one transaction, the feed that `open` gives for the mirror's position. A feed that is cut short changes
 * nothing and gives nothing.
 */
export async function importFeed(
  data: string,
  open: (position: string | undefined) => AsyncIterable<Frame> | Iterable<Frame>,
  indexerOf: IndexerOf,
): Promise<Head | undefined> {
  const database = openCatalogue(data);
  try {
    database.startWriting();
    database.exec('PRAGMA synchronous = FULL; PRAGMA foreign_keys = OFF; PRAGMA cache_size = -65536; BEGIN IMMEDIATE');
    let feedImport: FeedImport | undefined;
    for await (const frame of open(positionOf(database))) {
      if (frame.kind === 'head') feedImport = new FeedImport(database, frame.head, indexerOf);
      else if (frame.kind === 'replaced') feedImport?.remove(frame.records);
      else if (frame.kind === 'rows') feedImport?.insert(frame.table, frame.rows);
      else if (feedImport) return feedImport.commit();
    }
    return undefined;
  } catch (error) {
    if (!sqliteCode(error)) throw error;
    throw new UserError(
      `${data}: ${(error as Error).message}. Check the free space, and that no other mirror uses it.`,
    );
  } finally {
    database.closeAfterWriting();
  }
}

/** Picks the settings whose change needs a new search index. Any other change reaches the index as changed records. */
function indexFormOf({ baseUrl, sources, datasets, delivery, ...form }: Setup): string {
  return JSON.stringify([form, sources.map(({ tables, properties }) => [tables, properties.length === 0])]);
}

class FeedImport {
  readonly #database: Sqlite;
  readonly #catalogue: Catalogue;
  readonly #head: Head;
  readonly #indexer: Indexer;
  readonly #isReindexing: boolean;
  /** Records with a higher id than this are new to the index. */
  readonly #lastIndexed: number;

  constructor(database: Sqlite, head: Head, indexerOf: IndexerOf) {
    const before = readState(database, 'mirror');
    if (!before) throw new Error("this is not a mirror's catalogue");
    this.#database = database;
    this.#catalogue = new Catalogue(database);
    this.#head = head;
    this.#isReindexing = head.isWhole || indexFormOf(head.setup) !== indexFormOf(this.#catalogue.setup());
    this.#lastIndexed = this.#isReindexing ? 0 : this.#catalogue.lastId();
    // When everything is replaced, the old rows may include records that have been erased since.
    const needsScrub = before.needsScrub || head.hasErased || (head.isWhole && before.position !== undefined);
    writeState(database, 'mirror', { position: head.position, currentAt: head.currentAt, needsScrub });
    writeState(database, 'setup', head.setup);
    writeState(database, 'isSearchStale', false);
    if (head.isWhole) for (const table of TABLES) database.exec(`DELETE FROM ${table}`);
    database.exec('CREATE TEMP TABLE replaced (id INTEGER PRIMARY KEY)');
    this.#indexer = indexerOf(new Catalogue(database), head.setup);
    if (this.#isReindexing) this.#indexer.clear();
  }

  remove(records: number[]): void {
    const ids = JSON.stringify(records);
    if (!this.#isReindexing) {
      const live = `SELECT id FROM records WHERE id ${LISTED} AND copy NOT NULL`;
      for (const id of this.#database.column<number>(live, ids)) this.#indexer.remove(id);
      this.#database.run('INSERT INTO replaced SELECT value FROM json_each(?)', ids);
    }
    this.#database.run(`DELETE FROM referrals WHERE copy ${SHOWN}`, ids);
    this.#database.run(`DELETE FROM copies WHERE id ${SHOWN}`, ids);
    this.#database.run(`DELETE FROM records WHERE id ${LISTED}`, ids);
  }

  insert(table: Table, rows: Value[][]): void {
    if (!TABLES.includes(table)) throw new Error(`the feed has an unknown table, ${table}`);
    const columns = columnsOf(this.#database, table);
    const blanks = table === 'copies' ? BLANKS : {};
    // A generation is sent again once its commit time is known.
    const sql = `${table === 'generations' ? 'REPLACE' : 'INSERT'} INTO ${table} (${[...columns, ...Object.keys(blanks)]})
      VALUES (${[...columns.map(() => '?'), ...Object.values(blanks)]})`;
    for (const row of rows) this.#database.run(sql, ...row);
  }

  commit(): Head {
    this.#index('replaced', 0);
    this.#index('records', this.#lastIndexed);
    prunePatches(this.#catalogue, this.#catalogue.generation().number);
    this.#database.exec('COMMIT');
    return this.#head;
  }

  #index(list: string, after: number): void {
    const sql = `SELECT r.id, r.datasets AS sourceNames, ${SHOWN_COPY} FROM ${list} l CROSS JOIN records r ON r.id = l.id
      CROSS JOIN copies c ON c.id = r.copy WHERE l.id > max(?, ?) ORDER BY l.id LIMIT 500`;
    const pages = this.#database.pages<ShownCopy & { id: number; sourceNames: string }>(sql, after);
    for (const page of this.#indexer.read(pages)) for (const [{ id }, indexed] of page) indexed?.add(id);
  }
}
