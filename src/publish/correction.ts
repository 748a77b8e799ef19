import type { SourceLoad } from '../catalogue/copies.ts';
import type { Transaction } from '../catalogue/transaction.ts';
import { quoted } from '../pipeline/report.ts';
import { latestOf } from '../sources/export-order.ts';
import type { Corrections } from '../sources/gather-exports.ts';
import type { DatedFile } from '../sources/load-plan.ts';
import type { Warn } from '../support/errors.ts';

const UNKNOWN = 'A corrected export no longer names a record, which stays as it was since earlier exports are gone';

/** Applies what earlier files say of some records, and spares each of those records that it finds. */
type Reload = (files: DatedFile[], localIds: Set<string>) => Promise<void>;

/**
 * Forgets the first versions of exports that were corrected. Call the result once the corrected files are loaded: it
 * takes each record that they no longer name back to what earlier exports say of it.
 */
export function beginCorrection(
  { copies, dates }: Transaction,
  sourceLoad: SourceLoad,
  corrections: Corrections,
  warn: Warn,
): (loaded: DatedFile[], reload: Reload) => Promise<void> {
  const { name } = sourceLoad;
  const named = new Map(corrections.dates.map((date) => [date, dates.recordsOf(name, date)]));
  dates.forget(name, corrections.dates);
  return async (loaded, reload) => {
    const leftOut = [...named].flatMap(([date, localIds]) => {
      const still = new Set(dates.recordsOf(name, date));
      const later = dates.changedAfter(name, localIds, date);
      return localIds.filter((id) => !still.has(id) && !later.has(id));
    });
    if (leftOut.length === 0) return;

    const end = latestOf(corrections.dates);
    const earlier = new Set(dates.all(name).filter((date) => date < end));
    const files = (await corrections.others()).filter(({ date }) => earlier.has(date));
    const intact = files
      .filter(({ isIntact }) => isIntact)
      .sort((a, b) => (a.date < b.date ? -1 : Number(a.date > b.date)));
    for (const { date } of [...intact, ...loaded]) earlier.delete(date);
    // An export that is gone may have changed or deleted a record, so what came before it proves nothing.
    const lastGone = latestOf([...earlier]);
    const reliable = intact.filter(({ date }) => date > lastGone || earlier.size === 0);
    await reload(reliable, new Set(leftOut));

    const isKnown = earlier.size === 0 && intact.length === files.length;
    for (const localId of copies.absentAmong(sourceLoad, leftOut)) {
      if (isKnown) copies.drop(sourceLoad, localId);
      else warn(UNKNOWN, quoted(localId));
    }
  };
}
