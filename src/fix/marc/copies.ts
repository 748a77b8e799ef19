// The form in which marc_copy, marc_cut and marc_each show a field to a script, and marc_paste takes it back.
import { type DataRecord, isObject, type Value } from '../../support/record.ts';
import { objectFromPairs } from '../values.ts';
import type { Field } from './path.ts';

export function copyOfField(field: Field): DataRecord {
  const [tag = null, ind1 = null, ind2 = null, code, content = null] = field;
  if (code === '_') return { tag, ind1, ind2, content };
  return code === undefined ? { tag, ind1, ind2 } : { tag, ind1, ind2, subfields: subfieldObjects(field, 3) };
}

export function subfieldObjects(field: Field, start: number): DataRecord[] {
  const subfields: DataRecord[] = [];
  for (let i = start; i < field.length; i += 2) subfields.push(objectFromPairs(field.slice(i, i + 2)));
  return subfields;
}

export function flatSubfields(subfields: Value[]): Value[] {
  return subfields.filter(isObject).flatMap((subfield) => Object.entries(subfield).flat());
}

export function fieldOfCopy(copy: Value): Field | undefined {
  if (!isObject(copy)) return undefined;
  const { tag, ind1, ind2, content, subfields } = copy;
  if (tag === undefined || ind1 === undefined || ind2 === undefined) return undefined;
  const head = [tag, ind1 ?? ' ', ind2 ?? ' '];
  if (content !== undefined && content !== null) return [...head, '_', content];
  return Array.isArray(subfields) ? [...head, ...flatSubfields(subfields)] : undefined;
}
