import { type SourceRecord, unpack } from '../catalogue/content.ts';
import { READERS } from '../formats/formats.ts';
import type { Batch } from '../formats/read.ts';
import type { Piece, Reader } from '../formats/reader.ts';
import { type Extensions, type IndexedExtensions, indexExtensions, openExtensions } from '../mapping/extensions.ts';
import { HeadingCheck } from '../mapping/headings.ts';
import { Mapping } from '../mapping/mapping.ts';
import type { MappingSettings } from '../mapping/settings.ts';
import { messageOf, UserError, type Warn } from '../problems.ts';
import type { DataRecord } from '../record.ts';
import { joinAsBytes } from '../serialiser.ts';
import { type Conversion, conversionStep } from './conversion-step.ts';
import { type Counting, countingStep } from './counting-step.ts';
import { type Publishing, publicationStep } from './publication-step.ts';
import { addWarnings, quoted, type Warnings } from './report.ts';
import { inspectionStep, type Step, type StepResult } from './step.ts';

/** Records from a file, or source records from the catalogue that are to be mapped again. */
export interface Work extends Omit<Batch, 'format'> {
  format: Batch['format'] | 'stored';
  /** Of stored records. After a change of system, a record's own is no longer the one that it is known by. */
  ids?: string[];
}

/** All that a thread needs to know. */
export interface Job {
  mapping: MappingSettings;
  task: Publishing | 'inspect' | Conversion | Counting;
  extensions?: IndexedExtensions;
}

/** A flaw in a record: what kind, and the value that has it. */
export type Finding = [kind: string, value: string];

type Outcome = StepResult | { outcome: 'notice' } | { outcome: 'skipped'; reason: string };

/** An inspection gives each record's `findings`, where the other tasks count them as warnings. */
export type Result = { id?: string; findings?: Finding[] } & Outcome;

export interface Processed {
  /** One for each piece. */
  results: Result[];
  /** What a conversion wrote. */
  output: Uint8Array<ArrayBuffer>;
  warnings: Warnings;
  /** What the scripts wrote with `log`. */
  log: string[];
  /** Why the file as a whole cannot be used. */
  refusal?: string;
}

interface Current {
  work: Work;
  index: number;
  id?: string;
  findings?: Finding[];
}

const STORED: Pick<Reader, 'parse' | 'identify' | 'isTable'> = {
  parse: ({ bytes }) => unpack(bytes),
  identify: () => undefined,
};

/** Parses, maps and serialises batches of records: the work that threads share. */
export class Processor {
  readonly job: Job;
  readonly mapping: Mapping;
  readonly step: Step;
  #warnings: Warnings = new Map();
  #log: string[] = [];
  #current: Current | undefined;
  #headings: HeadingCheck | undefined;

  /** Compiles the scripts, so that a mistake in them is told before any record is read. */
  static async open(job: Job): Promise<Processor> {
    const extensions = job.extensions ?? (await indexExtensions(job.mapping));
    return new Processor({ ...job, extensions }, await openExtensions(extensions));
  }

  private constructor(job: Job, extensions: Extensions) {
    const { mapping, task } = job;
    this.mapping = new Mapping(mapping, {
      ...extensions,
      warn: this.#warn,
      report: task === 'inspect' ? this.#warn : undefined,
      log: (line) => this.#log.push(line),
    });
    this.job = { ...job, mapping: { ...mapping, texts: this.mapping.texts } };
    if (task === 'inspect') this.step = inspectionStep(this.mapping);
    else if ('count' in task) this.step = countingStep(this.mapping, task);
    else
      this.step = 'to' in task ? conversionStep(this.mapping, task, this.#warn) : publicationStep(this.mapping, task);
  }

  readonly #warn: Warn = (kind, example) => {
    const at = this.#current;
    if (at?.findings) {
      at.findings.push([kind, example]);
      return;
    }
    addWarnings(this.#warnings, kind, 1, () => [
      at ? `${quoted(example)} in ${placeOf(at.work, at.index, at.id)}` : example,
    ]);
  };

  process(work: Work): Processed {
    const texts: string[] = [];
    const results = work.pieces.map((piece, index): Result => {
      const findings = this.job.task === 'inspect' ? [] : undefined;
      this.#current = { work, index, findings };
      const result = this.#processOne(piece, this.#current, texts);
      return findings ? { ...result, findings } : result;
    });
    this.#current = undefined;
    if (this.step.endBatch) texts.push(this.step.endBatch());
    const output = joinAsBytes(texts, this.step.separator);
    return { results, output, refusal: this.#headings?.refusal, ...this.takeMessages() };
  }

  takeMessages(): Pick<Processed, 'warnings' | 'log'> {
    const warnings = this.#warnings;
    this.#warnings = new Map();
    return { warnings, log: this.#log.splice(0) };
  }

  #processOne(piece: Piece, current: Current, texts: string[]): Result {
    const { work } = current;
    const reader = work.format === 'stored' ? STORED : READERS[work.format];
    let record: DataRecord | undefined;
    try {
      if (piece.deleted && piece.bytes.length === 0) {
        if (piece.oaiIdentifier && this.step.notice) texts.push(this.step.notice(piece.oaiIdentifier, work.format));
        return { outcome: 'notice' };
      }
      if (piece.fault) throw new UserError(piece.fault);
      record = reader.parse(piece, this.#warn);
      return reader.isTable ? this.#runRow(record, piece, current, texts) : this.#run(record, piece, current, texts);
    } catch (error) {
      // A reader can only make out the 001.
      if (!record && this.mapping.idPath === '001') current.id = reader.identify(piece)?.trim() || undefined;
      return { id: current.id, outcome: 'skipped', reason: messageOf(error) };
    }
  }

  #run(record: DataRecord, piece: Piece, current: Current, texts: string[]): Result {
    const { work, index } = current;
    current.id = work.ids?.[index] ?? this.mapping.identify(record);
    const context = { id: current.id, piece, file: work.file, number: work.before + index + 1, texts };
    return { id: current.id, ...this.step.run(record, context) };
  }

  #runRow(row: DataRecord, piece: Piece, current: Current, texts: string[]): Result {
    this.#headings ??= new HeadingCheck(this.mapping.named);
    const result = this.#headings.watch(row, () => this.#run(row, piece, current, texts));
    if (result.id && /^\d+\.0$/.test(result.id)) {
      this.#warn('An identifier ends in ".0", as when a program has taken it for a number', result.id);
    }
    return result;
  }
}

/** Source records from the catalogue, as work. */
export function* storedWork(source: string, pages: Iterable<SourceRecord[]>): Generator<Work> {
  for (const page of pages) {
    const pieces = page.map(({ record }) => ({ bytes: new Uint8Array(record) }));
    yield { file: `source "${source}"`, format: 'stored', before: 0, pieces, ids: page.map(({ localId }) => localId) };
  }
}

/** Where a record is, in the words of a message. */
export function placeOf({ file, format, before, pieces }: Work, index: number, id: string | undefined): string {
  const { line, offset } = pieces[index] ?? {};
  const position = line === undefined ? (offset === undefined ? '' : ` at byte ${offset}`) : ` at line ${line}`;
  const record = format === 'stored' ? 'stored record' : `record ${before + index + 1}${position}`;
  return `${file}, ${record}${id === undefined ? '' : ` (id ${/^[!-~]{1,99}$/.test(id) ? id : quoted(id)})`}`;
}
