// Records and finds the files of the index on disk. Nothing here loads DuckDB.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Reached } from '../../../catalogue/patches.ts';
import { writeWhole } from '../../../support/pending-file.ts';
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

const MANIFEST = 'disk.json';
/** Raise this when the tables, the order of terms or DuckDB's version changes, so that indexes are built anew. */
export const LAYOUT = 1;
const DAMAGE = /^(IO|Serialization) Error:.*(checksum|[cC]orrupt|not a valid DuckDB|read enough bytes|deserialize)/;

/** Reads a folder's manifest, with whole paths for its files, unless the index is missing or of another layout. */
export function readManifest(folder: string): DiskManifest | undefined {
  try {
    const { checksum, ...saved } = JSON.parse(readFileSync(join(folder, MANIFEST), 'utf8'));
    const manifest = withFiles(saved, (name) => join(folder, name));
    return checksum === checksumOf(saved) && manifest.layout === LAYOUT && hasFiles(manifest) ? manifest : undefined;
  } catch {
    // Whatever is wrong with it, the remedy is to build it again.
    return undefined;
  }
}

export function writeManifest(folder: string, manifest: DiskManifest): void {
  const saved = withFiles(manifest, basename);
  writeWhole(join(folder, MANIFEST), [Buffer.from(JSON.stringify({ ...saved, checksum: checksumOf(saved) }))]);
}

export function hasFiles({ base, changes = base }: IndexFiles): boolean {
  return existsSync(base) && existsSync(changes);
}

/** Says whether an error, or its cause, is DuckDB's report of a damaged file. A message that only quotes one is not. */
export function isDamage(error: unknown): boolean {
  return error instanceof Error && (DAMAGE.test(error.message) || isDamage(error.cause));
}

/** The names of all files of an index, in its folder. */
export function fileNames({ base, changes = base }: IndexFiles): string[] {
  return [MANIFEST, basename(base), basename(changes)];
}

function withFiles(manifest: DiskManifest, renamed: (file: string) => string): DiskManifest {
  return { ...manifest, base: renamed(manifest.base), changes: manifest.changes && renamed(manifest.changes) };
}

/** DuckDB checks its own files. Without this, a manifest that had lost its changes would bring old records back. */
function checksumOf(manifest: DiskManifest): string {
  return createHash('sha256').update(JSON.stringify(manifest)).digest('hex');
}
