// Keeps a copy of the register in a file of its own, so that ARKs and take-downs survive the loss of the catalogue. The
// copy has no record's content.

import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PART, wholeIn } from '../../ark/parts.ts';
import { UserError, type Warn } from '../../support/errors.ts';
import { renameDurably } from '../../support/pending-file.ts';
import { Sqlite, sqliteCode } from '../../support/sqlite.ts';
import { Catalogue } from '../catalogue.ts';
import { firstStamp } from '../history.ts';
import { BACKUPS, cataloguePath, isMirror, mirrorRefusal, openCatalogue, withDatabase } from '../open.ts';
import { KnownParts } from '../parts/known-parts.ts';
import { Register } from './register.ts';

const SAVED_COLUMNS =
  'id, shoulder, local_id, former_id, iri, key, pinned, takedown, successor, copy, datasets, past_datasets';

/** Selects the "decisive" entries, which cannot be worked out again from a record's identifier. Most entries can. */
const DECISIVE = `pinned OR takedown NOT NULL OR instr(local_id, '${PART}')
  OR (shoulder, local_id) IN (SELECT shoulder, whole FROM main.known_parts)`;

const TAKEN_DOWN = 'SELECT id FROM main.records INDEXED BY records_by_takedown WHERE takedown IS NOT NULL';
const TOUCHED_PARTS = `SELECT shoulder, local_id FROM touched WHERE instr(local_id, '${PART}')`;
const TOUCHED_WHOLES = `SELECT shoulder, ${wholeIn('local_id')} AS whole FROM (${TOUCHED_PARTS})`;
/** Selects the decisive entries that a transaction may have changed. The parameter is the last id from before it. */
const CHANGED = `${TAKEN_DOWN} UNION ALL SELECT id FROM main.records WHERE id > ?1 AND (pinned OR instr(local_id, '${PART}'))
  UNION ALL SELECT r.id FROM (${TOUCHED_PARTS} UNION ${TOUCHED_WHOLES}) CROSS JOIN main.records r USING (shoulder, local_id)`;

export function savedRegisterPath(data: string): string {
  return join(data, '..', BACKUPS, 'register.sqlite');
}

/** The catalogue before a transaction. */
interface Previous {
  publishes: number;
  stamp: string;
  lastId: number;
}

/**
 * Brings the saved register up to date after a commit. It is written anew only if it has missed a commit, or if
 * `isRenamed` says that any entry may have another number or ARK.
 */
export function keepRegister(database: Sqlite, path: string, previous: Previous, isRenamed: boolean): void {
  if (!existsSync(path)) {
    const isNeeded = database.get(`${CHANGED} UNION ALL SELECT 1 FROM renumberings LIMIT 1`, previous.lastId);
    if (isNeeded) saveRegister(database, path, DECISIVE);
  } else if (isRenamed || !update(database, path, previous)) {
    saveRegister(database, path, DECISIVE);
  }
}

/** Writes one commit's changes. It gives false if the file is damaged or has missed a commit. */
function update(database: Sqlite, path: string, { publishes, stamp, lastId }: Previous): boolean {
  let isAttached = false;
  try {
    database.run('ATTACH ? AS saved', path);
    isAttached = true;
    const inStep = `SELECT 1 FROM saved.state WHERE name = 'publishes' AND value + 0 = ?
      AND ? = (SELECT stamp FROM saved.generations ORDER BY rowid DESC LIMIT 1)`;
    if (database.all(inStep, publishes, stamp).length === 0) return false;
    database.exec('BEGIN');
    database.run(
      `REPLACE INTO saved.records SELECT ${SAVED_COLUMNS} FROM main.records WHERE id IN (${CHANGED}
       UNION ALL SELECT id FROM saved.records INDEXED BY records_by_takedown WHERE takedown IS NOT NULL)`,
      lastId,
    );
    // Erased wholes are listed too, because erasing deletes their parts without touching them.
    const wholes = database.all<{ shoulder: string; whole: string }>(`${TOUCHED_WHOLES} UNION SELECT shoulder, local_id
      FROM main.records INDEXED BY records_by_takedown WHERE takedown IS NOT NULL AND takedown = 'erased'`);
    // Each whole gets its own statements, since SQLite would go through all parts for a list of pairs.
    for (const { shoulder, whole } of wholes) {
      const where = 'WHERE shoulder = ? AND whole = ?';
      database.run(`DELETE FROM saved.known_parts ${where}`, shoulder, whole);
      database.run(`INSERT INTO saved.known_parts SELECT * FROM main.known_parts ${where}`, shoulder, whole);
    }
    database.exec(`INSERT INTO saved.generations SELECT number, stamp FROM main.generations
        WHERE number > (SELECT number FROM saved.generations ORDER BY rowid DESC LIMIT 1);
      UPDATE saved.state SET value = (SELECT value FROM main.state WHERE name = 'publishes') WHERE name = 'publishes';
      COMMIT`);
    return true;
  } catch (error) {
    if (sqliteCode(error)) return false;
    throw error;
  } finally {
    database.rollBack();
    if (isAttached) database.exec('DETACH saved');
  }
}

