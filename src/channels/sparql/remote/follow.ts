import type { Catalogue } from '../../../catalogue/catalogue.ts';
import { refuseCopy } from '../../../catalogue/data-folder.ts';
import { isMirrored } from '../../../catalogue/history.ts';
import type { Site } from '../../../site/site.ts';
import { Outage } from '../../../support/errors.ts';
import { exclusively } from '../../../support/lock.ts';
import { inNewThread } from '../../../support/threads.ts';
import { indexLock } from '../index-file.ts';
import { accessOf } from './access.ts';
import { StoreClient } from './client.ts';
import { type Holding, readHolding } from './state.ts';
import { bringUpToDate, type Errand, isOfAnother, weightToPatch } from './update.ts';

/** Up to these, the work is a few milliseconds: less than starting a thread. */
const SMALL = { weight: 2 ** 20, records: 100 };

/** Brings a site's store up to its catalogue, and gives what it then holds. A mirror only looks. */
export function updateStore(site: Site, catalogue: Catalogue): Promise<Holding> {
  return exclusively(indexLock(site.data), () => updateLockedStore(site, catalogue));
}

/** Call it under `indexLock`. */
export async function updateLockedStore(site: Site, catalogue: Catalogue): Promise<Holding> {
  // A mirror's catalogue may be behind, and its lock is not the publishing server's. Only `serve` is told of it.
  const onlyLooks = site.mirrorOf || isMirrored(catalogue);
  if (!onlyLooks) refuseCopy(site.data);
  const errand: Errand = { data: site.data, access: accessOf(site) };
  const holding = await readHolding(new StoreClient(errand.access));
  if (onlyLooks) {
    if (holding && !isOfAnother(catalogue, holding)) return holding;
    throw new Outage(
      `The SPARQL store does not hold this catalogue under <${errand.access.graphPrefix}>. The publishing server has ` +
        'yet to load it, or has another sparql.store.',
    );
  }
  const weight = weightToPatch(catalogue, holding);
  if (weight === undefined ? catalogue.lastId() <= SMALL.records : weight <= SMALL.weight) return bringUpToDate(errand);
  return inNewThread<typeof import('./update.ts')>('channels/sparql/remote/update').bringUpToDate(errand);
}
