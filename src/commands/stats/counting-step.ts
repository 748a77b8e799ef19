import type { Mapping } from '../../mapping/mapping.ts';
import { NO_DOCUMENT, type Step, type StepDefinition } from '../../pipeline/step.ts';
import type { DataRecord } from '../../support/record.ts';
import { Counts, type Entry } from './counts.ts';
import { eachField, taggedFields, valuesAt } from './fields.ts';

interface Counting {
  /** The path whose values are counted. Without one, every field is counted. */
  path?: string;
  /** Whether the user's scripts run first. */
  isFixed: boolean;
}

/** The counts of one batch of records. */
export interface Counted {
  entries: Entry[];
  /** How many records had a value at the path. */
  filled: number;
  /** The fields that were seen before any record had a value at the path. They serve to suggest a better path. */
  otherFields: string[];
}

/** Counts records as they are, or as the scripts leave them. A batch's output is its `Counted`, in JSON. */
function create(mapping: Mapping, { path, isFixed }: Counting): Step {
  const counts = new Counts();
  const valuesOf = path === undefined ? undefined : valuesAt(path);
  let filled = 0;
  let otherFields: Set<string> | undefined = new Set();

  const countFields = (record: DataRecord): void => {
    // The fields are gathered first, so that a record that fails halfway adds nothing.
    const found: [string, string | undefined][] = [];
    eachField(record, (name, value) => found.push([name, value]));
    for (const [name, value] of found) {
      if (value === undefined) counts.mention(name);
      else counts.add(name, value);
    }
  };
  const countValues = (record: DataRecord, values: string[]): void => {
    for (const value of values) counts.add(value);
    if (values.length > 0) {
      filled++;
      otherFields = undefined;
    } else if (otherFields) eachField(record, (name) => otherFields?.add(name));
  };
  return {
    ...NO_DOCUMENT,
    run(record) {
      const fixed = mapping.fix(record);
      if (!fixed) return { outcome: 'rejected' };
      counts.nextRecord();
      if (valuesOf) countValues(fixed, valuesOf(fixed));
      // The reader copies the 001 to `_id`, which is not a field of the source.
      else countFields(!isFixed && taggedFields(fixed) ? withoutId(fixed) : fixed);
      return { outcome: 'mapped' };
    },
    endBatch() {
      const counted: Counted = { entries: counts.take(), filled, otherFields: [...(otherFields ?? [])] };
      filled = 0;
      otherFields?.clear();
      return JSON.stringify(counted);
    },
  };
}

function withoutId({ _id, ...rest }: DataRecord): DataRecord {
  return rest;
}

const countingStep: StepDefinition<Counting> = { module: 'commands/stats/counting-step', create };
export default countingStep;
