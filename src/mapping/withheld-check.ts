// A name in `withhold` that is misspelt, or whose field has been renamed, withholds nothing. This file finds such names.
import { createHash } from 'node:crypto';
import { closest } from 'fastest-levenshtein';
import { isFieldList } from '../fix/cataloguing/privacy.ts';
import { foldName } from '../support/csv-reader.ts';
import type { Fields } from './fields-seen.ts';
import type { WithheldHistory } from './settings.ts';
import { WithheldNames } from './withheld-names.ts';

/** Keys can come from the data, so only this many fields are compared and remembered. */
const MAX_FIELDS = 10_000;
const MAX_NAMED_FIELDS = 5;

export interface Doubt {
  name: string;
  /** Whether the name has matched elsewhere, so that its field may have been renamed. */
  hasMatched: boolean;
  message: string;
}

interface Wanted {
  name: string;
  /** Matches the name, and also its whole entry, since a heading may itself contain a comma. */
  matchers: [own: WithheldNames, entry: WithheldNames];
  /** Whether the entry is a list of MARC fields. Those are checked by their form, and need not occur. */
  isMarc: boolean;
  hasMatched: boolean;
  isInFile: boolean;
  /** The fields of the files that have this name. */
  companions: Set<string>;
}

/** Checks the names in `withhold` against the fields of one run's files. */
export class WithheldCheck {
  #wanted: Wanted[];
  /** Each field with its digest. */
  readonly #fields = new Map<string, string>();
  #file: string | undefined;
  readonly #fieldsOfFile = new Set<string>();

  constructor(entries: string[]) {
    this.#wanted = entries.flatMap((entry) => {
      const names = entry.split(',').flatMap((name) => name.trim() || []);
      return names.map(
        (name): Wanted => ({
          name,
          matchers: [new WithheldNames([name]), new WithheldNames([entry])],
          isMarc: isFieldList(entry),
          hasMatched: false,
          isInFile: false,
          companions: new Set(),
        }),
      );
    });
  }

  get isEmpty(): boolean {
    return this.#wanted.length === 0;
  }

  /** Notes the fields of a batch. Batches must come in the order of the input. */
  add(file: string, { paths, hasMarc }: Fields): void {
    if (hasMarc) this.#wanted = this.#wanted.filter(({ isMarc }) => !isMarc);
    if (file !== this.#file) {
      this.#file = file;
      this.#fieldsOfFile.clear();
      for (const wanted of this.#wanted) wanted.isInFile = false;
    }
    const added: string[] = [];
    for (const keys of paths) {
      const field = keys.join('.');
      if (this.#fieldsOfFile.has(field)) continue;
      if (!this.#fields.has(field) && this.#fields.size < MAX_FIELDS) this.#fields.set(field, digestOfField(field));
      if (this.#fields.has(field)) {
        this.#fieldsOfFile.add(field);
        added.push(field);
      }
      for (const wanted of this.#wanted) {
        const [own, entry] = wanted.matchers;
        if (wanted.isInFile || !(own.covers(keys) || (field.includes(',') && entry.covers(keys)))) continue;
        wanted.isInFile = wanted.hasMatched = true;
        for (const earlier of this.#fieldsOfFile) wanted.companions.add(earlier);
      }
    }
    for (const { isInFile, companions } of this.#wanted) if (isInFile) for (const field of added) companions.add(field);
  }

  /**
   * Gives each name that has never matched, and each that is missing from a file with a field that is new to the
   * source. `where` is, for example, `record of "maps"`.
   */
  doubts(history: WithheldHistory, where: string): Doubt[] {
    const open = this.#wanted.filter(({ companions }) => companions.size < this.#fields.size);
    if (open.length === 0) return [];
    const known = new Set(history.fields);
    const fields = [...this.#fields.keys()];
    const unknown = known.size < MAX_FIELDS ? fields.filter((one) => !known.has(this.#fields.get(one) as string)) : [];
    return open.flatMap(({ name, hasMatched, companions }): Doubt | [] => {
      if (!hasMatched && !history.names.includes(name)) {
        return { name, hasMatched: false, message: unmatchedMessage(name, fields, where) };
      }
      const suspects = unknown.filter((field) => !companions.has(field) && !this.#isWithheld(field));
      return suspects.length > 0 ? { name, hasMatched: true, message: renamedMessage(name, suspects) } : [];
    });
  }

  /** Whether a field is withheld by any name, as it is when its new name has been added beside the old one. */
  #isWithheld(field: string): boolean {
    return this.#wanted.some(({ matchers: [, entry] }) => entry.covers([field]) || entry.covers(field.split('.')));
  }

  /** Adds this run's names and fields to a history, so that they are not doubted again. */
  addedTo(history: WithheldHistory): WithheldHistory {
    return {
      names: [...new Set([...history.names, ...this.#wanted.map(({ name }) => name)])],
      fields: [...new Set([...history.fields, ...this.#fields.values()])].slice(0, MAX_FIELDS),
    };
  }

  /** Whether there were both names and fields to compare. */
  get hasCompared(): boolean {
    return !this.isEmpty && this.#fields.size > 0;
  }
}

/** A key can be private data, which must not outlast an erasure, so only a digest is remembered. */
function digestOfField(field: string): string {
  return createHash('sha1').update(foldName(field)).digest('hex').slice(0, 10);
}

function unmatchedMessage(name: string, fields: string[], where: string): string {
  const lowered = fields.map((field) => field.toLowerCase());
  const nearest = fields[lowered.indexOf(closest(name.toLowerCase(), lowered))];
  return (
    `${JSON.stringify(name)} is to be withheld, but no ${where} has a field of that name. ` +
    `The nearest field is ${JSON.stringify(nearest)}. If the name is wrong, correct "withhold".`
  );
}

function renamedMessage(name: string, fields: string[]): string {
  const named = fields.slice(0, MAX_NAMED_FIELDS).map((field) => JSON.stringify(field));
  const more = fields.length > named.length ? ` and ${fields.length - named.length} more` : '';
  return (
    `${JSON.stringify(name)} is to be withheld, but is missing from a file that has new fields: ` +
    `${named.join(', ')}${more}. If it was renamed, add its new name to "withhold".`
  );
}
