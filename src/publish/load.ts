import type { Copies, SourceLoad } from '../catalogue/copies.ts';
import type { Transaction } from '../catalogue/transaction.ts';
import type { Batch } from '../formats/read.ts';
import { digestOfExtensions } from '../mapping/extensions.ts';
import type { Mapping } from '../mapping/mapping.ts';
import { processAll } from '../pipeline/pipeline.ts';
import { Processor, placeOf, type Result, storedWork, type Work } from '../pipeline/processor.ts';
import { quoted, type Report } from '../pipeline/report.ts';
import type { StepResult } from '../pipeline/step.ts';
import type { Source } from '../site/site.ts';
import { dateAfter, timeOf } from '../sources/export-order.ts';
import { readFiles } from '../sources/files.ts';
import type { Gathered } from '../sources/gather-exports.ts';
import type { DatedFile } from '../sources/load-plan.ts';
import { UserError } from '../support/errors.ts';
import { Correction } from './correction.ts';
import publicationStep, { isStillPublic, mappingHashOf } from './publication-step.ts';

type Dated = Pick<DatedFile, 'date' | 'isWhole'>;
/** Stored records that are mapped again have no date. */
type DatedWork = Work & Partial<Dated>;
type Stored = Result | { id?: string; outcome: 'superseded' };

/** Brings one source up to date within a publish. */
export class SourceLoader {
  readonly #processor: Processor;
  readonly #sourceLoad: SourceLoad;
  readonly #reading: Source['reading'];
  readonly #report: Report;
  readonly #deleted: string[] = [];

  /** Compiles the source's scripts, so that a mistake in them is told before anything else is done. */
  static async open(
    { name, mapping, reading }: Source,
    data: string,
    report: Report,
    isConfirmed: boolean,
  ): Promise<SourceLoader> {
    const task = { data, source: name, extensionsDigest: await digestOfExtensions(mapping) };
    const processor = await Processor.open(publicationStep, mapping, task);
    report.merge(processor.takeMessages());
    const sourceLoad = {
      name,
      shoulder: mapping.minter.shoulder,
      mappingHash: mappingHashOf(processor.mapping, task),
      isConfirmed,
    };
    return new SourceLoader(processor, sourceLoad, reading, report);
  }

  private constructor(processor: Processor, sourceLoad: SourceLoad, reading: Source['reading'], report: Report) {
    this.#processor = processor;
    this.#sourceLoad = sourceLoad;
    this.#reading = reading;
    this.#report = report;
  }

  get mapping(): Mapping {
    return this.#processor.mapping;
  }

  /** Applies each record unless the source has a later change to it. */
  async load(transaction: Transaction, gathered: Gathered, onRead?: (bytes: number) => void): Promise<void> {
    const { copies, dates } = transaction;
    const { files, whole, corrections } = gathered;
    const [sourceLoad, report] = [this.#sourceLoad, this.#report];
    const correction = corrections && new Correction(transaction, sourceLoad, corrections);
    dates.forget(sourceLoad.name, whole?.replaces ?? []);
    if (whole) dates.setWholeExport(sourceLoad.name, whole.date);
    for (const { date } of files) dates.add(sourceLoad.name, date);

    let isEmpty = true;
    let unidentified: string | undefined;
    await this.#store(transaction, this.#read(files, onRead), (result, work, place) => {
      this.#count(copies, result, work, place);
      if (!work.isWhole || result.outcome === 'notice') return;
      isEmpty = false;
      if (result.outcome === 'skipped' && result.id === undefined) unidentified ??= place();
    });
    await correction?.finish(files, report.warn, (earlier, localIds) =>
      this.#store(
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

  /** Applies records that are pushed now. */
  async put(
    transaction: Transaction,
    batches: AsyncIterable<Batch>,
    onResult: (result: Stored) => void,
  ): Promise<void> {
    const date = dateNow(transaction, this.#sourceLoad);
    await this.#store(transaction, withDate(batches, { date }), (result, work, place) => {
      this.#count(transaction.copies, result, work, place);
      onResult(result);
    });
  }

