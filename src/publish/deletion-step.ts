// Extends the publication step, so that a deletion can be checked against the record that it would withdraw.
import { digestOf, pack } from '../catalogue/content.ts';
import { identityOf } from '../catalogue/register/takeover.ts';
import { marcFields } from '../formats/marc.ts';
import type { Step } from '../pipeline/step.ts';
import publicationStep from './publication-step.ts';

/** A stored record cannot show that it came in a file of deletions, so it gets Aleph's mark of a deleted record. */
const DELETED = ['DEL', ' ', ' ', 'a', 'Y'];

const deletionStep: typeof publicationStep = {
  ...publicationStep,
  module: 'publish/deletion-step',
  create(mapping, settings, warn) {
    const step = publicationStep.create(mapping, settings, warn);
    const run: Step['run'] = (record, context) => {
      const result = step.run(record, context);
      if (result.outcome !== 'deleted' || result.copy || result.isUnchanged || !identityOf(record)) return result;
      const json = JSON.stringify(
        context.raw.deleted ? { ...record, record: [...(marcFields(record) ?? []), DELETED] } : record,
      );
      const source = { digest: digestOf(json), record: pack(json) };
      return {
        ...result,
        deletion: { localId: context.id as string, oaiIdentifier: context.raw.oaiIdentifier, source },
      };
    };
    return { ...step, run };
  },
};
export default deletionStep;
