// Keeps a site's embedded index up to date: a snapshot of Oxigraph while the site is small, and else files on disk.
import { closeSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Catalogue, Generation } from '../../catalogue/catalogue.ts';
import { type Patches, patchBytesSince, patchesSince } from '../../catalogue/patches.ts';
import { tryLock } from '../../support/sqlite.ts';
import { inNewThread } from '../../support/threads.ts';
import { type DiskManifest, readManifest } from './disk/manifest.ts';
import { startChild } from './disk/processes.ts';
import { openSnapshot, type Snapshot } from './oxigraph.ts';

/** A snapshot, with the patches that bring it up to a generation. */
export interface MemoryIndex {
  generation: Generation;
  /** The datasets that the index covers, unless it covers every record. */
  datasets?: string[];
  snapshot: Snapshot;
  patches: Patches;
}

export type SparqlIndex = MemoryIndex | DiskManifest;

/** The most patch bytes to keep before making a new snapshot, since each new query thread replays the patches. */
const MAX_LIVE_PATCH_BYTES = 32 * 2 ** 20;
const MIN_PATCH_BYTES = 4 * 2 ** 20;
/** An index on disk is built anew when about a tenth of its triples have changed, since changes slow its queries. */
const PATCH_BYTES_PER_TRIPLE_ON_DISK = 48;

const LOCK_POLL_MS = 100;

/** Even an empty Oxigraph needs this much memory. */
const MIN_MEGABYTES = 8;

const inMemory = inNewThread<typeof import('./index-worker.ts')>('channels/sparql/index-worker');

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

/**
 * The saved snapshot, if it takes no more than `megabytes` and can be patched up to the latest generation within
 * `room`. The caller closes it.
 */
export function openIndex(
  data: string,
  catalogue: Catalogue,
  megabytes: number,
  room: (snapshot: Snapshot) => number,
): MemoryIndex | undefined {
  mkdirSync(indexFolder(data), { recursive: true });
  for (const name of snapshotNames(data)) {
    const snapshot = openSnapshot(join(indexFolder(data), name));
    if (!snapshot) continue;
    const index = catalogue.consistently(() => {
      const patches =
        snapshot.bytes <= megabytes * 2 ** 20 && patchesSince(catalogue, snapshot.generation, room(snapshot));
      return (
        patches && { generation: catalogue.generation(), datasets: catalogue.setup().sparqlDatasets, snapshot, patches }
      );
    });
    if (index) return index;
    closeSync(snapshot.fd);
  }
  return undefined;
}

/** Opens the index of the current generation, building it first if need be. The caller closes a snapshot's file. */
export async function currentIndex(data: string, catalogue: Catalogue, megabytes: number): Promise<SparqlIndex> {
  const open = (): SparqlIndex | undefined => {
    const manifest = manifestFor(data, megabytes);
    if (manifest?.generation.stamp === catalogue.generation().stamp) return manifest;
    return openIndex(data, catalogue, megabytes, roomForLivePatches);
  };
  // Whoever has the lock may patch the index long before giving it up, as an erasure does.
  for (; ; await setTimeout(LOCK_POLL_MS)) {
    const index = open();
    if (index) return index;
    const lock = tryLock(indexLock(data), 0);
    if (!lock) continue;
    try {
      return open() ?? (await patchOnDisk(data, catalogue, megabytes)) ?? (await buildIndex(data, megabytes));
    } finally {
      lock.close();
    }
  }
}

/** The index on disk, unless the site now has more memory for its index than when it moved there. */
function manifestFor(data: string, megabytes: number): DiskManifest | undefined {
  const manifest = readManifest(indexFolder(data));
  return manifest && megabytes <= manifest.megabytes ? manifest : undefined;
}

function roomOnDisk({ triples, patched }: DiskManifest): number {
  return Math.max(triples * PATCH_BYTES_PER_TRIPLE_ON_DISK, MAX_LIVE_PATCH_BYTES) - patched;
}

/** Adds the latest patches to an index on disk, if there is one with room for them. Call it under `indexLock`. */
export async function patchOnDisk(
  data: string,
  catalogue: Catalogue,
  megabytes: number,
  room: (manifest: DiskManifest) => number = roomOnDisk,
): Promise<DiskManifest | undefined> {
  const manifest = manifestFor(data, megabytes);
  if (!manifest || manifest.generation.stamp === catalogue.generation().stamp) return manifest;
  const bytes = catalogue.consistently(() => patchBytesSince(catalogue, manifest.generation));
  if (bytes === undefined || bytes > room(manifest)) return undefined;
  // If patching fails, as it does on a damaged file, the caller builds the index anew.
  return updateOnDisk(data, megabytes, manifest).catch(() => undefined);
}

/** Builds an index beside the old one, which it then replaces. Call it under `indexLock`. */
export async function buildIndex(data: string, megabytes: number): Promise<SparqlIndex> {
  mkdirSync(indexFolder(data), { recursive: true });
  const built = megabytes >= MIN_MEGABYTES ? await inMemory.buildSnapshot(data, megabytes) : 'too large';
  if (built === 'retry') return buildIndex(data, megabytes);
  if (built === 'too large') return updateOnDisk(data, megabytes);
  const path = snapshotPath(data, built.generation);
  const snapshot = openSnapshot(path);
  if (!snapshot) throw new Error(`${path} was written but cannot be read`);
  return { ...built, snapshot, patches: { packed: [], bytes: 0 } };
}

async function updateOnDisk(data: string, megabytes: number, old?: DiskManifest): Promise<DiskManifest> {
  const child = startChild<typeof import('./disk/index-worker.ts')>('index-worker', indexFolder(data));
  await child.call.updateIndex(data, indexFolder(data), megabytes, old).finally(child.kill);
  const manifest = readManifest(indexFolder(data));
  if (!manifest) throw new Error(`The index in ${indexFolder(data)} was written but cannot be read`);
  return manifest;
}

export function closeIndex(index: SparqlIndex): void {
  if ('snapshot' in index) closeSync(index.snapshot.fd);
}

export function indexLock(data: string): string {
  return join(data, 'sparql.lock');
}

/** Deletes the index, but for the files named; call it under `indexLock`. The folder stays, as a server may be reading it. */
export function removeIndex(data: string, keep: string[] = []): void {
  mkdirSync(indexFolder(data), { recursive: true });
  for (const name of readdirSync(indexFolder(data))) {
    if (!keep.includes(name)) rmSync(join(indexFolder(data), name), { recursive: true, force: true });
  }
}

export function discardIndex(data: string, { snapshot }: MemoryIndex): void {
  rmSync(snapshotPath(data, snapshot.generation), { force: true });
}
