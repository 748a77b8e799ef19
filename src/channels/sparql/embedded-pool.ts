import { closeSync } from 'node:fs';
import { totalmem } from 'node:os';
import type { Patches } from '../../catalogue/patches.ts';
import { startThread, type Thread } from '../../support/threads.ts';
import { roomForLivePatches, type SparqlIndex } from './index-file.ts';
import type { Snapshot } from './oxigraph.ts';
import { QueryPool, type Threads } from './pool.ts';
import type { Limits } from './query.ts';

type Worker = typeof import('./query-worker.ts');

/** Answers queries from one snapshot and its patches. Each thread has its own copy of the store. */
export class EmbeddedPool extends QueryPool {
  readonly #snapshot: Snapshot;
  readonly #patches: Patches;

  constructor(index: SparqlIndex, limits: Limits) {
    const { snapshot } = index;
    const patches = { ...index.patches };
    // The size of patches is only an estimate, so they get twice the room.
    const forPatches = Math.ceil(2 * roomForLivePatches(snapshot));
    const threads: Threads = {
      size: limits.workers ?? threadsThatFit(snapshot, limits),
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

/** There are up to four threads, which together fit in two thirds of the machine's or container's memory. */
function threadsThatFit({ bytes }: Snapshot, { memory }: Limits): number {
  const available = Math.min(totalmem(), process.constrainedMemory() || Infinity) * (2 / 3);
  return Math.max(1, Math.min(4, Math.floor(available / (bytes + memory * 2 ** 20))));
}
