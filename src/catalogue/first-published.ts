import type { Catalogue } from './catalogue.ts';
import { generationAt } from './listing.ts';
import type { Reached } from './patches.ts';

/** Finding one may mean reading many generations. It holds until a mirror fetches another history. */
const known = new WeakMap<Catalogue, Map<string, Reached>>();

/** When a dataset first had a record. */
export function firstPublished(catalogue: Catalogue, dataset: string): string | undefined {
  const firsts = known.get(catalogue) ?? new Map<string, Reached>();
  const first = firsts.get(dataset);
  const dated = first && generationAt(catalogue, first.number);
  if (dated && dated.stamp === first.stamp) return dated.time;
  const sql = 'SELECT number, stamp, time FROM dated_generations WHERE instr(sizes, ?) ORDER BY number LIMIT 1';
  const found = catalogue.database.get<Reached & { time: string }>(sql, `"${dataset}":`);
  if (found) known.set(catalogue, firsts.set(dataset, found));
  return found?.time;
}
