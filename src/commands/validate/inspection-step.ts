import type { Mapping } from '../../mapping/mapping.ts';
import { liveOnly, NO_DOCUMENT, type Step, type StepDefinition } from '../../pipeline/step.ts';
import { describeWithParts } from '../convert/conversion.ts';

/** Maps each record as a publish would, and returns its triples to be checked. */
function create(mapping: Mapping): Step {
  mapping.checkScripts();
  const run = liveOnly(mapping, (record, { id }) => {
    const view = mapping.publicView(record);
    // The repair reports the flaws that it finds. Its result is not needed here.
    if (view) mapping.repaired(view);
    const descriptions = view && describeWithParts(mapping, view, id);
    return descriptions ? { outcome: 'mapped', descriptions } : { outcome: 'rejected' };
  });
  return { ...NO_DOCUMENT, run };
}

const inspectionStep: StepDefinition<undefined> = {
  module: 'commands/validate/inspection-step',
  listsFindings: true,
  create,
};
export default inspectionStep;
