import type { Catalogue } from '../catalogue/catalogue.ts';
import { type Item, itemOf, readRecord } from './items.ts';
import { BROWSE, indexOf, type Results, search, selectionOf } from './search.ts';

const SAMPLE_SIZE = 6;
const VALUES = 8;

/** The whole collection or one dataset, with its commonest values counted exactly. */
export interface Glance extends Omit<Results, 'items'> {
  sample: Item[];
}

let latest = { stamp: '', glances: new Map<string, Glance>() };

export function glance(catalogue: Catalogue, dataset: string): Glance {
  const { stamp } = catalogue.generation();
  if (latest.stamp !== stamp) latest = { stamp, glances: new Map() };
  const known = latest.glances.get(dataset) ?? survey(catalogue, dataset);
  latest.glances.set(dataset, known);
  return known;
}

function survey(catalogue: Catalogue, dataset: string): Glance {
  const index = indexOf(catalogue);
  const members: [string, string] = ['dataset', dataset];
  const { total, facets, years, estimated } = search(catalogue, { ...BROWSE, filters: [members], offset: 0, limit: 0 });
  if (!index) return { total, facets, years, estimated, sample: [] };
  const commonest = Object.entries(facets).map(([field, values]) => {
    const exact = values.slice(0, VALUES).map((one) => {
      const selection = selectionOf(catalogue, { ...BROWSE, filters: [members, [field, one.value]] });
      return estimated ? { ...one, count: index.count(selection) } : one;
    });
    return [field, exact.sort((a, b) => b.count - a.count)];
  });
  const selection = selectionOf(catalogue, { ...BROWSE, filters: [members] });
  const size = Math.min(total, SAMPLE_SIZE);
  const sample = Array.from({ length: size }, (_, i) => Math.floor((total * i) / size))
    .flatMap((offset) => index.find(selection, 'relevance', offset, 1))
    .flatMap((number) => readRecord(catalogue, number) ?? [])
    .map((record) => itemOf(record));
  return { total, facets: Object.fromEntries(commonest), years, estimated, sample };
}
