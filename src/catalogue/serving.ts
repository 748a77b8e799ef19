// What the web server needs of the catalogue's database, which is private to this folder.
import type { Catalogue } from './catalogue.ts';
import { progressOf } from './feed.ts';

const CACHE_KB = 65_536;

/** The server looks up identifiers from all over the register, for which SQLite's default cache is too small. */
export function enlargeCache({ database }: Catalogue): void {
  database.exec(`PRAGMA cache_size = -${CACHE_KB}`);
}

export function feedProgress({ database }: Catalogue): ReturnType<typeof progressOf> {
  return progressOf(database);
}
