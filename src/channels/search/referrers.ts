import { LRUCache } from 'lru-cache';
import type { Catalogue, Entry } from '../../catalogue/catalogue.ts';
import { indexOf } from './embedded.ts';
import { linkKey } from './keys.ts';
import { EVERYTHING } from './query.ts';

const MAX_REFERRERS = 1_000_000;

// The lists are cached because they are made on the main thread, and a crawler asks for every page of a long one.
const referrers = new LRUCache<string, number[]>({
  max: 1000,
  maxSize: 2 * MAX_REFERRERS,
  sizeCalculation: ({ length }) => length,
});

/** The live records that refer to a record, by its number or by its identifier, in the order of the register. */
export function referrersOf(catalogue: Catalogue, entry: Entry): readonly number[] {
  const key = `${catalogue.generation().stamp} ${entry.id}`;
  const found = referrers.get(key) ?? findReferrers(catalogue, entry);
  if (found.length > 0) referrers.set(key, found);
  return found;
}

function findReferrers(catalogue: Catalogue, entry: Entry): number[] {
  const selection = { query: EVERYTHING, keys: [linkKey(entry.iri)] };
  const linking = indexOf(catalogue).find(selection, 'relevance', 0, MAX_REFERRERS);
  const all = new Set([...catalogue.referrers(entry), ...linking]);
  all.delete(entry.id);
  return [...all].sort((a, b) => a - b);
}
