// Queries on the catalogue's past, which decide how a remote engine is brought up to date.
import type { Catalogue } from './catalogue.ts';

/** Lists the records that changed after a generation, up to `limit` of them. */
export function changedSince({ database }: Catalogue, generation: number, limit: number): number[] {
  const sql = 'SELECT id FROM records INDEXED BY records_by_generation WHERE generation > ? LIMIT ?';
  return database.column(sql, generation, limit);
}

export function erasedRecords({ database }: Catalogue): { id: number }[] {
  return database.all("SELECT id FROM records INDEXED BY records_by_takedown WHERE takedown = 'erased' ORDER BY id");
}

/** Lists the stamps of the generations before one, the latest first. */
export function stampsBefore({ database }: Catalogue, generation: number, limit: number): string[] {
  const sql = 'SELECT stamp FROM generations WHERE number < ? ORDER BY number DESC LIMIT ?';
  return database.column(sql, generation, limit);
}

/** Gives the stamp of the first generation, which distinguishes this catalogue from any other. */
export function firstStamp({ database }: Pick<Catalogue, 'database'>): string | undefined {
  return database.value('SELECT stamp FROM generations ORDER BY number LIMIT 1');
}
