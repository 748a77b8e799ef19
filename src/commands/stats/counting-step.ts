import type { Mapping } from '../../mapping/mapping.ts';
import { NO_DOCUMENT, type Step, type StepDefinition } from '../../pipeline/step.ts';
import type { DataRecord } from '../../support/record.ts';
import { Counter } from './counter.ts';
import { taggedFields } from './fields.ts';

interface Counting {
  /** The path whose values are counted. Without one, every field is counted. */
  path?: string;
  /** Whether the user's scripts run first. */
  isFixed: boolean;
}

/** Counts records as they are, or as the scripts leave them. A batch's output is its `Counted`, in JSON. */
function create(mapping: Mapping, { path, isFixed }: Counting): Step {
  const counter = new Counter(path);
  return {
    ...NO_DOCUMENT,
    run(record) {
      const fixed = mapping.fix(record);
      if (!fixed) return { outcome: 'rejected' };
      // The reader's copy of the 001 is no field of the source.
      counter.add(!isFixed && path === undefined && taggedFields(fixed) ? withoutId(fixed) : fixed);
      return { outcome: 'mapped' };
    },
    endBatch: () => JSON.stringify(counter.take()),
  };
}

function withoutId({ _id, ...rest }: DataRecord): DataRecord {
  return rest;
}

const countingStep: StepDefinition<Counting> = { module: 'commands/stats/counting-step', create };
export default countingStep;
