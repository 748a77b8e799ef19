// What each generation did to the graph, so that the SPARQL index follows in time with the change and not the whole.

import type { Triple } from '../rdf/terms.ts';
import type { Catalogue, Generation } from './catalogue.ts';
import { unpack } from './content.ts';
import { generationAt } from './listing.ts';

/** One part of what a generation did. Applying it twice does no harm. */
export interface Patch {
  removed: Triple[];
  added: Triple[];
}

/** The patches from one generation to the latest, packed. */
export interface Patches {
  packed: ArrayBuffer[];
  /** About how many bytes they take in the index. */
  weight: number;
}

export type Reached = Pick<Generation, 'number' | 'stamp'>;

const KEPT_GENERATIONS = 1000;
const KEPT_WEIGHT = 2 ** 30;
/** A large catalogue keeps more: about the weight of replacing a seventh of its records. */
const KEPT_WEIGHT_PER_RECORD = 4096;

/** Deletes the patches that are old, or that a generation without one has cut off. */
export function prunePatches(catalogue: Catalogue, generation: number): void {
  catalogue.database.run(
    `DELETE FROM patches WHERE generation IN (
       SELECT generation FROM (
         SELECT generation, row_number() OVER newer AS position, sum(sum(index_bytes)) OVER newer AS weight
         FROM patches GROUP BY generation WINDOW newer AS (ORDER BY generation DESC))
       WHERE generation + position - 1 < ? OR position > ${KEPT_GENERATIONS} OR (position > 1 AND weight > ?))`,
    generation,
    Math.max(KEPT_WEIGHT, catalogue.generation().liveRecords * KEPT_WEIGHT_PER_RECORD),
  );
}

/** Whether it is, or was, a generation of this catalogue. */
export function hasReached(catalogue: Catalogue, { number, stamp }: Reached): boolean {
  return (generationAt(catalogue, number) ?? catalogue.generation()).stamp === stamp;
}

/** Nothing if the way from that generation is unknown. Call it, like the next two, within `consistently`. */
export function weightSince(catalogue: Catalogue, from: Reached): number | undefined {
  if (!hasReached(catalogue, from)) return undefined;
  const { count = 0, weight = 0 } =
    catalogue.database.get<{ count: number; weight: number }>(
      'SELECT count(DISTINCT generation) AS count, total(index_bytes) AS weight FROM patches WHERE generation > ?',
      from.number,
    ) ?? {};
  return count === catalogue.generation().number - from.number ? weight : undefined;
}

/** One at a time, in their order. */
export function* partsSince({ database }: Catalogue, { number }: Reached): Generator<ArrayBuffer> {
  const after = (...place: number[]): { generation: number; part: number; triples: ArrayBuffer } | undefined =>
    database.all<{ generation: number; part: number; triples: ArrayBuffer }>(
      'SELECT * FROM patches WHERE (generation, part) > (?, ?) ORDER BY generation, part LIMIT 1',
      ...place,
    )[0];
  for (let row = after(number + 1, -1); row; row = after(row.generation, row.part)) yield row.triples;
}

/** Nothing if the way from that generation is unknown, or weighs more than `limit`. */
export function patchesSince(catalogue: Catalogue, from: Reached, limit: number): Patches | undefined {
  const weight = weightSince(catalogue, from);
  if (weight === undefined || weight > Math.max(limit, 0)) return undefined;
  return { packed: [...partsSince(catalogue, from)], weight };
}

export function readPatch(packed: ArrayBuffer): Patch {
  return unpack(packed);
}
