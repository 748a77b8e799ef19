// Reads what the catalogue knows of a source before a load. None of it needs a transaction.
import { NO_HISTORY, type WithheldHistory } from '../mapping/settings.ts';
import type { Catalogue } from './catalogue.ts';
import { ExportDates } from './export-dates.ts';

export function hasRecords({ database }: Catalogue, source: string): boolean {
  return !!database.get('SELECT 1 FROM copies WHERE source = ? AND retired IS NULL LIMIT 1', source);
}

export function hasPublished({ database }: Catalogue, shoulder: string): boolean {
  return !!database.get('SELECT 1 FROM records WHERE shoulder = ? LIMIT 1', shoulder);
}

/** Gives the identifier of any record under a shoulder that is taken down. */
export function firstTakenDown({ database }: Catalogue, shoulder: string): string | undefined {
  return database.value('SELECT iri FROM records WHERE shoulder = ? AND takedown NOT NULL LIMIT 1', shoulder);
}

/** How far a source's files and harvests have been read. */
export function loadStateOf({ database }: Catalogue, source: string): Map<string, unknown> {
  const rows = database.all<{ name: string; value: string }>('SELECT * FROM load_state WHERE source = ?', source);
  return new Map(rows.map(({ name, value }) => [name, JSON.parse(value)]));
}

/** The dates of a source's latest export, and of its latest whole one. */
export function loadedDatesOf({ database }: Catalogue, source: string): { latest: string; whole: string } {
  // The number of the publish matters only for writing.
  const dates = new ExportDates(database, 0);
  return { latest: dates.latest(source), whole: dates.ofWholeExport(source) };
}

/** The entry of the load state that `withheldHistoryOf` reads. */
export const WITHHELD_HISTORY = 'withheld history';

export function withheldHistoryOf(catalogue: Catalogue, source: string): WithheldHistory {
  return (loadStateOf(catalogue, source).get(WITHHELD_HISTORY) as WithheldHistory | undefined) ?? NO_HISTORY;
}
