import type { Catalogue } from './catalogue.ts';

/** These times never change, and finding one may mean reading many generations. */
const known = new WeakMap<Catalogue, Map<string, string>>();

/** When a dataset first had a record. */
export function firstPublished(catalogue: Catalogue, dataset: string): string | undefined {
  const times = known.get(catalogue) ?? new Map<string, string>();
  const sql = 'SELECT time FROM dated_generations WHERE instr(sizes, ?) ORDER BY number LIMIT 1';
  const time = times.get(dataset) ?? catalogue.database.get<{ time: string }>(sql, `"${dataset}":`)?.time;
  if (time) known.set(catalogue, times.set(dataset, time));
  return time;
}
