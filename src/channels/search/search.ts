import { LRUCache } from 'lru-cache';
import type { Catalogue } from '../../catalogue/catalogue.ts';
import { didYouMean, UserError } from '../../support/errors.ts';
import { datasetWord, MAX_YEAR } from '../../support/fold.ts';
import { countFacets, type Facets, facetFieldsOf, keysOfHeading } from './facets.ts';
import { phrasesOf } from './highlight.ts';
import { type Item, itemOf, readRecord } from './items.ts';
import { facetKey, linkKey } from './keys.ts';
import { parseSearch } from './query.ts';
import { EMPTY_INDEX, type Order, type Searching, type Selection } from './search-index.ts';

/** Which records are wanted, and in what order. */
export interface Search {
  text: string;
  /** Values of facets. A record must have them all. */
  filters: [field: string, value: string][];
  from?: number;
  to?: number;
  /** Only the records that link to this IRI, or that have this heading. */
  link?: string;
  heading?: string;
  order: Order;
}

export interface Page {
  offset: number;
  limit: number;
}

export interface Results extends Facets {
  total: number;
  items: Item[];
}

export const BROWSE: Search = { text: '', filters: [], order: 'relevance' };

// Counts are cached, because they are the same for every page and every order of a search.
const counted = new LRUCache<string, Facets & { total: number }>({ max: 200 });

/** Throws a UserError for a mistake in the query. */
export async function search(searching: Searching, request: Search & Page): Promise<Results> {
  const { catalogue, index, version } = searching;
  if (index === EMPTY_INDEX) return { total: 0, items: [], facets: { dataset: [] }, years: [], estimated: false };
  const selection = selectionOf(catalogue, request);
  const key = JSON.stringify([version, selection]);
  const counts = counted.get(key) ?? (await countFacets(searching, selection));
  counted.set(key, counts);
  const { total, ...facets } = counts;
  const { order, offset, limit } = request;
  const phrases = phrasesOf(selection.query);
  const found = offset < total && limit > 0 ? await index.find(selection, order, offset, limit) : [];
  const items = found.flatMap((number) => readRecord(catalogue, number) ?? []).map((one) => itemOf(one, phrases));
  return { total, items, ...facets };
}

export function selectionOf(catalogue: Catalogue, { text, filters, from, to, link, heading }: Search): Selection {
  const setup = catalogue.setup();
  const datasets = setup.datasets.map(({ name }) => name);
  const facets = ['dataset', ...facetFieldsOf(setup).map(({ name }) => name)];
  const keys: Selection['keys'] = filters.map(([field, value]) => {
    if (!facets.includes(field)) {
      throw new UserError(`There is no facet "${field}".${didYouMean(field, facets) || ` Use ${facets.join(', ')}.`}`);
    }
    if (field !== 'dataset') return facetKey(field, value.normalize('NFC'));
    if (datasets.includes(value)) return datasetWord(value);
    throw new UserError(`There is no dataset "${value}".${didYouMean(value, datasets)}`);
  });
  if (link !== undefined) keys.push(linkKey(link));
  if (heading !== undefined) keys.push(keysOfHeading(setup, heading));
  const [first, last] = [from ?? -MAX_YEAR, to ?? MAX_YEAR];
  return {
    query: parseSearch(text, { fields: setup.searchFields, datasets }),
    keys,
    years: (from ?? to) === undefined ? undefined : [Math.min(first, last), Math.max(first, last)],
  };
}
