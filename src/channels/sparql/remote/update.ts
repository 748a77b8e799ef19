import { Catalogue } from '../../../catalogue/catalogue.ts';
import { generationAt } from '../../../catalogue/listing.ts';
import { hasReached, partsSince, patchBytesSince } from '../../../catalogue/patches.ts';
import { UserError } from '../../../support/errors.ts';
import type { StoreAccess } from './access.ts';
import { Refusal, StoreClient } from './client.ts';
import { drop } from './drop.ts';
import { applyPart, load } from './load.ts';
import { graphOf, type Holding, readHolding, type Slot, writeHolding } from './state.ts';

export interface Errand {
  data: string;
  access: StoreAccess;
}

/** The weight of the patches that bring a store up to date. Nothing if it needs a full load. */
export function weightToPatch(catalogue: Catalogue, holding: Holding | undefined): number | undefined {
  // Half a patch can be finished only by the patches that it was a part of.
  if (!holding || !hasReached(catalogue, holding.patchingTo ?? holding.generation)) return undefined;
  return catalogue.consistently(() => patchBytesSince(catalogue, holding.generation));
}

/** Leaves the store with the latest generation in one graph, and nothing in the other. Call it under the lock. */
export async function bringUpToDate({ data, access }: Errand): Promise<Holding> {
  const client = new StoreClient(access);
  const catalogue = new Catalogue(data);
  let holding: Holding;
  try {
    const found = await readHolding(client);
    catalogue.beginRead();
    refuseAnother(client, catalogue, found);
    holding = (found && (await patch(client, catalogue, found))) ?? (await reload(client, catalogue, found));
  } finally {
    catalogue.close();
  }
  // The graph that was replaced, or what an interrupted load left.
  await drop(client, graphOf(client, otherSlot(holding)));
  return holding;
}

export function isOfAnother(catalogue: Catalogue, { origin }: Holding): boolean {
  return origin !== undefined && origin !== generationAt(catalogue, 1)?.stamp;
}

function refuseAnother(client: StoreClient, catalogue: Catalogue, holding: Holding | undefined): void {
  if (!holding || !isOfAnother(catalogue, holding)) return;
  throw new UserError(
    `The SPARQL store has another catalogue under <${client.access.graphPrefix}>. Give this site a ` +
      `sparql.store.graphPrefix of its own, or to replace the other, drop the graph <${graphOf(client, 'control')}>.`,
  );
}

/** Nothing if there is no way by patches. */
async function patch(client: StoreClient, catalogue: Catalogue, holding: Holding): Promise<Holding | undefined> {
  if (weightToPatch(catalogue, holding) === undefined) return undefined;
  const next = holdingOf(catalogue, holding.slot);
  if (next.generation.stamp === holding.generation.stamp) return holding;
  await writeHolding(client, { ...holding, patchingTo: next.generation });
  try {
    for (const part of partsSince(catalogue, holding.generation))
      await applyPart(client, graphOf(client, holding.slot), part);
  } catch (error) {
    // It would refuse this patch every time.
    if (error instanceof Refusal && error.isAboutContent) return undefined;
    throw error;
  }
  return writeHolding(client, next);
}

async function reload(client: StoreClient, catalogue: Catalogue, holding: Holding | undefined): Promise<Holding> {
  const slot = otherSlot(holding);
  await drop(client, graphOf(client, slot));
  await load(client, catalogue, graphOf(client, slot));
  return writeHolding(client, holdingOf(catalogue, slot));
}

function holdingOf(catalogue: Catalogue, slot: Slot): Omit<Holding, 'serial'> {
  const { number, stamp } = catalogue.generation();
  const [origin, datasets] = [generationAt(catalogue, 1)?.stamp, catalogue.setup().sparqlDatasets];
  return { origin, slot, generation: { number, stamp }, datasets };
}

function otherSlot(holding: Holding | undefined): Slot {
  return holding?.slot === 'a' ? 'b' : 'a';
}
