// Finds the files of the index on disk. Nothing here loads DuckDB.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Reached } from '../../../catalogue/patches.ts';
import type { IndexFiles } from './build.ts';

/** What `disk.json` says of the index. Replacing that file swaps a new index in. */
export interface DiskManifest extends IndexFiles {
  layout: number;
  generation: Reached;
  datasets?: string[];
  /** The value of `sparql.indexMemory` that the site had outgrown. */
  megabytes: number;
  /** The number of triples in the base. */
  triples: number;
  /** The estimated bytes of all patches since the base was built. */
  patched: number;
}

export const MANIFEST = 'disk.json';
/** Raise this when the tables, the order of terms or DuckDB's version changes, so that indexes are built anew. */
export const LAYOUT = 1;

/** Reads a folder's manifest, with whole paths for its files, unless the index is missing or of another layout. */
export function readManifest(folder: string): DiskManifest | undefined {
  try {
    const manifest: DiskManifest = JSON.parse(readFileSync(join(folder, MANIFEST), 'utf8'));
    const [base, changes] = [join(folder, manifest.base), manifest.changes && join(folder, manifest.changes)];
    return manifest.layout === LAYOUT && existsSync(base) && existsSync(changes ?? base)
      ? { ...manifest, base, changes }
      : undefined;
  } catch {
    // Whatever is wrong with it, the remedy is to build it again.
    return undefined;
  }
}
