// Brings the index on disk up to the latest generation, in a child process that ends afterwards.
import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { blockNumbers, sparqlEntriesOf } from '../../../catalogue/blocks.ts';
import { type Catalogue, withCatalogue } from '../../../catalogue/catalogue.ts';
import { partsSince, patchBytesSince, readPatch } from '../../../catalogue/patches.ts';
import type { Triple } from '../../../rdf/terms.ts';
import { removeAllBut, renameDurably } from '../../../support/pending-file.ts';
import { type Batch, batchOf } from './batch.ts';
import { writeBase, writeChanges } from './build.ts';
import type { Change } from './given.ts';
import { type DiskManifest, fileNames, LAYOUT, readManifest, writeManifest } from './manifest.ts';
import { type Child, endWithParent } from './processes.ts';

/** Larger batches repeat fewer terms, and take more memory. */
const BLOCKS_PER_BATCH = 25;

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
      const triples = await writeBase(partial, batchesOf(catalogue), scratch);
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

function* batchesOf(catalogue: Catalogue): Generator<Batch> {
  function* recordsIn(blocks: number[]): Generator<Triple[]> {
    for (const block of blocks) for (const entry of sparqlEntriesOf(catalogue, block)) yield catalogue.triples(entry);
  }
  const blocks = blockNumbers(catalogue);
  while (blocks.length > 0) yield batchOf(recordsIn(blocks.splice(0, BLOCKS_PER_BATCH)));
}
