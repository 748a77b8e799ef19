// A script or setting that asks for `title` or `object_name` finds a column headed `Title` or `Object Name`.
// A column is renamed only at the moment when it is read, so one that is merely named like a field that the script
// writes is not published.
import { compilePath, watchMisses } from '../fix/path.ts';
import { setKey } from '../fix/values.ts';
import { foldName } from '../support/csv-reader.ts';
import type { DataRecord, Value } from '../support/record.ts';

/** A row is stored with `exactHeadingsOf` its table under this key, so that it is matched alike when it is mapped again. */
export const EXACT_HEADINGS = '_exactHeadings';

/** Lists the headings that must match exactly, because only their spelling tells them apart, as with `id` and `ID`. */
export function exactHeadingsOf(columns: string[]): string[] {
  const keys = columns.map(foldName);
  return columns.filter((_, i) => keys.indexOf(keys[i] as string) !== keys.lastIndexOf(keys[i] as string));
}

export class HeadingMatcher {
  /** For each key in the paths of the scripts and settings, what stands before it, as `_row` in `_row.title`. */
  readonly #parents = new Map<string, Set<string>>();
  readonly #folded = new Map<string, string>();
  readonly #settings: string;

  /** `settings` is the text of the settings that name columns. Their spelling always matches. */
  constructor(paths: Iterable<string>, settings: string) {
    this.#settings = settings;
    for (const path of paths) {
      let parent = '';
      for (const { key } of compilePath(path).segments) {
        this.#parents.set(key, (this.#parents.get(key) ?? new Set<string>()).add(parent));
        parent = key;
      }
    }
  }

  /** Runs `work`, in which a path finds any of these headings in another spelling, also in a copy of the row. */
  match<Result>(headings: string[], work: () => Result): Result {
    const spellings = new Map<string, string[]>();
    for (const heading of headings) {
      spellings.set(this.#fold(heading), [...(spellings.get(this.#fold(heading)) ?? []), heading]);
    }
    return watchMisses((object: DataRecord, key) => {
      const known = spellings.get(this.#fold(key));
      const present = known?.find((spelling) => Object.hasOwn(object, spelling));
      if (!known || present === undefined || this.#meansAnother(key, known[0] as string)) return;
      setKey(object, key, object[present] as Value);
      delete object[present];
      if (!known.includes(key)) known.push(key);
    }, work);
  }

  /** Whether a script means two fields by having both spellings in one place: `remove_field(Title) trim(title)`. */
  #meansAnother(key: string, heading: string): boolean {
    const places = this.#parents.get(heading);
    if (key === heading || places === undefined || this.#settings.includes(key)) return false;
    return [...(this.#parents.get(key) ?? [])].every((parent) => places.has(parent));
  }

  #fold(name: string): string {
    const folded = this.#folded.get(name) ?? foldName(name);
    // Keys can come from the data, so their number has no bound.
    if (this.#folded.size < 10_000) this.#folded.set(name, folded);
    return folded;
  }
}
