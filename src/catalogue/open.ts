import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, UserError } from '../support/errors.ts';
import { renameDurably } from '../support/pending-file.ts';
import { attempt, Sqlite, sqliteCode } from '../support/sqlite.ts';
import { withFileErrors } from '../support/text-file.ts';
import { hasHadCatalogue, lostCatalogue, noteIdentity } from './data-folder.ts';
import { MIGRATIONS, type Migration } from './migrations.ts';
import { SCHEMA } from './schema.ts';
import { readState, writeState } from './state.ts';

const APPLICATION_ID = 0x50_72_4d_6b; // "PrMk"
const RETRY_MS = 200;
/** An upgrade of fewer records than this is over too soon to need a report of its progress. */
const REPORTED_FROM = 1000;
/** The folder for backups. It is beside `data/`, because erasing must leave no trace of a record within `data/`. */
export const BACKUPS = 'backups';

export function cataloguePath(data: string): string {
  return join(data, 'catalogue.sqlite');
}

/** Gives false for a new site, and throws if the catalogue has been lost. */
export function hasCatalogue(data: string): boolean {
  // The signs of use are read first, since another process may be making the catalogue and then those signs.
  const isUsed = hasHadCatalogue(data);
  const path = cataloguePath(data);
  if (existsSync(path) && statSync(path).size > 0) return true;
  if (isUsed) throw lostCatalogue(path);
  return false;
}

/** Throws if the catalogue has been lost. It is for commands that do not open the catalogue. */
export function refuseLostCatalogue(data: string): void {
  hasCatalogue(data);
}

/** Opens the catalogue in a site's data folder. It makes one for a new site, and upgrades an older format. */
export function openCatalogue(
  data: string,
  migrations: readonly Migration[] = MIGRATIONS,
  schema: string = SCHEMA,
): Sqlite {
  const path = cataloguePath(data);
  const isUsed = hasCatalogue(data) && hasHadCatalogue(data);
  // Other users may not read the folder, because source records have private fields.
  withFileErrors(data, () => mkdirSync(data, { recursive: true, mode: 0o770 }));
  let database: Sqlite | undefined;
  try {
    database = new Sqlite(path);
    if (isUsed && isEmpty(database)) throw lostCatalogue(path);
    writeIf(database, isEmpty, (own) => create(own, schema, migrations.length + 1));
    const isOld = (own: Sqlite): boolean => formatOf(own, path, migrations) <= migrations.length;
    writeIf(database, isOld, (own) => upgrade(own, path, migrations));
    writeIf(database, (own) => readState(own, 'isSparse') === true, compact);
    noteIdentity(data);
    return database;
  } catch (error) {
    database?.close();
    if (error instanceof UserError) throw error;
    throw new UserError(
      `${path} cannot be opened: ${messageOf(error)}. Check its permissions and the free space, or restore a backup.`,
    );
  }
}

export function withDatabase<Result>(data: string, work: (database: Sqlite) => Result): Result {
  const database = openCatalogue(data);
  try {
    return work(database);
  } finally {
    database.close();
  }
}

/** Makes the catalogue of a new site, or upgrades an older one. */
export function prepareCatalogue(data: string): void {
  openCatalogue(data).close();
}

/** Copies the catalogue to a new file. The copy is one whole generation, even while a publish is running. */
export function copyCatalogue(from: string, to: string): void {
  const database = new Sqlite(from);
  const partial = `${to}.partial`;
  try {
    rmSync(partial, { force: true });
    // A prepared statement would keep the file open after `close`, and a restore would find the site in use.
    database.exec(`VACUUM INTO '${partial.replaceAll("'", "''")}'`);
    // The copy loses write-ahead logging, without which readers would wait for a publish.
    const copy = new Sqlite(partial);
    copy.exec('PRAGMA journal_mode = WAL');
    copy.close();
    renameDurably(partial, to);
  } catch (error) {
    throw new UserError(`${from} cannot be copied to ${to}: ${messageOf(error)}.`);
  } finally {
    rmSync(partial, { force: true });
    database.close();
  }
}

/**
 * Takes the writer's lock and calls `write`, if `isNeeded`. While it waits for the lock it keeps asking `isNeeded`,
 * since the process that has the lock may do the same work and then go on to a long publish.
 */
function writeIf(database: Sqlite, isNeeded: (database: Sqlite) => boolean, write: (database: Sqlite) => void): void {
  while (isNeeded(database)) {
    try {
      database.startWriting(RETRY_MS);
    } catch (error) {
      if (sqliteCode(error) === 'SQLITE_BUSY') continue;
      throw error;
    }
    try {
      if (isNeeded(database)) write(database);
      return;
    } finally {
      database.rollBack();
      database.stopWriting();
    }
  }
}

