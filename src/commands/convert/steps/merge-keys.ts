import type { Mapping } from '../../../mapping/mapping.ts';
import { NO_DOCUMENT, type Step } from '../../../pipeline/step.ts';
import { UserError } from '../../../support/errors.ts';
import type { DataRecord } from '../../../support/record.ts';
import { valueAt } from '../fields/flat.ts';

/** The first half of a merge. For each fixed record it writes a line: its keys, a tab and the record, both as JSON. */
export function keysStep(mapping: Mapping, path: string, keepsPrivate: boolean): Step {
  // Before the merge a script sees private fields, and whatever it copied from them would then be published.
  if (mapping.model && !keepsPrivate) {
    throw new UserError('A script with use_model must run after the merge. Give it as --fix-merged.');
  }
  const find = valueAt(path);
  const keysOf = (record: DataRecord): string[] => {
    const keys = ([find(record)] as unknown[]).flat(Infinity).map((key) => {
      if (typeof key === 'object' && key !== null) {
        throw new UserError(`its "${path}" has fields of its own. Give --merge-by the path of one of them`);
      }
      // Keys are normalised because MARC often stores accents apart from their letters, and spreadsheets do not.
      return String(key ?? '')
        .trim()
        .normalize('NFC');
    });
    return [...new Set(keys)].filter(Boolean);
  };
  const run: Step['run'] = (record, { id, raw, texts }) => {
    // Once merged, a deleted record could no longer be told from the live ones.
    if (raw.deleted || mapping.status(record) === 'deleted') return { outcome: 'deleted' };
    if (id !== undefined && mapping.idPath !== '001') record._id = id;
    const fixed = mapping.fix(record);
    if (!fixed) return { outcome: 'rejected' };
    const keys = keysOf(fixed);
    // When merging by `_id`, its values are only keys, and must not be listed in the merged record's `_ids`.
    if (path === '_id' && keys.length > 0) delete fixed._id;
    texts.push(`${JSON.stringify(keys)}\t${JSON.stringify(fixed)}\n`);
    return { outcome: 'mapped' };
  };
  return { ...NO_DOCUMENT, names: false, run };
}
