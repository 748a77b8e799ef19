// The second stage of a publish: applies what was gathered to the catalogue, within the publish's transaction.
import type { SourceLoad } from '../catalogue/copies.ts';
import type { Transaction } from '../catalogue/transaction.ts';
import type { Batch } from '../formats/read.ts';
import { digestOfExtensions } from '../mapping/extensions.ts';
import type { Mapping } from '../mapping/mapping.ts';
import { BatchProcessor, storedBatches } from '../pipeline/batch-processor.ts';
import { quoted, type Report } from '../pipeline/report.ts';
import type { Source } from '../site/site.ts';
import { dateAfter } from '../sources/export-order.ts';
import { readFiles } from '../sources/files.ts';
import type { Gathered } from '../sources/gather-exports.ts';
import type { DatedFile } from '../sources/load-plan.ts';
import { beginCorrection } from './correction.ts';
import publicationStep, { mappingHashOf } from './publication-step.ts';
import { type Dated, type DatedWork, RecordWriter, type Stored } from './record-writer.ts';

/** Brings one source up to date within a publish. */
export class SourceLoader {
  readonly #processor: BatchProcessor;
  readonly #sourceLoad: SourceLoad;
  readonly #reading: Source['reading'];
  readonly #report: Report;
  readonly #writer: RecordWriter;

  /** Compiles the source's scripts, so that a mistake in them is reported before anything else is done. */
  static async open(
    { name, mapping, reading }: Source,
    data: string,
    report: Report,
    isConfirmed: boolean,
  ): Promise<SourceLoader> {
    const task = { data, source: name, extensionsDigest: await digestOfExtensions(mapping) };
    const processor = await BatchProcessor.open(publicationStep, mapping, task);
    report.merge(processor.takeMessages());
    const sourceLoad = {
      name,
      shoulder: mapping.minter.shoulder,
      mappingHash: mappingHashOf(processor.mapping, task),
      isConfirmed,
    };
    return new SourceLoader(processor, sourceLoad, reading, report);
  }

  private constructor(processor: BatchProcessor, sourceLoad: SourceLoad, reading: Source['reading'], report: Report) {
    this.#processor = processor;
    this.#sourceLoad = sourceLoad;
    this.#reading = reading;
    this.#report = report;
    this.#writer = new RecordWriter(processor, sourceLoad, report);
  }

  get mapping(): Mapping {
    return this.#processor.mapping;
  }

  /** Loads the gathered files. If they are a whole export, the records that they lack are dropped from the source. */
  async load(transaction: Transaction, gathered: Gathered, onRead?: (bytes: number) => void): Promise<void> {
    const { copies, dates } = transaction;
    const { files, whole, corrections } = gathered;
    const [sourceLoad, report] = [this.#sourceLoad, this.#report];
    const finishCorrection = corrections && beginCorrection(transaction, sourceLoad, corrections, report.warn);
    dates.forget(sourceLoad.name, whole?.replaces ?? []);
    if (whole) dates.setWholeExport(sourceLoad.name, whole.date);
    for (const { date } of files) dates.add(sourceLoad.name, date);

    let isEmpty = true;
    let unidentified: string | undefined;
    await this.#writer.write(transaction, this.#read(files, onRead), (result, work, place) => {
      this.#writer.count(copies, result, work, place);
      if (!work.isWhole || result.outcome === 'notice') return;
      isEmpty = false;
      if (result.outcome === 'skipped' && result.id === undefined) unidentified ??= place();
    });
    await finishCorrection?.(files, (earlier, localIds) =>
      this.#writer.write(
        transaction,
        this.#read(earlier),
        ({ id }) => id && localIds.has(id) && copies.spare(sourceLoad, id),
        localIds,
      ),
    );
    if (!whole) return;
    dates.spareChangedAfter(sourceLoad.name, whole.absentAsOf);
    const kept = unidentified && { place: unidentified, kept: copies.countAbsent(sourceLoad) };
    report.wholeLoads.push({
      source: sourceLoad.name,
      isEmpty,
      missing: whole.missing,
      lacks: whole.lacks,
      ...(kept && { unidentified: kept }),
    });
    if (!unidentified) copies.dropUnseen(sourceLoad);
  }

  /** Loads records that were sent over HTTP, dated now. */
  async put(
    transaction: Transaction,
    batches: AsyncIterable<Batch>,
    onResult: (result: Stored) => void,
  ): Promise<void> {
    const date = dateNow(transaction, this.#sourceLoad);
    await this.#writer.write(transaction, withDate(batches, { date }), (result, work, place) => {
      this.#writer.count(transaction.copies, result, work, place);
      onResult(result);
    });
  }

  /** Call this after all sources are loaded, since another source may delete the same records. */
  reportKeptByOthers(transaction: Transaction): void {
    reportKeptByOthers(transaction, this.#sourceLoad, this.#writer.deleted, this.#report);
  }

  /** Maps the stored source records again whose copies an earlier mapping made, and gives their number. */
  async remap(transaction: Transaction): Promise<number> {
    let count = 0;
    const stale = storedBatches(this.#sourceLoad.name, transaction.copies.stale(this.#sourceLoad));
    await this.#writer.write(transaction, stale, (result, _, place) => {
      if (result.outcome === 'skipped') this.#report.skip(place(), result.reason);
      else count++;
    });
    return count;
  }

  close(): void {
    this.#processor.step.close?.();
  }

  async *#read(files: DatedFile[], onRead?: (bytes: number) => void): AsyncGenerator<DatedWork> {
    for (const file of files) yield* withDate(readFiles([file], this.#reading, onRead), file);
  }
}

/** Notes and gives the date for a change that is sent over HTTP, which is later than any of the source's exports. */
export function dateNow({ dates }: Transaction, { name }: SourceLoad): string {
  const date = dateAfter(dates.latest(name), new Date());
  dates.add(name, date);
  return date;
}

/** Reports the records that a source has deleted or dropped, and that another source keeps published. */
export function reportKeptByOthers(
  { copies }: Transaction,
  sourceLoad: SourceLoad,
  deleted: string[],
  report: Report,
): void {
  for (const { localId, source } of copies.keptByOthers(sourceLoad, deleted)) {
    report.heldElsewhere++;
    report.warn(
      'A deleted record stays published, as another source holds it. Delete it there too, or use "pressmark withdraw"',
      `${quoted(localId)} of "${sourceLoad.name}" is in "${source}"`,
    );
  }
}

async function* withDate(batches: AsyncIterable<Batch>, { date, isWhole }: Dated): AsyncGenerator<DatedWork> {
  for await (const batch of batches) yield { ...batch, date, isWhole };
}
