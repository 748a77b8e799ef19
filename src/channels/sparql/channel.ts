import { closeSync } from 'node:fs';
import type { Catalogue } from '../../catalogue/catalogue.ts';
import { patchesSince } from '../../catalogue/patches.ts';
import type { Site } from '../../site/site.ts';
import { messageOf } from '../../support/errors.ts';
import { Channel } from '../channel.ts';
import { EmbeddedPool } from './embedded-pool.ts';
import { currentIndex, discardIndex } from './index-file.ts';
import type { Engine } from './pool.ts';

export type { Engine };

/** The SPARQL engine of a site that is served. */
export function sparqlChannel(site: Site, catalogue: Catalogue, log: (message: string) => void): Channel<Engine> {
  const channel: Channel<Engine> = new Channel(
    async () =>
      site.sparql.store
        ? (await import('./remote/engine.ts')).remoteEngine(site, catalogue, channel.current)
        : embeddedEngine(site, catalogue, channel.current),
    (reason) => log(`SPARQL is not available: ${reason}`),
    ({ pool }) => pool.close(),
  );
  return channel;
}

/** Brings the SPARQL index, or the remote store, up to the catalogue after a publish. */
export async function deriveSparql(site: Site, catalogue: Catalogue): Promise<void> {
  const { data, sparql } = site;
  if (sparql.store) await (await import('./remote/follow.ts')).updateStore(site, catalogue);
  else closeSync((await currentIndex(data, catalogue, sparql.indexMemory)).snapshot.fd);
}

async function embeddedEngine(site: Site, catalogue: Catalogue, current: Engine | undefined): Promise<Engine> {
  // A snapshot that does not restore has been discarded, so a second try builds it anew.
  return (
    (current && patched(current, catalogue)) ??
    start(site, catalogue).catch((error) =>
      error instanceof BadSnapshot ? start(site, catalogue) : Promise.reject(error),
    )
  );
}

/** A small change goes into the running engine. */
function patched(engine: Engine, catalogue: Catalogue): Engine | undefined {
  const pool = engine.pool as EmbeddedPool;
  return catalogue.consistently(() => {
    const patches = patchesSince(catalogue, engine.generation, pool.room);
    if (!patches) return undefined;
    pool.patch(patches);
    engine.generation = catalogue.generation();
    return engine;
  });
}

async function start(site: Site, catalogue: Catalogue): Promise<Engine> {
  const index = await currentIndex(site.data, catalogue, site.sparql.indexMemory);
  const pool = new EmbeddedPool(index, site.sparql);
  try {
    await pool.ready;
    return { generation: index.generation, datasets: index.datasets, pool };
  } catch (error) {
    pool.close();
    discardIndex(site.data, index);
    throw new BadSnapshot(messageOf(error));
  }
}

class BadSnapshot extends Error {}
