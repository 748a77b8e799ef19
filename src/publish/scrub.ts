import { rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import type { Catalogue } from '../catalogue/catalogue.ts';
import { scrubCatalogue } from '../catalogue/scrub.ts';
import { derive } from '../channels/derive.ts';
import { currentDumps, dumpsFolder, dumpsLock } from '../channels/dumps/dumps.ts';
import { indexLock, removeSnapshots } from '../channels/sparql/index-file.ts';
import type { Site } from '../site/site.ts';
import { messageOf, UserError, type Warn } from '../support/errors.ts';
import { exclusively } from '../support/lock.ts';
import { forgetRunDetails } from './runs/run-file.ts';
import { removeStrayDownloads } from './turns.ts';

/** A running server looks for a new generation several times in this. */
const SERVER_POLL_MS = 500;

/**
 * Removes what erased records have left in `data/`: in the derived files, in patches, in the search index, in the
 * reports of runs, and in the catalogue's free pages and log. It takes them out of a remote SPARQL store too. If it
 * is interrupted, it can be run again.
 */
export async function scrub(site: Site, catalogue: Catalogue, warn: Warn): Promise<void> {
  const { data } = site;
  try {
    // Blocks of the old dumps are reused, but not those that held the record. Failing that, they all go.
    await currentDumps(data, catalogue).catch(() => remove(dumpsFolder(data), dumpsLock(data)));
    // Time for a server to take the patch, or it would show the record until its index is built anew.
    await setTimeout(SERVER_POLL_MS);
    // Under the lock, so that no snapshot is made from the patches meanwhile.
    await exclusively(indexLock(data), async () => {
      removeSnapshots(data);
      // While the patches are still there, or it would take a full load.
      if (site.sparql.store && !site.mirrorOf)
        await (await import('../channels/sparql/remote/follow.ts')).updateLockedStore(site, catalogue);
      await scrubCatalogue(data);
    });
    forgetRunDetails(data);
    removeStrayDownloads(data);
  } catch (error) {
    throw new UserError(
      `The record is withdrawn, but not yet erased: ${messageOf(error).replace(/\.$/, '')}. Run this again.`,
    );
  }
  await derive(site, warn);
}

function remove(folder: string, lock: string): Promise<void> {
  return exclusively(lock, async () => rmSync(folder, { recursive: true, force: true }));
}
