import type { Catalogue } from '../../catalogue/catalogue.ts';
import { exclusively } from '../../catalogue/lock.ts';
import { Outage } from '../../problems.ts';
import type { Site } from '../../site/site.ts';
import { askThread } from '../../threads.ts';
import { indexLock } from '../index-file.ts';
import { accessOf } from './access.ts';
import { StoreClient } from './client.ts';
import { type Holding, readHolding } from './control.ts';
import { bringUpToDate, type Errand, weightToPatch } from './update.ts';

/** Up to these, the work is a few milliseconds: less than starting a thread. */
const SMALL = { weight: 2 ** 20, records: 100 };

/** Brings a site's store up to its catalogue, and gives what it then holds. A mirror only looks. */
export async function updateStore(site: Site, catalogue: Catalogue): Promise<Holding> {
  if (!site.mirrorOf) return exclusively(indexLock(site.data), () => updateLockedStore(site, catalogue));
  const holding = await readHolding(new StoreClient(accessOf(site)));
  if (!holding) throw new Outage('The SPARQL store has not been loaded yet.');
  return holding;
}

/** Call it under `indexLock`. */
export async function updateLockedStore(site: Site, catalogue: Catalogue): Promise<Holding> {
  const errand: Errand = { data: site.data, access: accessOf(site) };
  const weight = weightToPatch(catalogue, await readHolding(new StoreClient(errand.access)));
  if (weight === undefined ? catalogue.lastId() <= SMALL.records : weight <= SMALL.weight) return bringUpToDate(errand);
  const answer = await askThread<Holding | { outage: string }>('sparql/remote/update-worker', errand);
  if ('outage' in answer) throw new Outage(answer.outage);
  return answer;
}
