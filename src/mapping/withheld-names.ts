import { distance } from 'fastest-levenshtein';
import { type Keys, keysOf } from '../fix/flow.ts';
import { memoised } from '../support/cache.ts';
import { foldName } from '../support/csv-reader.ts';
import type { Warn } from '../support/errors.ts';
import { type DataRecord, isObject, type Value } from '../support/record.ts';

/** A table's second column with the heading `donor` is called `donor_2`. */
const REPEATED = /^(.+)_\d\d?$/;
const MARC_TAG = /^\d[\dX]{2}/i;

/** Applies `withhold` to a record that is not MARC: a column or field of that name is removed, at any depth. */
export class WithheldNames {
  readonly #entries: string[];
  readonly #paths: Keys[];

  constructor(entries: string[]) {
    this.#entries = entries.map((entry) => entry.normalize().trim());
    // A heading may contain a comma or a full stop, so an entry is tried whole as well as in parts.
    const names = this.#entries.flatMap((entry) => [entry, ...entry.split(',')]).map((name) => name.trim());
    // Librarians write dc:title for what a record has as dc.title.
    const paths = names.flatMap((name) => [[name], keysOf(name.replaceAll(':', '.'))]);
    this.#paths = paths.filter((keys) => keys.length > 0).map((keys) => keys.map(foldName));
  }

  get isEmpty(): boolean {
    return this.#paths.length === 0;
  }

  /** Whether a path leads to something that is withheld, or into it. */
  covers(keys: Keys): boolean {
    const folded = keys.map(foldName);
    return folded.some((_, i) => this.#isNamed(folded.slice(0, i + 1)));
  }

  removeFrom(record: DataRecord): DataRecord {
    if (this.isEmpty) return record;
    // The fields of PICA are lists that begin with their tag.
    if (Array.isArray(record.record)) {
      record.record = record.record.filter((field) => !Array.isArray(field) || !this.covers([String(field[0])]));
    }
    this.#remove(record, []);
    return record;
  }

  #remove(value: Value, parents: Keys): void {
    if (Array.isArray(value)) for (const item of value) this.#remove(item, parents);
    if (!isObject(value)) return;
    for (const key of Object.keys(value)) {
      const keys = [...parents, foldName(key)];
      const first = REPEATED.exec(key)?.[1];
      if (this.#isNamed(keys) || (first && this.#isNamed([...parents, foldName(first)]))) delete value[key];
      else this.#remove(value[key] as Value, keys);
    }
  }

  #isNamed(keys: Keys): boolean {
    return this.#paths.some((path) => path.every((key, i) => keys[keys.length - path.length + i] === key));
  }

  /** Gives the reason to refuse a table, if one of its headings looks like a misspelt withheld name. */
  refusalOf(headings: string[]): string | undefined {
    const [name, heading] = this.#misspeltAmong(headings)?.map((text) => JSON.stringify(text)) ?? [];
    return (
      name &&
      `${name} is to be withheld, but no column has that name. If ${heading} is meant, correct "withhold". ` +
        `If that column is public, add an empty one headed ${name}`
    );
  }

  /** Gives the names in `withhold` that match none of the headings. */
  absentFrom(headings: string[]): string[] {
    const folded = new Set(headings.map(foldName));
    const has = (name: string): boolean => folded.has(foldName(name));
    return this.#entries
      .flatMap((entry) => (has(entry) ? [] : entry.split(',').map((name) => name.trim())))
      .filter((name) => !MARC_TAG.test(name) && !has(name) && !has(lastKeyOf(name)));
  }

  /** Checks a record that is not a table's row. It may simply lack the withheld field, so this only warns. */
  checkRecord(record: DataRecord, warn: Warn): void {
    const [name, key] = this.#misspeltAmong([...keysIn(record, new Set())]) ?? [];
    if (name) warn('A field is named nearly as one in "withhold", and was not withheld', `${key}, not ${name}`);
  }

  /**
   * Finds a name in `withhold` that matches no key but is spelt nearly like one, which would leave that column public.
   * A name that merely matches nothing is allowed, since the files of one source may have different columns.
   */
  #misspeltAmong(keys: string[]): [name: string, key: string] | undefined {
    for (const key of keys) {
      const name = this.#namesLike(key).find((one) => this.absentFrom(keys).includes(one));
      if (name) return [name, key];
    }
    return undefined;
  }

  /** Gives the withheld names that a key is nearly spelt as. */
  readonly #namesLike = memoised((key: string): string[] => {
    const others = this.covers([key]) ? [] : this.absentFrom([key]);
    return others.filter((name) => [name, lastKeyOf(name)].some((one) => isAlike(foldName(one), foldName(key))));
  });
}

/** Whether one name begins with the other, or they differ by a typing error: one letter, or two in a long name. */
function isAlike(name: string, key: string): boolean {
  const length = Math.min(name.length, key.length);
  if (length < 3) return false;
  if (name.startsWith(key) || key.startsWith(name)) return true;
  const sorted = (text: string): string => [...text].sort().join('');
  return distance(name, key) <= (length >= 8 || sorted(name) === sorted(key) ? 2 : 1);
}

function lastKeyOf(name: string): string {
  return name.split(/[.:]/).at(-1) as string;
}

function keysIn(value: Value, keys: Set<string>): Set<string> {
  if (Array.isArray(value)) for (const item of value) keysIn(item, keys);
  else if (isObject(value)) for (const key of Object.keys(value)) keysIn(value[key] as Value, keys.add(key));
  return keys;
}