/** Saves a site's decisive entries for another site to merge. */
export function lendRegister(data: string, path: string): void {
  withDatabase(data, (database) => saveRegister(database, path, DECISIVE));
}

/** Saves the entries that meet a condition in SQL. The connection must not be in a transaction. */
function saveRegister(database: Sqlite, path: string, condition: string = 'true'): void {
  const partial = `${path}.partial`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o770 });
  rmSync(partial, { force: true });
  database.run('ATTACH ? AS saved', partial);
  try {
    database.exec(`BEGIN;
      CREATE TABLE saved.records AS SELECT ${SAVED_COLUMNS} FROM main.records WHERE ${condition} ORDER BY id;
      CREATE UNIQUE INDEX saved.records_by_key ON records (key);
      CREATE UNIQUE INDEX saved.records_by_id ON records (shoulder, local_id);
      CREATE INDEX saved.records_by_takedown ON records (id) WHERE takedown IS NOT NULL;
      CREATE TABLE saved.renumberings AS SELECT * FROM main.renumberings;
      CREATE TABLE saved.known_parts AS SELECT * FROM main.known_parts;
      CREATE INDEX saved.known_parts_by_whole ON known_parts (shoulder, whole);
      CREATE TABLE saved.generations AS SELECT number, stamp FROM main.generations ORDER BY number;
      CREATE TABLE saved.state AS SELECT * FROM main.state WHERE name IN ('publishes', 'imports');
      COMMIT`);
    if (database.get(`SELECT 1 FROM main.state WHERE name = 'arePartsUnknown'`)) saveStoredParts(database);
    renameDurably(partial, path);
  } finally {
    database.rollBack();
    database.exec('DETACH saved');
    rmSync(partial, { force: true });
  }
}

/**
 * Works out the known parts of a catalogue from format 2, for the saved register alone. The catalogue itself gets them
 * in its first transaction.
 */
function saveStoredParts(database: Sqlite): void {
  database.exec('BEGIN IMMEDIATE');
  new KnownParts(database, new Register(database, () => {}));
  const rows = database.all<Record<string, string | null>>('SELECT * FROM main.known_parts');
  database.exec('ROLLBACK; BEGIN');
  for (const row of rows) database.run('INSERT INTO saved.known_parts VALUES (?, ?, ?, ?, ?)', ...Object.values(row));
  database.exec('COMMIT');
}

/** Reads the first generation's stamp, which identifies the site, from a catalogue's or saved register's file. */
export function originOf(path: string): string | undefined {
  const database = new Sqlite(path);
  try {
    return firstStamp({ database });
  } finally {
    database.close();
  }
}

export const UNREADABLE = 'The catalogue that is replaced could not be read';
export const IN_USE = 'The site is in use. Stop "pressmark serve" and any publish first.';

/**
 * Opens the catalogue that a restore replaces, so that no other program can, and saves its whole register. It gives
 * nothing if the catalogue is damaged.
 */
export function openReplaced(data: string, registerPath: string, warn: Warn): Catalogue | undefined {
  let database: Sqlite | undefined;
  try {
    database = openCatalogue(data);
    database.exec('PRAGMA busy_timeout = 1000; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT');
    const [check] = database.all<{ quick_check: string }>("PRAGMA quick_check('records')");
    if (check?.quick_check !== 'ok') throw new UserError(`${cataloguePath(data)} is damaged.`);
    saveRegister(database, registerPath);
    if (!isMirror({ database })) return new Catalogue(database);
  } catch (error) {
    database?.close();
    if (sqliteCode(error) === 'SQLITE_BUSY') throw new UserError(IN_USE);
    warn(UNREADABLE, cataloguePath(data));
    return undefined;
  }
  database.close();
  throw mirrorRefusal(data);
}
