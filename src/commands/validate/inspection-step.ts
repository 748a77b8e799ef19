import type { Mapping } from '../../mapping/mapping.ts';
import { liveOnly, NO_DOCUMENT, type Step, type StepDefinition } from '../../pipeline/step.ts';

/** Maps each record as a publish would, and returns its triples to be checked. */
function create(mapping: Mapping): Step {
  mapping.checkScripts();
  const run = liveOnly(mapping, (record, { id }) => {
    const view = mapping.publicView(record);
    // The repair reports the flaws that it finds. Its result is not needed here.
    if (view) mapping.repaired(view);
    const fixed = view && mapping.fix(view);
    if (!fixed) return { outcome: 'rejected' };
    const description = mapping.describe(fixed, id);
    return { outcome: 'mapped', description, parts: mapping.describeParts(fixed, id, description.iri) };
  });
  return { ...NO_DOCUMENT, run };
}

const inspectionStep: StepDefinition<undefined> = {
  module: 'commands/validate/inspection-step',
  listsFindings: true,
  create,
};
export default inspectionStep;
