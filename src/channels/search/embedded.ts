// Searches the embedded index, whose tables are part of the catalogue.

import type { Catalogue } from '../../catalogue/catalogue.ts';
import { enlargeCacheForSearch, SearchTables } from '../../catalogue/search-tables.ts';
import type { SearchField } from '../../catalogue/setup.ts';
import { datasetWord } from '../../support/fold.ts';
import type { SearchDocument } from './document.ts';
import { isRanked, matchOf, tiersOf } from './fts.ts';
import { sampleOf, tallySample } from './sample.ts';
import {
  type Counts,
  EMPTY_INDEX,
  type Order,
  type SearchIndex,
  type Searching,
  type Selection,
  weightOf,
} from './search-index.ts';

/** Scoring takes two microseconds a record, so a larger result is only divided into the tiers of `tiersOf`. */
export const MAX_RANKED = 100_000;

export function indexOf(catalogue: Catalogue): EmbeddedIndex | typeof EMPTY_INDEX {
  const { searchFields, datasets } = catalogue.setup();
  return datasets.length === 0 ? EMPTY_INDEX : new EmbeddedIndex(catalogue, searchFields);
}

export function searchingIn(catalogue: Catalogue): Searching {
  enlargeCacheForSearch(catalogue);
  return { catalogue, index: indexOf(catalogue), version: catalogue.generation().stamp };
}

export class EmbeddedIndex implements SearchIndex {
  readonly #tables: SearchTables;
  readonly #fields: string[];

  constructor(catalogue: Catalogue, fields: SearchField[]) {
    this.#tables = new SearchTables(catalogue, fields.length);
    this.#fields = fields.map(({ name }) => name);
  }

  clear(): void {
    this.#tables.clear();
  }

  add(record: number, { text, facets, keys, year, title }: SearchDocument, datasets: string[]): void {
    const texts = this.#fields.map((field) => (Object.hasOwn(text, field) ? (text[field] as string) : null));
    this.#tables.add(record, texts, keys, `${datasets.map(datasetWord).join(' ')} ${facets}`, year, title);
  }

  remove(record: number): void {
    this.#tables.remove(record);
  }

  count(selection: Selection): number {
    return this.#tables.count(matchOf(selection, this.#fields));
  }

  has(selection: Selection): boolean {
    return this.#tables.page(matchOf(selection, this.#fields), 'register', 0, 1).length > 0;
  }

  find(selection: Selection, order: Order, offset: number, limit: number): number[] {
    const tables = this.#tables;
    const match = matchOf(selection, this.#fields);
    if (order !== 'relevance') return tables.page(match, order, offset, limit);
    if (!isRanked(selection.query)) return tables.page(match, 'register', offset, limit);
    if (tables.page(match, 'register', MAX_RANKED, 1).length === 0) {
      return tables.page(match, this.#fields.map(weightOf), offset, limit);
    }
    let found: number[] = [];
    let skipped = offset;
    for (const tier of tiersOf(selection, this.#fields)) {
      if (found.length === limit) break;
      const part = tables.page(tier, 'register', skipped, limit - found.length);
      found = found.concat(part);
      if (skipped > 0) skipped = part.length > 0 ? 0 : skipped - tables.count(tier);
    }
    return found;
  }

  tally(selection: Selection, fields: string[], datasets: string[]): Counts {
    const all = this.#tables.all(matchOf(selection, this.#fields));
    return tallySample(this.#tables.facetsOf(sampleOf(all)), all.length, fields, datasets);
  }
}
