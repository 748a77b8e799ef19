import type { Copies, Holder } from '../catalogue/copies.ts';
import type { Batch } from '../formats/read.ts';
import { digestOfExtensions } from '../mapping/extensions.ts';
import type { Mapping } from '../mapping/mapping.ts';
import { PART } from '../parts.ts';
import { UserError } from '../problems.ts';
import type { Source } from '../site/site.ts';
import { processAll } from './pipeline.ts';
import { Processor, placeOf, type Result, storedWork, type Work } from './processor.ts';
import { mappingHashOf } from './publication-step.ts';
import type { Report } from './report.ts';
import type { StepResult } from './step.ts';

/** Brings one source up to date within a publish. */
export class SourceLoader {
  readonly #processor: Processor;
  readonly #holder: Holder;
  readonly #report: Report;

  /** Compiles the source's scripts, so that a mistake in them is told before anything else is done. */
  static async open(
    { name, mapping }: Source,
    data: string,
    report: Report,
    isConfirmed: boolean,
  ): Promise<SourceLoader> {
    const task = { data, source: name, extensionsDigest: await digestOfExtensions(mapping) };
    const processor = await Processor.open({ mapping, task });
    report.merge(processor.takeMessages());
    const holder = {
      name,
      shoulder: mapping.minter.shoulder,
      mappingHash: mappingHashOf(processor.mapping, task),
      isConfirmed,
    };
    return new SourceLoader(processor, holder, report);
  }

  private constructor(processor: Processor, holder: Holder, report: Report) {
    this.#processor = processor;
    this.#holder = holder;
    this.#report = report;
  }

  get mapping(): Mapping {
    return this.#processor.mapping;
  }

  /** With `full`, the input is all that the source has, and records that are absent from it are dropped. */
  async load(
    copies: Copies,
    input: AsyncIterable<Batch>,
    full: boolean,
    onResult?: (result: Result) => void,
  ): Promise<void> {
    const report = this.#report;
    const readBefore = report.read;
    let unidentified: string | undefined;
    await this.#store(copies, input, (result, place) => {
      const { id, outcome } = result;
      if (outcome === 'notice') {
        report.notices++;
      } else if (outcome === 'skipped') {
        report.skip(place(), result.reason);
        if (id === undefined) unidentified ??= place();
        else copies.spare(this.#holder, id);
      } else {
        report.counts[outcome]++;
        if (result.isUnchanged) report.unchanged++;
        if (outcome !== 'holdings') this.#noteRepeat(copies, id as string, outcome, place);
      }
      onResult?.(result);
    });
    if (!full) return;
    report.wholeLoads.push({ source: this.#holder.name, isEmpty: report.read === readBefore, missing: [] });
    if (unidentified) report.warn('Absent records were not withdrawn, as one could not be identified', unidentified);
    else copies.dropUnseen(this.#holder);
  }

  drop(copies: Copies, localId: string): boolean {
    return !localId.includes(PART) && copies.drop(this.#holder, localId);
  }

  /** Maps again, from their stored source records, the copies that an earlier mapping made. Gives their number. */
  async remap(copies: Copies): Promise<number> {
    let count = 0;
    await this.#store(copies, storedWork(this.#holder.name, copies.stale(this.#holder)), (result, place) => {
      if (result.outcome === 'skipped') this.#report.skip(place(), result.reason);
      else count++;
    });
    return count;
  }

  close(): void {
    this.#processor.step.close?.();
  }

  async #store(
    copies: Copies,
    input: AsyncIterable<Work> | Iterable<Work>,
    stored: (result: Result, place: () => string) => void,
  ): Promise<void> {
    for await (const [work, { results, ...messages }] of processAll(this.#processor, input)) {
      this.#report.merge(messages);
      for (const [index, result] of results.entries()) {
        stored(this.#storeOne(copies, result, work.pieces[index]?.oaiIdentifier), () =>
          placeOf(work, index, result.id),
        );
      }
    }
  }

  #storeOne(copies: Copies, result: Result, oaiIdentifier: string | undefined): Result {
    const holder = this.#holder;
    if (result.outcome === 'notice' && oaiIdentifier && !copies.dropHarvested(holder, oaiIdentifier)) {
      // Records from a plain export have no OAI identifier, but most systems end theirs with the record's own.
      const localId = /^oai:[^:]+:(.+)$/.exec(oaiIdentifier)?.[1];
      if (!localId || !copies.dropUnharvested(holder, localId)) this.#report.unmatchedNotices++;
    }
    if (result.outcome === 'notice' || result.outcome === 'skipped') return result;
    const { id, copy, isUnchanged, outcome } = result;
    if (isUnchanged) copies.keep(holder, id as string, oaiIdentifier);
    else if (!copy && outcome === 'deleted') copies.drop(holder, id as string);
    if (!copy) return result;
    let reason = result.failure;
    try {
      if (reason === undefined) copies.put(holder, copy);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      reason = error.message;
    }
    if (reason === undefined) return result;
    copies.putFailed(holder, copy);
    return { id, outcome: 'skipped', reason };
  }

  #noteRepeat(copies: Copies, id: string, outcome: StepResult['outcome'], place: () => string): void {
    const earlier = copies.see(this.#holder, id, outcome);
    if (!earlier) return;
    this.#report.counts[earlier]--;
    this.#report.counts.repeated++;
    this.#report.warn('An identifier is repeated; the last record with it was taken', place());
  }
}
