import type { Copy } from '../catalogue/copies.ts';
import type { RawRecord } from '../formats/reader.ts';
import type { Description, Mapping, Part } from '../mapping/mapping.ts';
import type { DataRecord } from '../support/record.ts';
import type { Serialiser } from '../support/serialiser.ts';

export interface StepResult {
  outcome: 'mapped' | 'holdings' | 'deleted' | 'rejected';
  /** What the catalogue should keep. */
  copy?: Copy;
  /** The catalogue has it already, so it was not mapped. */
  isUnchanged?: boolean;
  /** Why the mapping failed on it, when its copy is to be kept all the same. */
  failure?: string;
  /** What an inspection gives. */
  description?: Description;
  parts?: Part[];
}

export interface StepContext {
  id: string | undefined;
  raw: RawRecord;
  file: string;
  number: number;
  /** Takes what a conversion writes. */
  texts: string[];
}

/** What is done with each parsed record. It throws to skip one. */
export interface Step extends Omit<Serialiser<never>, 'write'> {
  /** Whether records become resources named by their identifiers, so that a repeated one matters. */
  names: boolean;
  run(record: DataRecord, context: StepContext): StepResult;
  /** What a conversion writes for a deletion that came without a record. */
  notice?(oaiIdentifier: string, format: string): string;
  /** What to write for a whole batch, after its records. */
  endBatch?(): string;
  close?(): void;
}

export const NO_DOCUMENT = { head: '', separator: '', tail: '', names: true };

/** Maps as a publish would, and gives the triples to be looked at. */
export function inspectionStep(mapping: Mapping): Step {
  mapping.checkScripts();
  const run = liveOnly(mapping, (record, { id }) => {
    const view = mapping.publicView(record);
    // Only for what it reports.
    if (view) mapping.repaired(view);
    const fixed = view && mapping.fix(view);
    if (!fixed) return { outcome: 'rejected' };
    const description = mapping.describe(fixed, id);
    return { outcome: 'mapped', description, parts: mapping.describeParts(fixed, id, description.iri) };
  });
  return { ...NO_DOCUMENT, run };
}

/** Passes over the records that a site would not publish. */
export function liveOnly(mapping: Mapping, run: Step['run']): Step['run'] {
  return (record, context) => {
    const status = mapping.status(record);
    if (status === 'holdings') return { outcome: status };
    return status === 'live' && !context.raw.deleted ? run(record, context) : { outcome: 'deleted' };
  };
}
