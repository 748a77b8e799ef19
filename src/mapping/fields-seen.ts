import type { Keys } from '../fix/flow.ts';
import { marcFields } from '../formats/marc.ts';
import { type DataRecord, isObject, type Value } from '../support/record.ts';

/** The fields that some records have, as plain data. The fields of MARC are not listed. */
export interface Fields {
  paths: Keys[];
  hasMarc: boolean;
}

type Tree = Map<string, Tree>;

/** Collects the fields of a batch's records, so that the names in `withhold` can be checked against them. */
export class FieldsSeen implements Fields {
  readonly paths: Keys[] = [];
  hasMarc = false;
  readonly #root: Tree = new Map();

  /** A table's headings are given, since a column counts even if its cells are empty. */
  constructor(headings: string[] = []) {
    for (const heading of headings) this.#branch(this.#root, [], heading);
  }

  see(record: DataRecord): void {
    if (marcFields(record)) {
      this.hasMarc = true;
      return;
    }
    // The fields of PICA are lists that begin with their tag.
    for (const field of Array.isArray(record.record) ? record.record : []) {
      if (Array.isArray(field)) this.#branch(this.#root, [], String(field[0]));
    }
    this.#seeKeys(record, this.#root, []);
  }

  #seeKeys(value: Value, tree: Tree, parents: Keys): void {
    if (Array.isArray(value)) for (const item of value) this.#seeKeys(item, tree, parents);
    if (!isObject(value)) return;
    for (const key of Object.keys(value)) {
      const branch = this.#branch(tree, parents, key);
      if (typeof value[key] === 'object') this.#seeKeys(value[key], branch, [...parents, key]);
    }
  }

  #branch(tree: Tree, parents: Keys, key: string): Tree {
    let branch = tree.get(key);
    if (!branch) {
      branch = new Map();
      tree.set(key, branch);
      this.paths.push([...parents, key]);
    }
    return branch;
  }
}
