import type { Part } from '../../mapping/mapping.ts';
import type { StepDefinition } from '../../pipeline/step.ts';
import inspectionStep from './inspection-step.ts';
import { type Breach, distinctQuads, shapesOfModel } from './shapes.ts';

/** `breaches` is absent if the main thread must check the record, as only that can follow its links. */
export type CheckedPart = Part & { breaches?: Breach[] };

/** Inspects each record, and checks it by its model's shapes if asked, so that this slow work is done on every core. */
const checkingStep: StepDefinition<{ byModel: boolean }> = {
  module: 'commands/validate/checking-step',
  listsFindings: true,
  create(mapping, { byModel }, warn) {
    const step = inspectionStep.create(mapping, undefined, warn);
    if (!byModel || !mapping.model) return step;
    const shapesFor = shapesOfModel(mapping.model);
    const checked = (part: Part): CheckedPart =>
      part.references.length > 0
        ? part
        : { ...part, breaches: shapesFor(part.triples).check(distinctQuads(part.triples)) };
    return {
      ...step,
      run(record, context) {
        const result = step.run(record, context);
        return { ...result, descriptions: result.descriptions?.map(checked) };
      },
    };
  },
};
export default checkingStep;