function isEmpty(database: Sqlite): boolean {
  return database.all('SELECT 1 FROM sqlite_schema LIMIT 1').length === 0;
}

function create(database: Sqlite, schema: string, format: number): void {
  database.exec('PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; BEGIN IMMEDIATE');
  database.exec(`${schema}; PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${format}; COMMIT`);
}

function formatOf(database: Sqlite, path: string, migrations: readonly Migration[]): number {
  const [header] = database.all<{ application_id: number; user_version: number }>(
    'SELECT * FROM pragma_application_id, pragma_user_version',
  );
  if (header?.application_id !== APPLICATION_ID) throw new UserError(`${path} is not a Pressmark catalogue.`);
  const newest = migrations.length + 1;
  if (header.user_version <= newest) return header.user_version;
  throw new UserError(
    `${path} has format ${header.user_version}, and this Pressmark reads format ${newest}. Upgrade Pressmark.`,
  );
}

/** Upgrades in one transaction, so that a process that is killed leaves the old format whole. */
function upgrade(database: Sqlite, path: string, migrations: readonly Migration[]): void {
  // With foreign keys, replacing a table would delete the rows that refer to it.
  database.exec('PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE');
  const format = formatOf(database, path, migrations);
  let reported = -1;
  const onProgress = (done: number, total: number): void => {
    const percent = 5 * Math.floor((20 * done) / total);
    if (total < REPORTED_FROM || percent === reported) return;
    reported = percent;
    const next = done === total ? ' Backing up the old catalogue and compacting the new one.' : '';
    process.stderr.write(`Upgrading ${path}: ${percent}% of ${total.toLocaleString('en')} records.${next}\n`);
  };
  for (const migration of migrations.slice(format - 1)) {
    if (typeof migration === 'string') database.exec(migration);
    else migration(database, onProgress);
  }
  // A mirror makes no backup: it can fetch its catalogue again, and a backup would keep records that are later erased.
  if (!isMirror({ database })) backUp(path, format);
  database.exec(`PRAGMA user_version = ${migrations.length + 1}; COMMIT; PRAGMA foreign_keys = ON`);
}

/**
 * Copies the old catalogue, which other connections see until the upgrade commits. It comes last, so that an upgrade
 * that is tried several times does not leave a backup each time.
 */
function backUp(path: string, format: number): void {
  const folder = join(dirname(path), '..', BACKUPS);
  mkdirSync(folder, { recursive: true, mode: 0o770 });
  for (const name of readdirSync(folder)) if (/^catalogue-format-.*\.partial/.test(name)) rmSync(join(folder, name));
  copyCatalogue(path, join(folder, `catalogue-format-${format}-${Date.now()}.sqlite`));
}

/** Gives back the space that an upgrade has freed. Without room for that, later publishes fill the space instead. */
function compact(database: Sqlite): void {
  attempt(() => database.checkpoint(RETRY_MS));
  attempt(() => database.exec('VACUUM'));
  attempt(() => database.checkpoint(RETRY_MS));
  writeState(database, 'isSparse', false);
}

/** Whether the catalogue is a mirror's. It never changes between being a mirror's and a publishing site's. */
export function isMirror({ database }: { database: Sqlite }): boolean {
  return readState(database, 'mirror') !== undefined;
}

export function mirrorRefusal(data: string): UserError {
  return new UserError(
    `${data} holds a mirror's copy, which has no source records and is only for "pressmark serve --mirror URL". ` +
      'Do this on the publishing server, or move the folder away to make a site of its own here.',
  );
}

export function refuseMirror(data: string): void {
  if (hasCatalogue(data) && withDatabase(data, (database) => isMirror({ database }))) throw mirrorRefusal(data);
}

/** Makes a catalogue a mirror's. It throws if anything was ever published in it. */
export function claimAsMirror(data: string): void {
  const isUnclaimed = (database: Sqlite): boolean => {
    if (isMirror({ database })) return false;
    if (readState(database, 'publishes') === undefined) return true;
    throw new UserError(
      `${data} holds a catalogue that is published to, which a mirror would overwrite. Give the mirror a copy of ` +
        "the site's folder without data/.",
    );
  };
  withDatabase(data, (database) => writeIf(database, isUnclaimed, () => writeState(database, 'mirror', {})));
}
