// The counts have a file of their own, so that writing them never waits for a publish.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../../support/errors.ts';
import { Sqlite } from '../../support/sqlite.ts';

export const USAGE_CHANNELS = [
  'ark',
  'pages',
  'documents',
  'search',
  'sparql',
  'fragments',
  'queries',
  'reconcile',
  'oai',
  'dumps',
] as const;

export type UsageChannel = (typeof USAGE_CHANNELS)[number];

export interface UsageCount {
  /** The month in UTC, such as 2025-01. */
  month: string;
  dataset: string;
  channel: UsageChannel;
  count: number;
}

// With these settings a commit does not wait for the disk, and a power cut can only lose the latest counts.
const SET_UP = `PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
  CREATE TABLE IF NOT EXISTS counts (
    month TEXT, dataset TEXT, channel TEXT, count INTEGER NOT NULL, PRIMARY KEY (month, dataset, channel)
  ) WITHOUT ROWID`;

export function usagePath(data: string): string {
  return join(data, 'usage.sqlite');
}

/** Returns the saved counts by month and dataset. A running server saves its counts every few seconds. */
export function readUsage(data: string): UsageCount[] {
  const path = usagePath(data);
  if (!existsSync(path)) return [];
  let database: Sqlite | undefined;
  try {
    database = new Sqlite(path);
    if (database.all("SELECT 1 FROM sqlite_schema WHERE name = 'counts'").length === 0) return [];
    // The rows are read as bytes, since the driver aborts the process on text that damage has made invalid.
    const rows = database.all<{ json: ArrayBuffer }>(
      `SELECT CAST(json_object('month', month, 'dataset', dataset, 'channel', channel, 'count', count) AS BLOB) AS json
       FROM counts ORDER BY month, dataset, channel`,
    );
    return rows.map(({ json }) => JSON.parse(Buffer.from(json).toString()));
  } catch (error) {
    throw new UserError(`${path} cannot be read: ${messageOf(error)}. Check its permissions, or restore a backup.`);
  } finally {
    database?.close();
  }
}

/** Writes counts, all or none. Several processes may do so at once. */
export class UsageFile {
  readonly path: string;
  #open: { database: Sqlite; inode: number | undefined } | undefined;

  constructor(data: string) {
    this.path = usagePath(data);
  }

  add(counts: Iterable<UsageCount>, waitMs: number): void {
    this.#write(counts, 'count + excluded.count', waitMs);
  }

  /** Merges in counts from a backup. A count only grows, so the higher of two is the later. */
  raiseTo(counts: Iterable<UsageCount>): void {
    this.#write(counts, 'max(count, excluded.count)', 5000);
  }

  close(): void {
    this.#open?.database.close();
    this.#open = undefined;
  }

  #write(counts: Iterable<UsageCount>, merged: string, waitMs: number): void {
    try {
      const database = this.#connect(waitMs);
      database.startWriting(waitMs);
      database.exec(`PRAGMA busy_timeout = ${waitMs}; ${SET_UP}; BEGIN IMMEDIATE`);
      const sql = `INSERT INTO counts VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = ${merged}`;
      for (const { month, dataset, channel, count } of counts) database.run(sql, month, dataset, channel, count);
      database.exec('COMMIT');
      database.stopWriting();
    } catch (error) {
      this.close();
      throw error;
    }
  }

  #connect(waitMs: number): Sqlite {
    const inode = statSync(this.path, { throwIfNoEntry: false })?.ino;
    // If somebody has removed or replaced the file, the old connection would write counts that nobody can read.
    if (this.#open && this.#open.inode === inode) return this.#open.database;
    this.close();
    const database = new Sqlite(this.path, waitMs);
    this.#open = { database, inode: statSync(this.path, { throwIfNoEntry: false })?.ino };
    return database;
  }
}
