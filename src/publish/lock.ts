// Publishes take turns from their first download to their commit. A take-down needs only the catalogue, so it can
// come in between.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { openCatalogue } from '../catalogue/open.ts';
import { AnotherPublish } from '../catalogue/transaction.ts';
import { tryLock } from '../support/lock.ts';

const RETRY_MS = 100;

/** A publish holds this from its first download to its commit. */
export function publishLock(data: string): string {
  return join(data, 'publish.lock');
}

/** Holds what is downloaded until it is loaded. */
export function incomingFolder(data: string): string {
  return join(data, 'incoming');
}

/** Throws AnotherPublish if it is not this one's turn within a few seconds. */
export async function asOnlyPublish<Result>(data: string, work: () => Promise<Result>): Promise<Result> {
  // Opening the catalogue makes the folder for a new site.
  openCatalogue(data).close();
  const lock = tryLock(publishLock(data));
  if (!lock) throw new AnotherPublish();
  try {
    // A crash may have left downloads behind.
    removeDownloads(data);
    return await work();
  } finally {
    removeDownloads(data);
    lock.close();
  }
}

/** Removes the downloads that a crash has left. A publish that is running removes its own when it ends. */
export function removeStrayDownloads(data: string): void {
  const lock = tryLock(publishLock(data), 0);
  if (lock) removeDownloads(data);
  lock?.close();
}

function removeDownloads(data: string): void {
  rmSync(incomingFolder(data), { recursive: true, force: true });
}

/** Repeats `transact` for as long as another transaction has the catalogue. */
export async function whenFree<Result>(transact: () => Promise<Result>, onWait?: () => void): Promise<Result> {
  for (let isFirst = true; ; isFirst = false) {
    try {
      return await transact();
    } catch (error) {
      if (!(error instanceof AnotherPublish)) throw error;
      if (isFirst) onWait?.();
      await setTimeout(RETRY_MS);
    }
  }
}
