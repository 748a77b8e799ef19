// The register of identifiers in a file of its own, without any record's content, so that it can outlive a catalogue.
import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PART } from '../../ark/parts.ts';
import { renameDurably } from '../../support/pending-file.ts';
import type { Sqlite } from '../../support/sqlite.ts';
import { BACKUPS } from '../open.ts';
import { KnownParts } from '../parts/known-parts.ts';
import { Register } from './register.ts';

export const SAVED_COLUMNS =
  'id, shoulder, local_id, former_id, iri, key, pinned, takedown, successor, copy, datasets, past_datasets';

/** Any other entry follows from its record's identifier, and a large site has millions of them. */
export const DECISIVE = `pinned OR takedown NOT NULL OR instr(local_id, '${PART}')
  OR (shoulder, local_id) IN (SELECT shoulder, whole FROM main.known_parts)`;

/** Where the register is kept, for a restore that cannot read the catalogue. */
export function savedRegisterPath(data: string): string {
  return join(data, '..', BACKUPS, 'register.sqlite');
}

/** Saves the entries that meet a condition in SQL. The connection must not be in a transaction. */
export function saveRegister(database: Sqlite, path: string, condition: string = 'true'): void {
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

/** An upgraded catalogue learns its parts in its first transaction. Here it learns them only for the saved register. */
function saveStoredParts(database: Sqlite): void {
  database.exec('BEGIN IMMEDIATE');
  new KnownParts(database, new Register(database, () => {}));
  const rows = database.all<Record<string, string | null>>('SELECT * FROM main.known_parts');
  database.exec('ROLLBACK; BEGIN');
  for (const row of rows) database.run('INSERT INTO saved.known_parts VALUES (?, ?, ?, ?, ?)', ...Object.values(row));
  database.exec('COMMIT');
}

/** The stamp of the first generation, by which one site's catalogue or saved register is told from another's. */
export function originOf(database: Sqlite): string | undefined {
  return database.get<{ stamp: string }>('SELECT stamp FROM generations ORDER BY number LIMIT 1')?.stamp;
}
