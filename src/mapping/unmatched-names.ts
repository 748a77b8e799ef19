import { closest } from 'fastest-levenshtein';
import { isFieldList } from '../fix/cataloguing/privacy.ts';
import type { Keys } from '../fix/flow.ts';
import { marcFields } from '../formats/marc.ts';
import { type DataRecord, isObject, type Value } from '../support/record.ts';
import { WithheldNames } from './withheld-names.ts';

/** Keys can come from the data, so only this many are kept from which to suggest the nearest. */
const MAX_FIELDS = 1000;

/** What one thread has seen, as plain data. */
export interface NamesSeen {
  matched: string[];
  fields: string[];
}

/** Finds the names in `withhold` that no record has. Such a name is probably misspelt, and then withholds nothing. */
export class UnmatchedNames {
  /** For each entry that is still looked for, the names in it that have not matched. */
  readonly #wanted = new Map<string, Map<string, WithheldNames>>();
  readonly #matched = new Set<string>();
  readonly #fields = new Set<string>();

  constructor(entries: string[]) {
    for (const entry of entries) {
      const names = entry.split(',').map((name) => name.trim());
      this.#wanted.set(entry, new Map(names.filter(Boolean).map((name) => [name, new WithheldNames([name])])));
    }
  }

  /** Notes the fields of a record. Once every name has matched, this costs nothing. */
  see(record: DataRecord): void {
    if (this.#wanted.size === 0) return;
    if (marcFields(record)) {
      // MARC's tags are checked by their form, and need not occur.
      for (const entry of this.#wanted.keys()) if (isFieldList(entry)) this.#matchEntry(entry);
      return;
    }
    // The fields of PICA are lists that begin with their tag.
    for (const field of Array.isArray(record.record) ? record.record : []) {
      if (Array.isArray(field)) this.#seePath([String(field[0])]);
    }
    this.#seeKeys(record, []);
  }

  /** Notes a table's headings, since a column counts even if its cells are empty. */
  seeHeadings(headings: string[]): void {
    for (const heading of headings) this.#seePath([heading]);
  }

  seen(): NamesSeen {
    return { matched: [...this.#matched], fields: this.#wanted.size > 0 ? [...this.#fields] : [] };
  }

  /** Adds what another thread has seen. */
  merge({ matched, fields }: NamesSeen): void {
    for (const name of matched) this.#matchName(name);
    for (const field of fields) if (this.#fields.size < MAX_FIELDS) this.#fields.add(field);
  }

  /** Gives each unmatched name with the field that is spelt most like it. It is empty if only MARC was seen. */
  unmatched(): [name: string, nearest: string][] {
    const fields = [...this.#fields];
    if (fields.length === 0) return [];
    const lowered = fields.map((field) => field.toLowerCase());
    const names = new Set([...this.#wanted.values()].flatMap((wanted) => [...wanted.keys()]));
    return [...names].map((name) => [name, fields[lowered.indexOf(closest(name.toLowerCase(), lowered))] as string]);
  }

  #seeKeys(value: Value, parents: Keys): void {
    if (Array.isArray(value)) for (const item of value) this.#seeKeys(item, parents);
    if (!isObject(value)) return;
    for (const key of Object.keys(value)) {
      const keys = [...parents, key];
      this.#seePath(keys);
      this.#seeKeys(value[key] as Value, keys);
    }
  }

  #seePath(keys: Keys): void {
    const field = keys.join('.');
    if (this.#wanted.size === 0 || this.#fields.has(field)) return;
    if (this.#fields.size < MAX_FIELDS) this.#fields.add(field);
    for (const [entry, names] of this.#wanted) {
      // A heading may itself contain a comma.
      if (field.includes(',') && new WithheldNames([entry]).covers(keys)) this.#matchEntry(entry);
      for (const [name, withheld] of names) if (withheld.covers(keys)) this.#matchName(name);
    }
  }

  #matchEntry(entry: string): void {
    for (const name of this.#wanted.get(entry)?.keys() ?? []) this.#matchName(name);
  }

  #matchName(name: string): void {
    this.#matched.add(name);
    for (const [entry, names] of this.#wanted) if (names.delete(name) && names.size === 0) this.#wanted.delete(entry);
  }
}

/** Says that a name matched nothing. `where` is, for example, `record of "maps"`. */
export function unmatchedMessage(name: string, nearest: string, where: string): string {
  return (
    `${JSON.stringify(name)} is to be withheld, but no ${where} has a field of that name. ` +
    `The nearest field is ${JSON.stringify(nearest)}. If the name is wrong, correct "withhold".`
  );
}
