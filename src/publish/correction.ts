import type { SourceLoad } from '../catalogue/copies.ts';
import type { Transaction } from '../catalogue/transaction.ts';
import { quoted } from '../pipeline/report.ts';
import { latestOf } from '../sources/export-order.ts';
import type { Corrections } from '../sources/gather-exports.ts';
import type { DatedFile } from '../sources/load-plan.ts';
import type { Warn } from '../support/errors.ts';

/**
 * Replaces an export by its corrected version. A record that the export no longer names goes back to what earlier
 * exports say of it.
 */
export class Correction {
  readonly #transaction: Transaction;
  readonly #sourceLoad: SourceLoad;
  readonly #corrections: Corrections;
  /** For each corrected date, the records that the first version was the last to change. */
  readonly #named: Map<string, string[]>;

  /** This forgets the first versions, so it must run before the corrected ones are loaded. */
  constructor(transaction: Transaction, sourceLoad: SourceLoad, corrections: Corrections) {
    this.#transaction = transaction;
    this.#sourceLoad = sourceLoad;
    this.#corrections = corrections;
    this.#named = new Map(corrections.dates.map((date) => [date, transaction.dates.recordsOf(sourceLoad.name, date)]));
    transaction.dates.forget(sourceLoad.name, corrections.dates);
  }

  /**
   * Restores the records that the corrected exports leave out. Call it once the files `loaded` are in. `reload` applies
   * what earlier files say of these records, and spares each one that it finds.
   */
  async finish(
    loaded: DatedFile[],
    warn: Warn,
    reload: (files: DatedFile[], localIds: Set<string>) => Promise<void>,
  ): Promise<void> {
    const { copies, dates } = this.#transaction;
    const sourceLoad = this.#sourceLoad;
    const leftOut = [...this.#named].flatMap(([date, localIds]) => {
      const [still, later] = [
        new Set(dates.recordsOf(sourceLoad.name, date)),
        dates.changedAfter(sourceLoad.name, localIds, date),
      ];
      return localIds.filter((id) => !still.has(id) && !later.has(id));
    });
    if (leftOut.length === 0) return;

    const end = latestOf(this.#corrections.dates);
    const earlier = new Set(dates.all(sourceLoad.name).filter((date) => date < end));
    const files = (await this.#corrections.others()).filter(({ date }) => earlier.has(date));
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
      else
        warn(
          'A corrected export no longer names a record, which stays as it was since earlier exports are gone',
          quoted(localId),
        );
    }
  }
}
