// Brings the index on disk up to the latest generation, in a child process that ends afterwards.
import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { blockNumbers } from '../../../catalogue/blocks.ts';
import { type Catalogue, withCatalogue } from '../../../catalogue/catalogue.ts';
import { partsSince, patchBytesSince, readPatch } from '../../../catalogue/patches.ts';
import { removeAllBut, renameDurably } from '../../../support/pending-file.ts';
import { startThread } from '../../../support/threads.ts';
import { type Batch, batchOf } from './batch.ts';
import { type Change, writeBase, writeChanges } from './build.ts';
import { type DiskManifest, fileNames, LAYOUT, readManifest, writeManifest } from './manifest.ts';
import { type Child, endWithParent } from './processes.ts';
import { batchOfBlocks } from './reader.ts';

/** Larger batches repeat fewer terms, and take more memory. */
const BLOCKS_PER_BATCH = 10;
const READERS = Math.min(availableParallelism(), 3);

let scratch: string;

export function setUp(child: Child): void {
  endWithParent(child);
  scratch = child.scratch;
}

/** Writes a new base, or adds the latest patches to the changes of `old`, and swaps the file in. */
export async function updateIndex(data: string, folder: string, megabytes: number, old?: DiskManifest): Promise<void> {
  const live = readManifest(folder);
  // Files that a crash left behind are removed first, since they may be what fills the disk.
  removeAllBut(folder, live ? fileNames(live) : []);
  mkdirSync(scratch);
  const [partial, path] = [join(scratch, 'new.duckdb'), join(folder, `${randomBytes(8).toString('hex')}.duckdb`)];
  const manifest = await withCatalogue(data, async (catalogue): Promise<DiskManifest> => {
    const { number, stamp } = catalogue.beginRead();
    const reached = { generation: { number, stamp }, datasets: catalogue.setup().sparqlDatasets };
    if (!old) {
      const triples = await writeBase(partial, batchesOf(data, catalogue), scratch);
      return { layout: LAYOUT, ...reached, megabytes, base: path, triples, patched: 0 };
    }
    const bytes = patchBytesSince(catalogue, old.generation);
    if (bytes === undefined) throw new Error('The patches since the index was built are gone.');
    await writeChanges(partial, old, changesSince(catalogue, old), scratch);
    return { ...old, ...reached, changes: path, patched: old.patched + bytes };
  });
  renameDurably(partial, path);
  writeManifest(folder, manifest);
  removeAllBut(folder, fileNames(manifest));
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
