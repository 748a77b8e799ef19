import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Catalogue } from '../catalogue/catalogue.ts';
import { UserError } from '../problems.ts';
import { TASKS, type Task } from './tasks.ts';

export type Reply = { output: unknown } | { mistake: string };

const port = parentPort as MessagePort;
const catalogue = new Catalogue(workerData as string);

port.on('message', ([task, input]: [Task, never]) => {
  try {
    port.postMessage({ output: catalogue.consistently(() => TASKS[task](catalogue, input)) } satisfies Reply);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    port.postMessage({ mistake: error.message } satisfies Reply);
  }
});
