import type { SourceLoad } from '../catalogue/copies.ts';
import type { Transaction } from '../catalogue/transaction.ts';
import { quoted } from '../pipeline/report.ts';
import { latestOf } from '../sources/export-order.ts';
import type { Corrections } from '../sources/gather-exports.ts';
import type { DatedFile } from '../sources/load-plan.ts';
import type { Warn } from '../support/errors.ts';

/** A corrected export replaces its first version. A record that it no longer names goes back to what earlier ones say. */
export class Correction {
  readonly #transaction: Transaction;
  readonly #sourceLoad: SourceLoad;
  readonly #corrections: Corrections;
  /** By date, the records on which the first version had the last word. */
  readonly #named: Map<string, string[]>;

  /** Forgets the first versions, so it must come before the corrected ones are loaded. */
  constructor(transaction: Transaction, sourceLoad: SourceLoad, corrections: Corrections) {
    this.#transaction = transaction;
    this.#sourceLoad = sourceLoad;
    this.#corrections = corrections;
    this.#named = new Map(corrections.dates.map((date) => [date, transaction.dates.recordsOf(sourceLoad.name, date)]));
    transaction.dates.forget(sourceLoad.name, corrections.dates);
  }

  /** After the load of the files `loaded`. `reload` applies what files say of some records, and spares those it finds. */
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
