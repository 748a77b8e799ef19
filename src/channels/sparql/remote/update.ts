// Brings a site's SPARQL store up to its catalogue: by patches if it can, and otherwise by a full load.
import { Catalogue } from '../../../catalogue/catalogue.ts';
import { refuseCopy } from '../../../catalogue/data-folder.ts';
import { firstStamp, isMirrored } from '../../../catalogue/history.ts';
import { partsSince, patchBytesSince } from '../../../catalogue/patches.ts';
import type { Site } from '../../../site/site.ts';
import { Outage, UserError } from '../../../support/errors.ts';
import { exclusively } from '../../../support/lock.ts';
import { inNewThread } from '../../../support/threads.ts';
import { isInHistory, type Progress, type UpdateSteps, updateOrRebuild } from '../../remote-update.ts';
import { indexLock } from '../index-file.ts';
import { accessOf, type StoreAccess } from './access.ts';
import { Refusal, StoreClient } from './client.ts';
import { applyPart, drop, load } from './load.ts';
import { type GraphState, graphOf, readState, type Slot, writeState } from './state.ts';

/** Work up to this size takes a few milliseconds, which is less than starting a thread. */
const SMALL = { patchBytes: 2 ** 20, records: 100 };

/** Gives the state of the store afterwards. A mirror only reads that state. */
export function updateStore(site: Site, catalogue: Catalogue): Promise<GraphState> {
  return exclusively(indexLock(site.data), () => updateLockedStore(site, catalogue));
}

/** Call it under `indexLock`. */
export async function updateLockedStore(site: Site, catalogue: Catalogue): Promise<GraphState> {
  // A mirror must not write: its catalogue may be behind, and its lock is not the publishing server's. Only `serve`
  // sets `mirrorOf`, so other commands ask the catalogue.
  const isReadOnly = site.mirrorOf || isMirrored(catalogue);
  if (!isReadOnly) refuseCopy(site.data);
  const access = accessOf(site);
  const state = await readState(new StoreClient(access));
  if (isReadOnly) {
    if (state && !isOfAnother(catalogue, state)) return state;
    throw new Outage(
      `The SPARQL store does not hold this catalogue under <${access.graphPrefix}>. The publishing server has ` +
        'yet to load it, or has another sparql.store.',
    );
  }
  const bytes = patchSize(catalogue, state);
  const isSmall = bytes === undefined ? catalogue.lastId() <= SMALL.records : bytes <= SMALL.patchBytes;
  if (isSmall) return writeStore(site.data, access);
  return inNewThread<typeof import('./update.ts')>('channels/sparql/remote/update').writeStore(site.data, access);
}

/** Gives the size in bytes of the patches that bring a store up to date, or nothing if it needs a full load. */
export function patchSize(catalogue: Catalogue, state: GraphState | undefined): number | undefined {
  if (!state || !isInHistory(catalogue, progressOf(state))) return undefined;
  return catalogue.consistently(() => patchBytesSince(catalogue, state.generation));
}

export function isOfAnother(catalogue: Catalogue, { origin }: GraphState): boolean {
  return origin !== undefined && origin !== firstStamp(catalogue);
}

/** Leaves the store with the latest generation in one graph, and nothing in the other. */
export async function writeStore(data: string, access: StoreAccess): Promise<GraphState> {
  const client = new StoreClient(access);
  const catalogue = new Catalogue(data);
  let state: GraphState;
  try {
    const found = await readState(client);
    catalogue.beginRead();
    if (found && isOfAnother(catalogue, found)) {
      throw new UserError(
        `The SPARQL store has another catalogue under <${access.graphPrefix}>. Give this site a ` +
          `sparql.store.graphPrefix of its own, or to replace the other, drop the graph <${graphOf(client, 'control')}>.`,
      );
    }
    state = await updateOrRebuild(catalogue, found, stepsFor(client, catalogue, otherSlot(found)));
  } finally {
    catalogue.close();
  }
  // The other graph is the one that was replaced, or has what an interrupted load left.
  await drop(client, graphOf(client, otherSlot(state)));
  return state;
}

function stepsFor(client: StoreClient, catalogue: Catalogue, freeSlot: Slot): UpdateSteps<GraphState> {
  const { number, stamp } = catalogue.generation();
  const latest = {
    origin: firstStamp(catalogue),
    generation: { number, stamp },
    datasets: catalogue.setup().sparqlDatasets,
  };
  return {
    progressOf,
    canUpdate: (state) => patchSize(catalogue, state) !== undefined,
    markUpdating: (state, patchingTo) => writeState(client, { ...state, patchingTo }),
    async sendChanges({ generation, slot }) {
      try {
        for (const part of partsSince(catalogue, generation)) await applyPart(client, graphOf(client, slot), part);
        return true;
      } catch (error) {
        if (error instanceof Refusal && error.isAboutContent) return false;
        throw error;
      }
    },
    async markUpdated({ slot }) {
      await writeState(client, { ...latest, slot });
      return { ...latest, slot };
    },
    async build() {
      await drop(client, graphOf(client, freeSlot));
      await load(client, catalogue, graphOf(client, freeSlot));
      return { ...latest, slot: freeSlot };
    },
    swap: (built) => writeState(client, built),
  };
}

function progressOf({ generation, patchingTo }: GraphState): Progress {
  return { generation, updatingTo: patchingTo };
}

function otherSlot(state: GraphState | undefined): Slot {
  return state?.slot === 'a' ? 'b' : 'a';
}
