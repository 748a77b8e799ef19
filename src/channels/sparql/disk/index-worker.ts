// Brings the index on disk up to the latest generation, in a child process that ends afterwards.
import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { blockNumbers } from '../../../catalogue/blocks.ts';
import { type Catalogue, withCatalogue } from '../../../catalogue/catalogue.ts';
import { partsSince, patchBytesSince, readPatch } from '../../../catalogue/patches.ts';
import { removeAllBut, renameDurably, writeWhole } from '../../../support/pending-file.ts';
import { startThread } from '../../../support/threads.ts';
import { type Batch, batchOf } from './batch.ts';
import { type Change, writeBase, writeChanges } from './build.ts';
import { type DiskManifest, LAYOUT, MANIFEST, readManifest } from './manifest.ts';
import { batchOfBlocks } from './reader.ts';

/** Larger batches repeat fewer terms, and take more memory. */
const BLOCKS_PER_BATCH = 10;
const READERS = Math.min(availableParallelism(), 3);

export async function updateIndex(data: string, folder: string, megabytes: number, isFull: boolean): Promise<void> {
  const old = readManifest(folder);
  const scratch = join(folder, 'build');
  const keepOnly = ({ base = '', changes = '' }: Partial<DiskManifest> = {}): void =>
    removeAllBut(folder, [MANIFEST, basename(base), basename(changes)]);
  const written = async <Result>(write: (path: string) => Promise<Result>): Promise<[name: string, Result]> => {
    const [name, partial] = [`${randomBytes(8).toString('hex')}.duckdb`, join(scratch, 'new.duckdb')];
    rmSync(scratch, { recursive: true, force: true });
    mkdirSync(scratch);
    try {
      const result = await write(partial);
      renameDurably(partial, join(folder, name));
      return [name, result];
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  };
  // Files that a crash left behind are removed first, since they may be what fills the disk.
  if (old) keepOnly(old);
  await withCatalogue(data, async (catalogue) => {
    const { number, stamp } = catalogue.beginRead();
    const about = {
      layout: LAYOUT,
      generation: { number, stamp },
      datasets: catalogue.setup().sparqlDatasets,
      megabytes,
    };
    let manifest: DiskManifest;
    if (old && !isFull) {
      const bytes = patchBytesSince(catalogue, old.generation);
      if (bytes === undefined) throw new Error('The patches since the index was built are gone.');
      const [changes] = await written((path) => writeChanges(path, old, changesSince(catalogue, old), scratch));
      manifest = { ...old, ...about, base: basename(old.base), changes, patched: old.patched + bytes };
    } else {
      const [base, triples] = await written((path) => writeBase(path, batchesOf(data, catalogue), scratch));
      manifest = { ...about, base, triples, patched: 0 };
    }
    writeWhole(join(folder, MANIFEST), [Buffer.from(JSON.stringify(manifest))]);
    keepOnly(manifest);
  });
}

function* changesSince(catalogue: Catalogue, { generation }: DiskManifest): Generator<Change> {
  for (const packed of partsSince(catalogue, generation)) {
    const { removed, added } = readPatch(packed);
    yield { ...batchOf([removed]), isRemoved: true };
    yield batchOf([added]);
  }
}

/** Reads all triples, on several threads if there are many. */
async function* batchesOf(data: string, catalogue: Catalogue): AsyncGenerator<Batch> {
  const blocks = blockNumbers(catalogue);
  const setup = { data, stamp: catalogue.generation().stamp };
  const start = (): ReturnType<typeof startThread<typeof import('./reader.ts')>> =>
    startThread('channels/sparql/disk/reader', setup);
  const threads = Array.from({ length: blocks.length > 2 * BLOCKS_PER_BATCH ? READERS : 0 }, start);
  const coming: Promise<Batch>[] = [];
  try {
    // A thread that has come too late for this generation does not start, and its share is read here.
    await Promise.allSettled(threads.map(({ ready }) => ready));
    while (blocks.length > 0 || coming.length > 0) {
      const thread = threads.find((one) => one.hasRoom(1)) ?? threads.find((one) => one.hasRoom(2));
      if (blocks.length > 0 && thread && coming.length < 2 * READERS) {
        coming.push(thread.call.readBlocks(blocks.splice(0, BLOCKS_PER_BATCH)));
        // A failure is thrown when its turn comes.
        coming.at(-1)?.catch(() => {});
      } else yield coming.shift() ?? batchOfBlocks(catalogue, blocks.splice(0, BLOCKS_PER_BATCH));
      await setImmediate();
    }
  } finally {
    await Promise.all(threads.map((thread) => thread.end()));
  }
}
