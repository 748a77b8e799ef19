import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Catalogue } from '../catalogue/catalogue.ts';
import { UserError } from '../problems.ts';
import { searchingIn } from './embedded.ts';
import { TASKS, type Task } from './tasks.ts';

export type Reply = { id: number } & ({ output: unknown } | { mistake: string });

const port = parentPort as MessagePort;
/** A task that waits for its index keeps a connection, so that it reads one generation. */
const idle: Catalogue[] = [];

port.on('message', async ([id, task, input]: [number, Task, never]) => {
  const catalogue = idle.pop() ?? new Catalogue(workerData as string);
  try {
    catalogue.hold();
    port.postMessage({ id, output: await TASKS[task](searchingIn(catalogue), input) } satisfies Reply);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    port.postMessage({ id, mistake: error.message } satisfies Reply);
  } finally {
    catalogue.release();
    idle.push(catalogue);
  }
});
