// The figures that refusals and dry runs have shown. A confirmation without a code must stay within them.
import { existsSync } from 'node:fs';
import type { Figures } from '../guard/guard.ts';
import type { RunStart } from './run.ts';
import { packed, runsPath, unpacked, usingRuns } from './run-file.ts';

/** Long enough for a refusal on Friday to be confirmed after a long weekend. */
const KEPT_MS = 7 * 86_400_000;
/** Stands for the sources of a run that loads none, since a change of settings may touch them all. */
const EVERY_SOURCE = '';

/** Each trigger has its own rows, so that a scheduled run cannot raise the figures that a person has seen. */
export function saveShown(data: string, start: RunStart, figures: Figures): void {
  usingRuns(data, (database) => {
    for (const source of sourcesOf(start)) {
      database.run(
        'INSERT OR REPLACE INTO shown VALUES (?, ?, ?, ?)',
        start.trigger,
        source,
        Date.now(),
        packed(figures),
      );
    }
  });
}

/** The latest figures for any of a run's sources. Those of its own trigger go first. */
export function readShown(data: string, { trigger, sources }: RunStart): Figures | undefined {
  if (!existsSync(runsPath(data))) return undefined;
  const rows = usingRuns(data, (database) =>
    database.all<{ source: string; figures: ArrayBuffer }>(
      'SELECT source, figures FROM shown WHERE time > ? ORDER BY started_by = ? DESC, time DESC',
      Date.now() - KEPT_MS,
      trigger,
    ),
  );
  const row = rows.find(({ source }) => sources.length === 0 || source === EVERY_SOURCE || sources.includes(source));
  return row && unpacked<Figures>(row.figures);
}

/** A publish that went through ends what its own trigger showed. A confirmed one ends what any of them showed. */
export function forgetShown(data: string, start: RunStart, isConfirmed: boolean): void {
  usingRuns(data, (database) => {
    for (const source of [EVERY_SOURCE, ...start.sources]) {
      database.run(
        'DELETE FROM shown WHERE source = ? AND (? OR started_by = ?)',
        source,
        Number(isConfirmed),
        start.trigger,
      );
    }
  });
}

function sourcesOf({ sources }: RunStart): string[] {
  return sources.length > 0 ? sources : [EVERY_SOURCE];
}
