import { closeSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Catalogue, Generation } from '../../catalogue/catalogue.ts';
import { type Patches, patchesSince } from '../../catalogue/patches.ts';
import { MAX_INDEX_MEGABYTES } from '../../site/schema.ts';
import { exclusively } from '../../support/sqlite.ts';
import { inNewThread } from '../../support/threads.ts';
import { openSnapshot, type Snapshot } from './oxigraph.ts';
import { TooLarge } from './query.ts';

/** A snapshot, with the patches that bring it up to a generation. */
export interface SparqlIndex {
  generation: Generation;
  /** The datasets that the index covers, unless it covers every record. */
  datasets?: string[];
  snapshot: Snapshot;
  patches: Patches;
}

/** The most patch bytes to keep before making a new snapshot, since each new query thread replays the patches. */
const MAX_LIVE_PATCH_BYTES = 32 * 2 ** 20;
const MIN_PATCH_BYTES = 4 * 2 ** 20;

const worker = inNewThread<typeof import('./index-worker.ts')>('channels/sparql/index-worker');

export function indexFolder(data: string): string {
  return join(data, 'sparql');
}

export function snapshotPath(data: string, { stamp }: Pick<Generation, 'stamp'>): string {
  return join(indexFolder(data), `${stamp}.snapshot`);
}

export function snapshotNames(data: string): string[] {
  return readdirSync(indexFolder(data)).filter((name) => name.endsWith('.snapshot'));
}

/** How many more bytes may be patched before the index is built anew. A removed triple's memory is never free again. */
export function roomForPatches({ bytes, patched }: Snapshot): number {
  return Math.max(bytes / 4, MIN_PATCH_BYTES) - patched;
}

export function roomForLivePatches(snapshot: Snapshot): number {
  return Math.min(roomForPatches(snapshot), MAX_LIVE_PATCH_BYTES);
}

/** The snapshot on disk, if it can be patched up to the latest generation within `room`. The caller closes it. */
export function openIndex(
  data: string,
  catalogue: Catalogue,
  room: (snapshot: Snapshot) => number,
): SparqlIndex | undefined {
  mkdirSync(indexFolder(data), { recursive: true });
  for (const name of snapshotNames(data)) {
    const snapshot = openSnapshot(join(indexFolder(data), name));
    if (!snapshot) continue;
    const index = catalogue.consistently(() => {
      const patches = patchesSince(catalogue, snapshot.generation, room(snapshot));
      return (
        patches && { generation: catalogue.generation(), datasets: catalogue.setup().sparqlDatasets, snapshot, patches }
      );
    });
    if (index) return index;
    closeSync(snapshot.fd);
  }
  return undefined;
}

/** Opens the SPARQL index of the current generation, building it first if need be. The caller closes its file. */
export async function currentIndex(
  data: string,
  catalogue: Catalogue,
  megabytes: number = MAX_INDEX_MEGABYTES,
): Promise<SparqlIndex> {
  const open = (): SparqlIndex | undefined => openIndex(data, catalogue, roomForLivePatches);
  const build = async (): Promise<SparqlIndex> => {
    const built = await worker.buildIndex(data, megabytes);
    if (built === 'retry') return build();
    if ('refusal' in built) throw new TooLarge(built.refusal);
    const path = snapshotPath(data, built.generation);
    const snapshot = openSnapshot(path);
    if (!snapshot) throw new Error(`${path} was written but cannot be read`);
    return { ...built, snapshot, patches: { packed: [], bytes: 0 } };
  };
  return open() ?? exclusively(indexLock(data), async () => open() ?? build());
}

export function indexLock(data: string): string {
  return join(data, 'sparql.lock');
}

/** Deletes the snapshots; call it under `indexLock`. The folder stays, since a server may be reading it. */
export function removeSnapshots(data: string): void {
  mkdirSync(indexFolder(data), { recursive: true });
  for (const name of readdirSync(indexFolder(data))) rmSync(join(indexFolder(data), name), { force: true });
}

export function discardIndex(data: string, { snapshot }: SparqlIndex): void {
  rmSync(snapshotPath(data, snapshot.generation), { force: true });
}
