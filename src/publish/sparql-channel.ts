import { closeSync } from 'node:fs';
import type { Catalogue, Generation } from '../catalogue/catalogue.ts';
import { patchesSince } from '../catalogue/patches.ts';
import { messageOf } from '../problems.ts';
import type { Site } from '../site/site.ts';
import { currentIndex, discardIndex } from '../sparql/index-file.ts';
import { QueryPool } from '../sparql/pool.ts';
import { Channel } from './channel.ts';

export interface Engine {
  generation: Generation;
  pool: QueryPool;
}

/** The SPARQL engine of a site that is served. */
export function sparqlChannel(site: Site, catalogue: Catalogue, log: (message: string) => void): Channel<Engine> {
  const channel: Channel<Engine> = new Channel(
    // A snapshot that does not restore has been discarded, so a second try builds it anew.
    async () =>
      patched(channel.current, catalogue) ??
      start(site, catalogue).catch((error) =>
        error instanceof BadSnapshot ? start(site, catalogue) : Promise.reject(error),
      ),
    (reason) => log(`SPARQL is not available: ${reason}`),
    ({ pool }) => pool.close(),
  );
  return channel;
}

/** Brings the SPARQL index up to the catalogue after a publish. */
export async function deriveSparql({ data }: Site, catalogue: Catalogue): Promise<void> {
  closeSync((await currentIndex(data, catalogue)).snapshot.fd);
}

/** A small change goes into the running engine. */
function patched(engine: Engine | undefined, catalogue: Catalogue): Engine | undefined {
  if (!engine) return undefined;
  return catalogue.consistently(() => {
    const patches = patchesSince(catalogue, engine.generation, engine.pool.room);
    if (!patches) return undefined;
    engine.pool.patch(patches);
    engine.generation = catalogue.generation();
    return engine;
  });
}

async function start(site: Site, catalogue: Catalogue): Promise<Engine> {
  const index = await currentIndex(site.data, catalogue);
  const pool = new QueryPool(index, site.sparql);
  try {
    await pool.ready;
    return { generation: index.generation, pool };
  } catch (error) {
    pool.close();
    discardIndex(site.data, index);
    throw new BadSnapshot(messageOf(error));
  }
}

class BadSnapshot extends Error {}
