import type { Sqlite } from '../support/sqlite.ts';

const WHOLE_EXPORT = '';
const CURRENT = 'source = ?1 AND retired IS NULL';
const LISTED = 'local_id IN (SELECT value FROM json_each(?2))';
const dated = (comparison: string): string =>
  `export IN (SELECT id FROM export_dates WHERE source = ?1 AND date ${comparison})`;
const ofExport = (comparison: string): string => `local_id <> '${WHOLE_EXPORT}' AND ${dated(comparison)}`;

// An export date is a string that sorts: a day and time of 14 digits, a digit for the kind of export, and then whatever
// breaks a tie.

/** At one moment, a whole export comes first, then changes, then deletions, then whatever had no date in its name. */
export const KINDS = { whole: '0', changes: '1', deletions: '2', undated: '9' } as const;
export const TIME_LENGTH = 14;
/** A date ends in this mark if its input had none. It then says nothing of the exports of other sources. */
export const GUESSED = '?';

/** SQL for the date of the latest export that brought a copy. It is NULL if that is not known. */
export function dateOfCopy(copy: string): string {
  const exportOf = (localId: string): string =>
    `(SELECT export FROM record_dates WHERE source = ${copy}.source AND local_id = ${localId} AND retired IS NULL)`;
  // A failed copy shows an earlier version than its export had.
  return `(SELECT date FROM export_dates WHERE id = coalesce(${exportOf(`${copy}.local_id`)}, ${exportOf(`'${WHOLE_EXPORT}'`)})
    AND date <> '' AND substr(date, -1) <> '${GUESSED}' AND NOT ${copy}.failed)`;
}

/** SQL for whether a date is the time of a harvest, a crawl, a database query or a push. */
export function isTimeOfFetch(date: string): string {
  return `substr(${date}, ${TIME_LENGTH + 1}, 1) = '${KINDS.undated}'`;
}

/** Keeps the date of the export that last changed each record, so that an export that comes late undoes nothing. */
export class ExportDates {
  readonly #database: Sqlite;
  readonly #publish: number;

  constructor(database: Sqlite, publish: number) {
    this.#database = database;
    this.#publish = publish;
  }

  /** The dates of all that was loaded from the latest whole export on, oldest first. */
  all(source: string): string[] {
    const sql = `SELECT date FROM export_dates WHERE ${CURRENT} AND date >= ?2 ORDER BY date`;
    return this.#database.column<string>(sql, source, this.ofWholeExport(source));
  }

  latest(source: string): string {
    const sql = `SELECT date FROM export_dates WHERE ${CURRENT} ORDER BY date DESC LIMIT 1`;
    return this.#database.value<string>(sql, source) ?? '';
  }

  /** The date of the source's latest whole export, or the empty string if it has had none. */
  ofWholeExport(source: string): string {
    const sql = `SELECT (SELECT date FROM export_dates WHERE id = export) AS date FROM record_dates
      WHERE ${CURRENT} AND local_id = ?2`;
    return this.#database.value<string>(sql, source, WHOLE_EXPORT) ?? '';
  }

  /** Filters a list of records to those that an export after this date has changed or deleted. */
  changedAfter(source: string, localIds: string[], date: string): Set<string> {
    if (this.latest(source) <= date) return new Set();
    const where = `${LISTED} AND (SELECT date FROM export_dates WHERE id = export) > ?3`;
    return new Set(this.#select(where, source, JSON.stringify(localIds), date));
  }

  add(source: string, date: string): void {
    this.#database.run(
      `INSERT INTO export_dates (source, date, born) VALUES (?1, ?2, ?3)
       ON CONFLICT DO UPDATE SET born = ?3, retired = NULL WHERE retired NOT NULL`,
      ...[source, date, this.#publish],
    );
  }

  /** Notes that the export of this date has changed or deleted these records. */
  set(source: string, localIds: string[], date: string): void {
    if (localIds.length === 0) return;
    const list = JSON.stringify(localIds);
    this.#retire(LISTED, source, list);
    this.#database.run(
      `INSERT OR REPLACE INTO record_dates SELECT ?1, value, ?3, NULL,
         (SELECT id FROM export_dates WHERE source = ?1 AND date = ?4) FROM json_each(?2)`,
      ...[source, list, this.#publish, date],
    );
  }

  /** Notes a whole export. Every record is now at least this new, so earlier dates are forgotten. */
  setWholeExport(source: string, date: string): void {
    this.#retire(dated('<= ?2'), source, date);
    this.add(source, date);
    this.set(source, [WHOLE_EXPORT], date);
  }

  /** The records that were last changed or deleted by the export of this date. */
  recordsOf(source: string, date: string): string[] {
    return this.#select(ofExport('= ?2'), source, date);
  }

  /** Forgets what the exports of these dates said. It reads all the source's rows, so one call takes all the dates. */
  forget(source: string, dates: string[]): void {
    if (dates.length === 0) return;
    this.#retire(ofExport('IN (SELECT value FROM json_each(?2))'), source, JSON.stringify(dates));
  }

  /** Keeps the records that changed after this date from being withdrawn as absent from the load. */
  spareChangedAfter(source: string, date: string): void {
    const sql = `INSERT OR IGNORE INTO seen SELECT source, local_id, NULL FROM record_dates WHERE ${CURRENT}`;
    this.#database.run(`${sql} AND ${dated('> ?2')}`, source, date);
  }

  /** Forgets the dates of a source's records after they were renumbered. Its latest whole export stays known. */
  forgetRecords(source: string): void {
    this.#database.run('DELETE FROM record_dates WHERE source = ? AND local_id <> ?', source, WHOLE_EXPORT);
  }

  #select(where: string, ...parameters: string[]): string[] {
    const sql = `SELECT json_group_array(local_id) FROM record_dates WHERE ${CURRENT} AND ${where}`;
    return JSON.parse(this.#database.value<string>(sql, ...parameters) ?? '[]');
  }

  #retire(where: string, source: string, parameter: string): void {
    const sql = `UPDATE record_dates SET retired = ?3 WHERE ${CURRENT} AND ${where}`;
    this.#database.run(sql, source, parameter, this.#publish);
  }
}
