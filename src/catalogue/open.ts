import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, UserError } from '../support/errors.ts';
import { renameDurably } from '../support/pending-file.ts';
import { Sqlite, sqliteCode } from '../support/sqlite.ts';
import { fileError } from '../support/text-file.ts';
import { hasHadCatalogue, lostCatalogue, noteIdentity } from './data-folder.ts';
import { MIGRATIONS } from './migrations.ts';
import { SCHEMA } from './schema.ts';
import { readState } from './state.ts';

const APPLICATION_ID = 0x50_72_4d_6b; // "PrMk"
const RETRY_MS = 200;
/** Beside `data/` and not in it, where erasing must leave no trace. */
export const BACKUPS = 'backups';

export function cataloguePath(data: string): string {
  return join(data, 'catalogue.sqlite');
}

/** False for a new site. It throws if the catalogue has been lost. */
export function hasCatalogue(data: string): boolean {
  // In this order, since another process may be making the catalogue.
  const isUsed = hasHadCatalogue(data);
  const path = cataloguePath(data);
  if (existsSync(path) && statSync(path).size > 0) return true;
  if (isUsed) throw lostCatalogue(path);
  return false;
}

/** For a command that does not open the catalogue, so that its loss is noticed at once. */
export function refuseLostCatalogue(data: string): void {
  hasCatalogue(data);
}

/** Opens the catalogue in a site's data folder. It makes one for a new site, and upgrades an older format. */
export function openCatalogue(
  data: string,
  migrations: readonly string[] = MIGRATIONS,
  schema: string = SCHEMA,
): Sqlite {
  const path = cataloguePath(data);
  const isUsed = hasCatalogue(data) && hasHadCatalogue(data);
  try {
    // It holds private fields.
    mkdirSync(data, { recursive: true, mode: 0o770 });
  } catch (error) {
    throw fileError(data, error);
  }
  let database: Sqlite | undefined;
  try {
    database = new Sqlite(path);
    if (isUsed && isEmpty(database)) throw lostCatalogue(path);
    writeIf(database, isEmpty, (own) => create(own, schema, migrations.length + 1));
    const isOld = (own: Sqlite): boolean => formatOf(own, path, migrations) <= migrations.length;
    writeIf(database, isOld, (own) => upgrade(own, path, migrations));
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

/** Writes one whole generation to a new file, whatever is published meanwhile. */
export function copyCatalogue(from: string, to: string): void {
  const database = new Sqlite(from);
  const partial = `${to}.partial`;
  try {
    rmSync(partial, { force: true });
    // A prepared statement would keep the file open after `close`, and a restore would find the site in use.
    database.exec(`VACUUM INTO '${partial.replaceAll("'", "''")}'`);
    // The copy does not keep the log's mode, without which readers would wait for a publish.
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

/** Writes as the only writer. It waits for another process, which may do the same work and then go on to publish. */
export function writeIf(
  database: Sqlite,
  isNeeded: (database: Sqlite) => boolean,
  write: (database: Sqlite) => void,
): void {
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

function formatOf(database: Sqlite, path: string, migrations: readonly string[]): number {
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

function upgrade(database: Sqlite, path: string, migrations: readonly string[]): void {
  // The lock comes before the backup, so that the backup holds exactly what is upgraded.
  database.exec('BEGIN IMMEDIATE');
  const format = formatOf(database, path, migrations);
  // A mirror's can be fetched again, and a backup of it would keep what is later erased.
  if (!readState(database, 'mirror')) {
    const folder = join(dirname(path), '..', BACKUPS);
    mkdirSync(folder, { recursive: true, mode: 0o770 });
    copyCatalogue(path, join(folder, `catalogue-format-${format}-${Date.now()}.sqlite`));
  }
  database.exec([...migrations.slice(format - 1), `PRAGMA user_version = ${migrations.length + 1}`].join(';'));
  database.exec('COMMIT');
}
