// What a remote engine needs to know of the catalogue's past, to tell how it can be brought up to date.
import type { Catalogue } from './catalogue.ts';
import { isMirror } from './open.ts';

/** Lists the records that changed after a generation, up to `limit` of them. */
export function changedSince({ database }: Catalogue, generation: number, limit: number): number[] {
  const sql = 'SELECT id FROM records INDEXED BY records_by_generation WHERE generation > ? LIMIT ?';
  return database.all<{ id: number }>(sql, generation, limit).map(({ id }) => id);
}

export function erasedRecords({ database }: Catalogue): { id: number }[] {
  return database.all("SELECT id FROM records INDEXED BY records_by_takedown WHERE takedown = 'erased' ORDER BY id");
}

/** Lists the stamps of the generations before one, the latest first. */
export function stampsBefore({ database }: Catalogue, generation: number, limit: number): string[] {
  const sql = 'SELECT stamp FROM generations WHERE number < ? ORDER BY number DESC LIMIT ?';
  return database.all<{ stamp: string }>(sql, generation, limit).map(({ stamp }) => stamp);
}

/** The stamp of the first generation tells this catalogue from any other. */
export function firstStamp({ database }: Catalogue): string | undefined {
  return database.get<{ stamp: string }>('SELECT stamp FROM generations ORDER BY number LIMIT 1')?.stamp;
}

export function isMirrored({ database }: Catalogue): boolean {
  return isMirror(database);
}
