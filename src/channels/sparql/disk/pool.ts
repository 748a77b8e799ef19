import { QueryPool, type QueryThread, threadsThatFit } from '../pool.ts';
import type { Limits } from '../query.ts';
import type { IndexFiles } from './build.ts';
import { startChild } from './processes.ts';

/** A process takes this much besides its query's memory. */
const PROCESS_BYTES = 400 * 2 ** 20;

/** Starts a pool of processes that all read the same files. Their temporary files go in `folder`. */
export function diskPool({ base, changes }: IndexFiles, folder: string, limits: Limits): QueryPool {
  const start = (): QueryThread => startChild('query-worker', folder, { files: { base, changes }, limits });
  return new QueryPool({ size: limits.workers ?? threadsThatFit(PROCESS_BYTES, limits), start }, limits);
}
