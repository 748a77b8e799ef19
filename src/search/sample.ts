import { yearOf } from './fold.ts';
import { histogramOf } from './histogram.ts';
import { facetSuffix, suffixOf } from './keys.ts';
import { type Counts, MAX_FACET_VALUES, type Tally } from './search-index.ts';

/** Counts the facets of some records, and scales that up to `total`. */
export function tallySample(
  rows: [record: number, facets: string][],
  total: number,
  fields: string[],
): Pick<Counts, 'values' | 'years' | 'estimated'> {
  const tallies = new Map<string, Tally>();
  const years: number[][] = [];
  for (const [record, keys] of rows) {
    const own: number[] = [];
    for (const key of keys.split(' ')) {
      const [year, known] = [yearOf(key), tallies.get(key)];
      if (year !== undefined) own.push(year);
      else if (known) known.count++;
      else tallies.set(key, { key, count: 1, record });
    }
    years.push(own);
  }
  const bySuffix = new Map(fields.map((field): [string, Tally[]] => [facetSuffix(field), []]));
  for (const one of tallies.values()) bySuffix.get(suffixOf(one.key))?.push(one);
  const scaled = <Counted extends { count: number }>(one: Counted): Counted => ({
    ...one,
    count: Math.round((one.count * total) / rows.length),
  });
  const commonest = (field: string): Tally[] =>
    (bySuffix.get(facetSuffix(field)) ?? []).sort((a, b) => b.count - a.count).slice(0, MAX_FACET_VALUES);
  return {
    values: new Map(fields.map((field) => [field, commonest(field).map(scaled)])),
    years: histogramOf(years).map(scaled),
    estimated: rows.length < total,
  };
}
