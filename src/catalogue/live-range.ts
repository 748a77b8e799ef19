import type { Catalogue, Entry } from './catalogue.ts';

/** The live records in a stretch of the register. It reads that stretch and no content, so its time is bounded. */
export function liveInRange({ database }: Catalogue, after: number, last: number): Pick<Entry, 'iri' | 'changedAt'>[] {
  return database.all(
    `SELECT r.iri, g.time AS changedAt FROM records r CROSS JOIN dated_generations g ON g.number = r.generation
     WHERE r.id > ? AND r.id <= ? AND r.copy NOT NULL ORDER BY r.id`,
    after,
    last,
  );
}
