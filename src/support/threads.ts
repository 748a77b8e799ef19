import { parentPort, Worker, type WorkerOptions, workerData } from 'node:worker_threads';
import { Outage, UserError } from './errors.ts';
import { packageFile } from './package.ts';

/** Starts a module, named by its path under `src/`, on a thread of its own. Threads run the compiled code. */
export function startThread(module: string, options: WorkerOptions): Worker {
  return new Worker(packageFile(`dist/${module}.js`), options);
}

/** Runs a module that calls `answerOnce`, and gives its answer. */
export function askThread<Answer>(module: string, question: unknown): Promise<Answer> {
  return new Promise((resolve, reject) => {
    let reply: { answer: Answer } | { problem: string; isOutage: boolean } | undefined;
    startThread(module, { workerData: question })
      .on('message', (message) => {
        reply = message;
      })
      .on('error', reject)
      // Only at exit is the thread's memory free again.
      .on('exit', () => {
        if (!reply) reject(new Error(`${module} ended without an answer`));
        else if ('answer' in reply) resolve(reply.answer);
        else reject(reply.isOutage ? new Outage(reply.problem) : new UserError(reply.problem));
      });
  });
}

export async function answerOnce<Question>(work: (question: Question) => unknown): Promise<void> {
  try {
    parentPort?.postMessage({ answer: await work(workerData) });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // An error loses its class on the way from a thread.
    parentPort?.postMessage({ problem: error.message, isOutage: error instanceof Outage });
  }
}
