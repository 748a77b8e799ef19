// The publish lock lets one publish run at a time, from its first download to its commit. A take-down needs only a
// transaction, so it can run while a publish is downloading.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { prepareCatalogue } from '../catalogue/open.ts';
import { AnotherPublish } from '../catalogue/transaction.ts';
import { tryLock } from '../support/sqlite.ts';

const RETRY_MS = 100;

export function publishLock(data: string): string {
  return join(data, 'publish.lock');
}

export function incomingFolder(data: string): string {
  return join(data, 'incoming');
}

/** Runs `work` with the publish lock. It throws `AnotherPublish` if the lock is not free within a few seconds. */
export async function asOnlyPublish<Result>(data: string, work: () => Promise<Result>): Promise<Result> {
  // A new site needs its data folder before a lock can be made in it.
  prepareCatalogue(data);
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
