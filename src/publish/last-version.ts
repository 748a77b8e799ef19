// Decides whether a record's last published version may stay public when its new version fails.
import { marcFields } from '../formats/marc.ts';
import type { Mapping } from '../mapping/mapping.ts';
import type { DataRecord } from '../support/record.ts';

/** Whether the published version has nothing that today's privacy rules withhold. Only MARC can be checked. */
export function isStillPublic(mapping: Mapping, hashes: { earlier: string; now: string }, view: DataRecord): boolean {
  if (hashes.earlier.split('.')[0] === hashes.now.split('.')[0]) return true;
  try {
    const now = marcFields(view) && mapping.publicView(structuredClone(view));
    return !!now && JSON.stringify(mapping.repaired(now)) === JSON.stringify(view);
  } catch {
    // A record on which the privacy rules fail counts as not public.
    return false;
  }
}

/**
 * Whether the new version may have made private something that the old one shows. That is so if it withholds a
 * subfield, and no longer shows a text that the old view has under the same tag and code. The text may have been
 * reworded as it was marked private, so the withheld text is not compared.
 */
export function hidesWhatWasShown(oldView: DataRecord, newSource: DataRecord, newView: DataRecord): boolean {
  const shown = subfieldsOf(newView);
  const notShown = (record: DataRecord): string[] =>
    [...subfieldsOf(record)].flatMap(([subfield, name]) => (shown.has(subfield) ? [] : name));
  const withheld = new Set(notShown(newSource));
  return notShown(oldView).some((name) => withheld.has(name));
}

/** Maps each subfield, with its text, to its tag and code. The leader is left out, since the view has it repaired. */
function subfieldsOf(record: DataRecord): Map<string, string> {
  const subfields = new Map<string, string>();
  for (const field of marcFields(record) ?? []) {
    for (let i = 3; i < field.length && field[0] !== 'LDR'; i += 2) {
      subfields.set(`${field[0]}${field[i]} ${field[i + 1]}`, `${field[0]}${field[i]}`);
    }
  }
  return subfields;
}
