import type { LocalGraph } from './graph.ts';
import { MemoryGraph } from './memory-graph.ts';
import type { RdfDocument } from './rdf-files.ts';

/** Memory is the quicker place for RDF, but at about this many megabytes it takes as much as an index on disk does. */
const DISK_ABOVE = 100;

/**
 * Loads documents into memory or, if they pass a size, into a temporary index on disk. Pipes, archives and conversions
 * do not tell their size, so their bytes are kept until they end or pass it.
 */
export async function graphOfFiles(
  documents: AsyncGenerator<RdfDocument>,
  megabytes: number = DISK_ABOVE,
): Promise<LocalGraph> {
  const read: [RdfDocument, Uint8Array[]][] = [];
  let room = megabytes * 2 ** 20;
  try {
    // A `for await` would close the generators when it stops early, and the index on disk goes on reading them.
    for (let document = await documents.next(); !document.done; document = await documents.next()) {
      const { chunks } = document.value;
      const kept: Uint8Array[] = [];
      read.push([document.value, kept]);
      for (let chunk = await chunks.next(); !chunk.done; chunk = await chunks.next()) {
        // The chunk is copied, because it would keep a much larger buffer alive.
        if (chunk.value.length > 0) kept.push(Buffer.from(chunk.value));
        room -= chunk.value.length;
        if (room >= 0) continue;
        const begun = read.map(([one, start]) => ({ ...one, chunks: resumed(start, one.chunks) }));
        return await (await import('./disk-graph.ts')).DiskGraph.build(resumed(begun, documents));
      }
    }
  } finally {
    await documents.return(undefined);
  }
  const graph = new MemoryGraph();
  for (const [document, chunks] of read) graph.add(document, chunks);
  return graph;
}

/** Gives the items that were taken from a generator already, and then its others. */
async function* resumed<Item>(taken: Item[], rest: AsyncGenerator<Item>): AsyncGenerator<Item> {
  try {
    while (taken.length > 0) yield taken.shift() as Item;
    yield* rest;
  } finally {
    await rest.return(undefined);
  }
}
