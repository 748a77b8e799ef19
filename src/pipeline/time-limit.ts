// Stops the work on a record that takes too long, such as a regular expression that backtracks without end.
import { createContext, Script } from 'node:vm';
import { UserError } from '../support/errors.ts';

/** A run fails when this many records have passed the limit, because each of them delays it by that long. */
export const MAX_OVERDUE = 5;

const SECONDS_FOR_ANY = 10;
const SECONDS_PER_MEGABYTE = 10;
/** Starting a timeout is slow, so records share one until this fraction of their limit has passed. */
const SHARED_FRACTION = 0.1;
const CALL = new Script('work()');
const context = createContext({ work: undefined });

export function secondsFor(bytes: number): number {
  return SECONDS_FOR_ANY + SECONDS_PER_MEGABYTE * Math.floor(bytes / 2 ** 20);
}

interface Interruption {
  index: number;
  /** The CPU time that the process used during the call. On a busy machine it is far less than the limit. */
  cpuSeconds: number;
}

/**
 * Calls `work` for each index of `limits`, which are in seconds, until one call passes its limit.
 * That call ends where it is, without running its `catch` and `finally` blocks.
 */
export function eachInTime(limits: number[], work: (index: number) => void): Interruption | undefined {
  let index = 0;
  while (index < limits.length) {
    const seconds = limits[index] as number;
    const lastStart = performance.now() + seconds * SHARED_FRACTION * 1000;
    const usedBefore = process.cpuUsage();
    context.work = (): void => {
      do work(index);
      while (limits[++index] === seconds && performance.now() < lastStart);
    };
    try {
      CALL.runInContext(context, { timeout: Math.ceil(seconds * (1 + SHARED_FRACTION) * 1000) });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      const { user, system } = process.cpuUsage(usedBefore);
      if (index < limits.length) return { index, cpuSeconds: (user + system) / 1e6 };
    } finally {
      context.work = undefined;
    }
  }
  return undefined;
}

export function tooManyOverdue(last: string): UserError {
  return new UserError(`The run was stopped, as ${MAX_OVERDUE} records passed the time limit. The last was ${last}`);
}
