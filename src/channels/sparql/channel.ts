import { closeSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import type { Catalogue } from '../../catalogue/catalogue.ts';
import { type Patches, patchesSince } from '../../catalogue/patches.ts';
import type { Site } from '../../site/site.ts';
import { messageOf } from '../../support/errors.ts';
import { startThread, type Thread } from '../../support/threads.ts';
import { type Channel, Follower } from '../channel.ts';
import { fileNames, hasFiles } from './disk/manifest.ts';
import { diskPool } from './disk/pool.ts';
import {
  buildIndex,
  closeIndex,
  currentIndex,
  discardIndex,
  indexFolder,
  indexLock,
  type MemoryIndex,
  patchOnDisk,
  removeIndex,
  roomForLivePatches,
} from './index-file.ts';
import type { Snapshot } from './oxigraph.ts';
import { type Engine, QueryPool, type Threads, threadsThatFit } from './pool.ts';
import type { Limits } from './query.ts';

/** A time within which a running server checks several times for a new generation. */
const SERVER_POLL_MS = 500;

/** The embedded SPARQL index, or else the site's remote store, whose code is loaded only if there is one. */
export const sparqlChannel: Channel = {
  title: 'The SPARQL index',
  folder: indexFolder,
  async update(site, catalogue) {
    if (site.sparql.store) await (await import('./remote/update.ts')).updateStore(site, catalogue);
    else closeIndex(await currentIndex(site.data, catalogue, site.sparql.indexMemory));
  },
  follower({ site, catalogue, log }) {
    const follower: Follower<Engine> = new Follower(
      async () =>
        site.sparql.store
          ? (await import('./remote/engine.ts')).remoteEngine(site, catalogue, follower.current)
          : embeddedEngine(site, catalogue, follower.current),
      (reason) => log(`SPARQL is not available: ${reason}`),
      ({ pool }) => pool.close(),
    );
    return follower;
  },
  // The lock keeps an index from being made out of patches that still have the record.
  eraseLock: indexLock,
  async erase(site, catalogue) {
    // A server needs time to apply the patch, or it would show the record until its index is rebuilt.
    const { data, sparql } = site;
    const isOnDisk = !sparql.store && (await patchOnDisk(data, catalogue, sparql.indexMemory, () => Infinity));
    await setTimeout(SERVER_POLL_MS);
    // A server needs the files of an index on disk for each new process, so they go only when others are ready.
    const rebuilt = isOnDisk && (await buildIndex(data, sparql.indexMemory).catch(() => undefined));
    if (rebuilt) closeIndex(rebuilt);
    removeIndex(data, rebuilt && 'base' in rebuilt ? fileNames(rebuilt) : []);
    // Once the patches have been scrubbed away, the store would need a full load.
    if (site.sparql.store && !site.mirrorOf)
      await (await import('./remote/update.ts')).updateLockedStore(site, catalogue);
  },
};

async function embeddedEngine(site: Site, catalogue: Catalogue, current: Engine | undefined): Promise<Engine> {
  // An index that does not open has been discarded or replaced, so the next try builds or finds another.
  const retry = (error: Error): Promise<Engine> =>
    error instanceof BadIndex ? start(site, catalogue) : Promise.reject(error);
  return (current && patched(current, catalogue)) ?? start(site, catalogue).catch(retry).catch(retry);
}

/** Applies a small change to the running engine in memory. Gives nothing if the change is too large for that. */
function patched(engine: Engine, catalogue: Catalogue): Engine | undefined {
  const { pool } = engine;
  if (!(pool instanceof MemoryPool)) return undefined;
  return catalogue.consistently(() => {
    const patches = patchesSince(catalogue, engine.generation, pool.room);
    if (!patches) return undefined;
    pool.patch(patches);
    engine.generation = catalogue.generation();
    return engine;
  });
}

async function start({ data, sparql }: Site, catalogue: Catalogue): Promise<Engine> {
  const index = await currentIndex(data, catalogue, sparql.indexMemory);
  const { generation, datasets } = index;
  const engine: Engine =
    'snapshot' in index
      ? { generation, datasets, kind: 'memory', pool: new MemoryPool(index, sparql) }
      : {
          generation,
          datasets,
          kind: 'disk',
          pool: diskPool(index, indexFolder(data), sparql),
          isGone: () => !hasFiles(index),
        };
  try {
    await engine.pool.ready;
    return engine;
  } catch (error) {
    engine.pool.close();
    // The process that finds an index on disk damaged deletes it. Otherwise a later publish has only replaced a file.
    if ('snapshot' in index) discardIndex(data, index);
    throw new BadIndex(messageOf(error));
  }
}

class BadIndex extends Error {}

type Worker = typeof import('./query-worker.ts');

/** Answers queries from one snapshot and its patches. Each thread has its own copy of the store. */
export class MemoryPool extends QueryPool {
  readonly #snapshot: Snapshot;
  readonly #patches: Patches;

  constructor(index: MemoryIndex, limits: Limits) {
    const { snapshot } = index;
    const patches = { ...index.patches };
    // The size of patches is only an estimate, so they get twice the room.
    const forPatches = Math.ceil(2 * roomForLivePatches(snapshot));
    const threads: Threads = {
      size: limits.workers ?? threadsThatFit(snapshot.bytes, limits),
      start: () =>
        startThread<Worker>('channels/sparql/query-worker', { snapshot, patches: patches.packed, forPatches, limits }),
      release: () => closeSync(snapshot.fd),
    };
    super(threads, limits);
    this.#snapshot = snapshot;
    this.#patches = patches;
  }

  /** How many more bytes of patches the threads can take. */
  get room(): number {
    return roomForLivePatches(this.#snapshot) - this.#patches.bytes;
  }

  /** Every query that begins after this sees the patches. */
  patch({ packed, bytes }: Patches): void {
    this.#patches.packed = this.#patches.packed.concat(packed);
    this.#patches.bytes += bytes;
    if (packed.length > 0) this.callAll((thread) => (thread as Thread<Worker>).call.patch(packed));
  }
}
