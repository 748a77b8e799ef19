/** Records are plain JSON-like data, from the readers through Fix to the writers. */
export type Value = string | number | boolean | null | Value[] | DataRecord;

export interface DataRecord {
  [key: string]: Value;
}

/** `[tag, ind1, ind2, code, value, ...]`, as in Catmandu. The leader (`LDR`) and control fields have the code `_`. */
export type MarcField = [tag: string, ind1: string, ind2: string, ...subfields: string[]];

const FIRST = Symbol();
const SECOND = Symbol();

/**
 * Has V8 store a record as a hash table from now on, as it does once a key other than the last is deleted. V8 would
 * otherwise make a layout for each order in which keys are added, and give that up only after some dozen keys.
 */
export function expectManyKeys(record: DataRecord): void {
  const object = record as Record<symbol, unknown>;
  object[FIRST] = 0;
  object[SECOND] = 0;
  delete object[FIRST];
  delete object[SECOND];
}

export function isObject(value: unknown): value is DataRecord {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
