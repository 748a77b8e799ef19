import { setTimeout } from 'node:timers/promises';
import { type Sqlite, sqliteCode, takeLock } from './sqlite.ts';

/** Waits for the lock on a file, and runs `work` while it has it. */
export async function exclusively<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  let lock: Sqlite | undefined;
  for (lock = tryLock(path, 0); !lock; lock = tryLock(path, 0)) await setTimeout(100);
  try {
    return await work();
  } finally {
    lock.close();
  }
}

/** Gives nothing if the file stays locked. */
export function tryLock(path: string, waitMs?: number): Sqlite | undefined {
  try {
    return takeLock(path, waitMs);
  } catch (error) {
    if (sqliteCode(error) === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}
