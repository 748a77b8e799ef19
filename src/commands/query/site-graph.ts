import { existsSync, rmSync } from 'node:fs';
import { withCatalogue } from '../../catalogue/catalogue.ts';
import { type DiskManifest, isDamage } from '../../channels/sparql/disk/manifest.ts';
import { closeIndex, currentIndex, discardIndex, type MemoryIndex } from '../../channels/sparql/index-file.ts';
import { isIntact } from '../../channels/sparql/oxigraph.ts';
import type { Site } from '../../site/site.ts';
import { UserError } from '../../support/errors.ts';
import type { DiskGraph } from './disk-graph.ts';
import type { LocalGraph } from './graph.ts';
import { MemoryGraph } from './memory-graph.ts';

/** Uses a graph. `datasets` is set if it covers only some. */
type Use = (graph: LocalGraph, datasets?: string[]) => Promise<void>;

/** Opens a site's embedded index for `use`. If the index proves damaged, it is built anew and `use` is called again. */
export async function withSiteGraph(site: Site, use: Use, mayRetry: boolean = true): Promise<void> {
  const { data, sparql } = site;
  const index = await withCatalogue(data, (catalogue) => currentIndex(data, catalogue, sparql.indexMemory));
  const isDone = await ('snapshot' in index ? useSnapshot(data, index, use) : useFiles(index, use));
  if (isDone) return;
  if (!mayRetry)
    throw new UserError(`The SPARQL index in ${data} was built anew and is still damaged. Check the disk.`);
  return withSiteGraph(site, use, false);
}

async function useSnapshot(data: string, index: MemoryIndex, use: Use): Promise<boolean> {
  const graph = new MemoryGraph();
  try {
    if (!isIntact(index.snapshot)) {
      discardIndex(data, index);
      return false;
    }
    await graph.restore(index);
  } finally {
    closeIndex(index);
  }
  await use(graph, index.datasets);
  return true;
}

/** DuckDB checks each block as it reads it, so damage may show at any point of a query. */
async function useFiles({ base, changes, datasets }: DiskManifest, use: Use): Promise<boolean> {
  let graph: DiskGraph | undefined;
  try {
    graph = await (await import('./disk-graph.ts')).DiskGraph.open({ base, changes });
    await use(graph, datasets);
    return true;
  } catch (error) {
    // A publish has replaced the files since they were looked up.
    if (!graph && !existsSync(changes ?? base)) return false;
    if (!isDamage(error)) throw error;
    rmSync(base, { force: true });
    if (!graph?.hasAnswered) return false;
    throw new UserError('The SPARQL index is damaged, so the result is not whole. Run the query again to rebuild it.');
  } finally {
    graph?.close();
  }
}