  /** It must come after the loads of all sources. */
  reportHeldElsewhere(transaction: Transaction): void {
    reportHeldElsewhere(transaction, this.#sourceLoad, this.#deleted, this.#report);
  }

  /** Maps again, from their stored source records, the copies that an earlier mapping made. Gives their number. */
  async remap(transaction: Transaction): Promise<number> {
    let count = 0;
    const stale = storedWork(this.#sourceLoad.name, transaction.copies.stale(this.#sourceLoad));
    await this.#store(transaction, stale, (result, _, place) => {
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

  /** With `only`, other records are left as they are, and nothing is reported. */
  async #store(
    transaction: Transaction,
    input: AsyncIterable<DatedWork> | Iterable<DatedWork>,
    onStored: (result: Stored, work: DatedWork, place: () => string) => void,
    only?: Set<string>,
  ): Promise<void> {
    const { copies, dates } = transaction;
    const { name } = this.#sourceLoad;
    const wholeDate = dates.ofWholeExport(name);
    for await (const [batch, { results, ...messages }] of processAll(this.#processor, input)) {
      const work: DatedWork = batch;
      const { date, rawRecords } = work;
      if (!only) this.#report.merge(messages);
      const ids = results.map((result, index) =>
        this.#subjectOf(transaction, result, rawRecords[index]?.oaiIdentifier),
      );
      const known = ids.filter((id) => id !== undefined);
      const newer = date === undefined ? new Set() : dates.changedAfter(name, known, date);
      const applies = (id: string | undefined): boolean => !newer.has(id) && (!only || only.has(id ?? ''));
      for (const [index, result] of results.entries()) {
        const id = ids[index];
        const stored: Stored =
          applies(id) || result.outcome === 'skipped'
            ? this.#storeOne(copies, result, rawRecords[index]?.oaiIdentifier)
            : { id, outcome: result.outcome === 'notice' ? 'notice' : 'superseded' };
        if (id && applies(id) && (stored.outcome === 'deleted' || stored.outcome === 'notice')) this.#deleted.push(id);
        onStored(stored, work, () => placeOf(work, index, result.id));
      }
      // The whole export's own date stands for all of its records.
      if (date !== undefined && date > wholeDate) dates.set(name, known.filter(applies), date);
    }
  }

  /** The record that a result changes or deletes, if it does. */
  #subjectOf({ copies }: Transaction, result: Result, oaiIdentifier: string | undefined): string | undefined {
    if (result.outcome === 'skipped' || result.outcome === 'holdings') return undefined;
    if (result.outcome !== 'notice') return result.id;
    return oaiIdentifier && (copies.harvestedAs(this.#sourceLoad, oaiIdentifier) ?? localIdIn(oaiIdentifier));
  }

  #storeOne(copies: Copies, result: Result, oaiIdentifier: string | undefined): Result {
    const sourceLoad = this.#sourceLoad;
    if (result.outcome === 'notice' && oaiIdentifier && !copies.dropHarvested(sourceLoad, oaiIdentifier)) {
      const localId = localIdIn(oaiIdentifier);
      if (!localId || !copies.dropUnharvested(sourceLoad, localId)) this.#report.unmatchedNotices++;
    }
    if (result.outcome === 'notice' || result.outcome === 'skipped') return result;
    const { id, copy, isUnchanged, outcome } = result;
    if (isUnchanged) copies.keep(sourceLoad, id as string, oaiIdentifier);
    else if (!copy && outcome === 'deleted') copies.drop(sourceLoad, id as string);
    if (!copy) return result;
    let reason = result.failure;
    try {
      if (reason === undefined) copies.put(sourceLoad, copy);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      reason = error.message;
    }
    if (reason === undefined) return result;
    copies.putFailed(sourceLoad, copy, (earlier, view) =>
      isStillPublic(this.mapping, { earlier, now: sourceLoad.mappingHash }, view),
    );
    return { id, outcome: 'skipped', reason };
  }

  #count(copies: Copies, result: Stored, { date = '' }: DatedWork, place: () => string): void {
    const report = this.#report;
    const { id, outcome } = result;
    if (outcome === 'notice') {
      report.notices++;
      return;
    }
    if (outcome === 'skipped') {
      report.skip(place(), result.reason);
      if (id !== undefined) copies.spare(this.#sourceLoad, id);
      return;
    }
    report.counts[outcome]++;
    if (outcome === 'superseded') copies.spare(this.#sourceLoad, id as string);
    if (outcome === 'superseded' || outcome === 'holdings') return;
    if (result.isUnchanged) report.unchanged++;
    const earlier = copies.see(this.#sourceLoad, id as string, `${outcome} ${timeOf(date)}`);
    if (!earlier) return;
    const [earlierOutcome, earlierTime] = earlier.split(' ') as [StepResult['outcome'], string];
    report.counts[earlierOutcome]--;
    // A record that a later export changes is no mistake, but one that comes twice in one export may be.
    const isRepeat = earlierTime === timeOf(date);
    report.counts[isRepeat ? 'repeated' : 'superseded']++;
    if (isRepeat) report.warn('An identifier is repeated; the last record with it was taken', place());
  }
}

/** The date of a change that is pushed to a source. */
export function dateNow({ dates }: Transaction, { name }: SourceLoad): string {
  const date = dateAfter(dates.latest(name), new Date());
  dates.add(name, date);
  return date;
}

/** Reports the records that a source has deleted or dropped, and that another source keeps published. */
export function reportHeldElsewhere(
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

/** Records from a plain export have no OAI identifier, but most systems end theirs with the record's own. */
function localIdIn(oaiIdentifier: string): string | undefined {
  return /^oai:[^:]+:(.+)$/.exec(oaiIdentifier)?.[1];
}
