import { closeSync, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { blockNumbers, sparqlEntriesOf } from '../../catalogue/blocks.ts';
import { Catalogue } from '../../catalogue/catalogue.ts';
import { removeAllBut } from '../../support/pending-file.ts';
import {
  indexFolder,
  type Order,
  type Outcome,
  openIndex,
  removeSnapshots,
  roomForPatches,
  snapshotPath,
} from './index-file.ts';
import { IndexLimit } from './limit.ts';
import { isIntact, Oxigraph } from './oxigraph.ts';
import { addTriples, applyPatch } from './update.ts';

/** More than most records take. */
const BYTES_PER_RECORD = 16_384;

export async function buildIndex({ data, megabytes }: Order): Promise<Outcome> {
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
    // What a crash left behind may be all that fills the disk.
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
    // Without its dead triples it may yet fit.
    removeSnapshots(data);
    return 'spoilt';
  } finally {
    catalogue.close();
  }
}

function refuse(data: string, { refusal }: IndexLimit): Outcome {
  removeSnapshots(data);
  return { refusal };
}

/** Goes on from the last snapshot if it can, and gives the weight of all that has been patched into that. */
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
    // Checked first, since a thread has only one store, and a failed restore would spoil it.
    if (snapshot.bytes > megabytes * 2 ** 20 || !isIntact(snapshot)) return undefined;
    await oxigraph.restore(snapshot);
    for (const patch of patches.packed) applyPatch(oxigraph.store, patch);
    return snapshot.patched + patches.bytes;
  } finally {
    closeSync(snapshot.fd);
  }
}
