import { datasetWord, yearOf } from '../../support/fold.ts';
import { histogramOf } from './histogram.ts';
import { facetSuffix, suffixOf } from './keys.ts';
import { type Counts, MAX_FACET_VALUES, type Tally } from './search-index.ts';

/** A larger result is counted from a sample of about this size. */
export const MAX_COUNTED = 10_000;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** Takes one record from each stretch of the list. The place varies, so that no repeating pattern biases it. */
export function sampleOf(records: number[]): number[] {
  if (records.length <= MAX_COUNTED) return records;
  return Array.from({ length: MAX_COUNTED }, (_, stretch) => {
    const place = stretch + ((stretch * GOLDEN_RATIO) % 1);
    return records[Math.floor((place * records.length) / MAX_COUNTED)] as number;
  });
}

/** Counts the facets of some records, and scales that up to `total`. */
export function tallySample(
  rows: [record: number, facets: string][],
  total: number,
  fields: string[],
  datasets: string[],
): Counts {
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
  const members = datasets.flatMap((name): [string, number][] => {
    const tally = tallies.get(datasetWord(name));
    return tally ? [[name, scaled(tally).count]] : [];
  });
  return {
    total,
    datasets: new Map(members),
    values: new Map(fields.map((field) => [field, commonest(field).map(scaled)])),
    years: histogramOf(years).map(scaled),
    estimated: rows.length < total,
  };
}
