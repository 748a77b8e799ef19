import { randomBytes } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { startThread } from '../../../support/threads.ts';
import { QueryPool, type QueryThread, threadsThatFit } from '../pool.ts';
import type { Limits } from '../query.ts';
import type { IndexFiles } from './build.ts';

/** A process takes this much besides its query's memory. */
const PROCESS_BYTES = 400 * 2 ** 20;
const SCRATCH = /^queries-(\d+)-/;

/** Starts a pool of processes that all read the same files. Their temporary files go in `folder`. */
export function diskPool({ base, changes }: IndexFiles, folder: string, limits: Limits): QueryPool {
  const remove = (name: string): void => rmSync(join(folder, name), { recursive: true, force: true });
  for (const name of readdirSync(folder)) if (isAbandoned(name)) remove(name);
  const start = (): QueryThread => {
    const name = `queries-${process.pid}-${randomBytes(4).toString('hex')}`;
    const setup = { files: { base, changes }, scratch: join(folder, name), limits };
    const thread = startThread<typeof import('./query-worker.ts')>('channels/sparql/disk/query-worker', setup, {
      asProcess: true,
    });
    void thread.exited.then(() => remove(name)).catch(() => {});
    return thread;
  };
  return new QueryPool({ size: limits.workers ?? threadsThatFit(PROCESS_BYTES, limits), start }, limits);
}

/** Whether a folder of temporary files is that of a server which has ended without deleting it. */
function isAbandoned(name: string): boolean {
  const pid = Number(SCRATCH.exec(name)?.[1]);
  try {
    return pid > 0 && !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
