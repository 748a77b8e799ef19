/** Records are plain JSON-like data, from the readers through Fix to the writers. */
export type Value = string | number | boolean | null | Value[] | DataRecord;

export interface DataRecord {
  [key: string]: Value;
}

/** `[tag, ind1, ind2, code, value, ...]`, as in Catmandu. The leader (`LDR`) and control fields have the code `_`. */
export type MarcField = [tag: string, ind1: string, ind2: string, ...subfields: string[]];

export function isObject(value: unknown): value is DataRecord {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
