// To a script, a column whose heading is spelt another way is simply empty. Reading it all the same could publish what
// nobody has chosen to, so the table is refused.
import { compilePath, watchMisses } from '../fix/path.ts';
import type { DataRecord } from '../support/record.ts';

/** The same for `Object Name`, `object_name` and `objectName`. */
export function foldName(name: string): string {
  return name.toLowerCase().replace(/(?<=[^\s_-])[\s_-]+/g, '');
}

/** Notices that a script or setting asks for `title` or `object_name` where a row has `Title` or `Object Name`. */
export class HeadingCheck {
  /** Why the table cannot be used. */
  refusal: string | undefined;
  /** For each key in the paths of the scripts and settings, what stands before it, as `_row` in `_row.title`. */
  readonly #parents = new Map<string, Set<string>>();
  readonly #folded = new Map<string, string>();

  constructor(paths: Iterable<string>) {
    for (const path of paths) {
      let parent = '';
      for (const { key } of compilePath(path).segments) {
        this.#parents.set(key, (this.#parents.get(key) ?? new Set<string>()).add(parent));
        parent = key;
      }
    }
  }

  /** Watches `work` as it reads the row, or a copy of it. */
  watch<Result>(row: DataRecord, work: () => Result): Result {
    const headings = new Map(Object.keys(row).map((heading) => [this.#fold(heading), heading]));
    return watchMisses((object, key) => {
      const heading = headings.get(this.#fold(key));
      if (heading === undefined || !Object.hasOwn(object, heading) || this.#knowsBoth(key, heading)) return;
      const [wanted, found] = [key, heading].map((name) => JSON.stringify(name));
      this.refusal ??=
        `${wanted} is asked for, but the column is called ${found}. Spell the headings as the script and the settings ` +
        `do. If it is another column, begin the script with remove_field(${found})`;
    }, work);
  }

  /** A script that has both spellings in one place, as in `exists(title) or move_field(Title, title)`, means them. */
  #knowsBoth(key: string, heading: string): boolean {
    const places = this.#parents.get(heading);
    return places !== undefined && [...(this.#parents.get(key) ?? [])].every((parent) => places.has(parent));
  }

  #fold(name: string): string {
    const folded = this.#folded.get(name) ?? foldName(name);
    // Keys can come from the data, so their number has no bound.
    if (this.#folded.size < 10_000) this.#folded.set(name, folded);
    return folded;
  }
}
