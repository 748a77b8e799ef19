// Starts the threads for parallel.ts. This file imports little, so that they can start before the rest has loaded.
import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { startThread, type Thread } from '../support/threads.ts';

export type BatchThread = Thread<typeof import('./worker.ts')>;

/** An input smaller than this is finished before a thread would have started. */
export const SMALL_INPUT_BYTES = 4 * 2 ** 20;
const MAX_THREADS = 7;

/** With every core busy, V8's work in the background delays the records. */
const V8_FLAGS = [
  // With less inlining the optimiser has far less to do, and its code is as fast.
  '--max-inlined-bytecode-size-cumulative=250',
  // The heap is small, so the buffers of a few batches would otherwise start a full garbage collection.
  '--heap-growing-percent=500',
  // Strings have more than the four internal forms after which V8 looks up their methods slowly.
  '--max-valid-polymorphic-map-count=10',
  // The space for new objects gets its full size at once, and not after many collections.
  '--semi-space-growth-factor=16',
];

let early: BatchThread[] = [];

/** Starts a thread for each further core. Each loads the module of a step, and then waits to be opened. */
export function startThreads(module: string): BatchThread[] {
  return Array.from({ length: Math.min(availableParallelism() - 1, MAX_THREADS) }, () =>
    startThread('pipeline/worker', module),
  );
}

/** Runs a command. If its files are large, the threads start first, and load their code while the command loads its own. */
export async function withEarlyThreads(files: string[], module: string, command: () => Promise<void>): Promise<void> {
  if (files.reduce((sum, file) => sum + sizeOf(file), 0) > SMALL_INPUT_BYTES) {
    early = startThreads(module);
    // Once a flag has changed, a new thread cannot use the compiled code that comes with Node, and starts more slowly.
    void Promise.allSettled(early.map(({ ready }) => ready)).then(() => {
      for (const flag of V8_FLAGS) setFlagsFromString(flag);
    });
  }
  try {
    await command();
  } finally {
    await Promise.all(takeEarlyThreads().map((thread) => thread.kill()));
  }
}

/** Gives the threads that were started early, if any. The caller must end them. */
export function takeEarlyThreads(): BatchThread[] {
  return early.splice(0);
}

function sizeOf(file: string): number {
  try {
    return statSync(file).size;
  } catch {
    // The command itself reports a file that cannot be read.
    return 0;
  }
}
