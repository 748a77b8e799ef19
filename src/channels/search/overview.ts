import { type Item, itemOf, readRecord } from './items.ts';
import { BROWSE, type Results, type Search, search, selectionOf } from './search.ts';
import type { Searching } from './search-index.ts';

const SAMPLE_SIZE = 6;
const VALUES = 8;

/** The whole collection or one dataset, with its commonest values counted exactly. */
export interface Overview extends Omit<Results, 'items'> {
  sample: Item[];
}

let latest = { version: '', overviews: new Map<string, Overview>() };

export async function overview(searching: Searching, dataset: string): Promise<Overview> {
  if (latest.version !== searching.version) latest = { version: searching.version, overviews: new Map() };
  const { overviews } = latest;
  const known = overviews.get(dataset) ?? (await makeOverview(searching, dataset));
  overviews.set(dataset, known);
  return known;
}

async function makeOverview(searching: Searching, dataset: string): Promise<Overview> {
  const { catalogue, index } = searching;
  const members: [string, string] = ['dataset', dataset];
  const within = (...filters: Search['filters']): Search => ({ ...BROWSE, filters: [members, ...filters] });
  const { items: _, facets, ...counts } = await search(searching, { ...within(), offset: 0, limit: 0 });
  const commonest: Overview['facets'] = {};
  for (const [field, values] of Object.entries(facets)) {
    const exact = values.slice(0, VALUES).map(async (one) => {
      if (!counts.estimated) return one;
      return { ...one, count: await index.count(selectionOf(catalogue, within([field, one.value]))) };
    });
    commonest[field] = (await Promise.all(exact)).sort((a, b) => b.count - a.count);
  }
  const size = Math.min(counts.total, SAMPLE_SIZE);
  const sample: Item[] = [];
  for (let i = 0; i < size; i++) {
    const offset = Math.floor((counts.total * i) / size);
    const [number] = await index.find(selectionOf(catalogue, within()), 'relevance', offset, 1);
    const record = number === undefined ? undefined : readRecord(catalogue, number);
    if (record) sample.push(itemOf(record));
  }
  return { ...counts, facets: commonest, sample };
}
