// Builds the embedded index of the latest generation and saves it as a snapshot, on a thread of its own.
import { closeSync, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { blockNumbers, sparqlEntriesOf } from '../../catalogue/blocks.ts';
import { Catalogue } from '../../catalogue/catalogue.ts';
import { removeAllBut } from '../../support/pending-file.ts';
import {
  indexFolder,
  openIndex,
  removeSnapshots,
  roomForPatches,
  type SparqlIndex,
  snapshotPath,
} from './index-file.ts';
import { IndexLimit } from './limit.ts';
import { isIntact, Oxigraph } from './oxigraph.ts';
import { addTriples, applyPatch } from './update.ts';

/** 'retry' means that the last snapshot had no room for its patches and was removed, so a new thread must start over. */
type BuildResult = Pick<SparqlIndex, 'generation' | 'datasets'> | { refusal: string } | 'retry';

/** Memory is reserved at this rate, which is more than most records take. */
const BYTES_PER_RECORD = 16_384;

export async function buildIndex(data: string, megabytes: number): Promise<BuildResult> {
  const catalogue = new Catalogue(data);
  let limit: IndexLimit | undefined;
  try {
    const generation = catalogue.beginRead();
    const oxigraph = new Oxigraph(megabytes * 2 ** 20);
    const patched = await update(oxigraph, data, catalogue, megabytes);
    if (patched === undefined) {
      limit = new IndexLimit(data, catalogue, megabytes);
      if (limit.isPassed) return refuse(data, limit);
      for (const block of blockNumbers(catalogue)) {
        const entries = sparqlEntriesOf(catalogue, block);
        oxigraph.reserve(entries.length * BYTES_PER_RECORD);
        addTriples(oxigraph.store, entries, (entry) => catalogue.triples(entry));
      }
      limit.forgetRefusal();
    }
    const [folder, path] = [indexFolder(data), snapshotPath(data, generation)];
    // Files that a crash left behind are removed first, since they may be what fills the disk.
    removeAllBut(
      folder,
      readdirSync(folder).filter((name) => name.endsWith('.snapshot')),
    );
    oxigraph.save(path, { generation: { number: generation.number, stamp: generation.stamp }, patched: patched ?? 0 });
    removeAllBut(folder, [basename(path)]);
    return { generation, datasets: catalogue.setup().sparqlDatasets };
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    if (limit) {
      limit.rememberRefusal();
      return refuse(data, limit);
    }
    // An index built from scratch may still fit, since it wastes no memory on removed triples.
    removeSnapshots(data);
    return 'retry';
  } finally {
    catalogue.close();
  }
}

function refuse(data: string, { refusal }: IndexLimit): BuildResult {
  removeSnapshots(data);
  return { refusal };
}

/** Restores and patches the last snapshot if it can, and returns the estimated bytes of all its patches so far. */
async function update(
  oxigraph: Oxigraph,
  data: string,
  catalogue: Catalogue,
  megabytes: number,
): Promise<number | undefined> {
  const index = openIndex(data, catalogue, roomForPatches);
  if (!index) return undefined;
  const { snapshot, patches } = index;
  try {
    // The snapshot is checked first, since a failed restore would ruin the thread's only store.
    if (snapshot.bytes > megabytes * 2 ** 20 || !isIntact(snapshot)) return undefined;
    await oxigraph.restore(snapshot);
    for (const patch of patches.packed) applyPatch(oxigraph.store, patch);
    return snapshot.patched + patches.bytes;
  } finally {
    closeSync(snapshot.fd);
  }
}
