import { marcFields } from '../../../formats/marc.ts';
import { type DataRecord, isObject, type MarcField, type Value } from '../../../support/record.ts';

/** A MARC record may have only one of each. */
const SINGLE_TAGS = ['LDR', '001', '003', '005', '008'];

/** Makes one record from several, with every value once, in the order in which they first came. */
export class MergedRecord {
  readonly #key: string;
  readonly #fields = new Union();
  readonly #ids = new Union();
  readonly #marc = new Map<string, MarcField>();
  /** The rough size of the merged record, in characters. */
  size = 0;

  constructor(key: string) {
    this.#key = key;
  }

  add({ _id, _ids, ...record }: DataRecord): void {
    this.size += this.#ids.add([_ids ?? [], _id ?? []].flat());
    const marc = marcFields(record);
    for (const field of marc ?? []) {
      const identity = SINGLE_TAGS.includes(field[0]) ? field[0] : identityOf(field);
      if (this.#marc.has(identity)) continue;
      this.#marc.set(identity, field);
      this.size += identity.length;
    }
    if (marc) delete record.record;
    this.size += this.#fields.add(record);
  }

  /** The merge key becomes the identifier, because one source record may belong to several merged records. */
  result(): DataRecord {
    const ids = this.#ids.result() as Value[];
    const merged: DataRecord = { _id: this.#key, ...(this.#fields.result() as DataRecord) };
    if (ids.some((id) => String(id) !== this.#key)) merged._ids = ids;
    if (this.#marc.size > 0) {
      // Control fields must come first.
      const rank = ([tag]: MarcField): number => (tag === 'LDR' ? 0 : String(tag).startsWith('00') ? 1 : 2);
      merged.record = [...this.#marc.values()].sort((a, b) => rank(a) - rank(b));
    }
    return merged;
  }
}

/** Collects the distinct values that records have at one path. */
class Union {
  /** The keys are from `identityOf`. All objects share the key '', under which their own keys are merged. */
  readonly #values = new Map<string, Value | Map<string, Union>>();
  #isList = false;
  #blank: null | '' = null;

  /** Returns the size of what was new. */
  add(value: Value): number {
    if (Array.isArray(value)) {
      this.#isList = true;
      return value.reduce<number>((size, item) => size + this.#addWhole(item), 0);
    }
    // A GeoJSON geometry is kept whole, because merged coordinates would be nonsense.
    if (!isObject(value) || Array.isArray(value.coordinates)) return this.#addWhole(value);
    const keys = (this.#values.get('') ?? new Map()) as Map<string, Union>;
    this.#values.set('', keys);
    let size = 0;
    for (const [key, inner] of Object.entries(value)) {
      if (!keys.has(key)) size += key.length;
      const union = keys.get(key) ?? new Union();
      keys.set(key, union);
      size += union.add(inner);
    }
    return size;
  }

  #addWhole(value: Value): number {
    if (value === null || value === '') {
      this.#blank = value;
      return 0;
    }
    const identity = identityOf(value);
    if (this.#values.has(identity)) return 0;
    this.#values.set(identity, value);
    return identity.length;
  }

  result(): Value {
    const values = [...this.#values.values()].map((value) =>
      value instanceof Map ? Object.fromEntries([...value].map(([key, union]) => [key, union.result()])) : value,
    );
    return this.#isList || values.length > 1 ? values : (values[0] ?? this.#blank);
  }
}

/** Gives the same text for values that differ only in the order of their keys, in Unicode form, or as 7 and "7" do. */
function identityOf(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(identityOf)}]`;
  if (!isObject(value)) return JSON.stringify(String(value).normalize('NFC'));
  const pairs = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}:${identityOf(inner)}`);
  return `{${pairs.sort()}}`;
}
