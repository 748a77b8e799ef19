// Every thread and child process of threads.ts starts here. It loads one worker and passes calls on to it.
import { parentPort } from 'node:worker_threads';
import { connect, type ThreadFunctions } from './thread-messages.ts';

type Functions = Record<string, (...args: unknown[]) => unknown>;

/** Every call awaits this, so that calls begin after `setUp` and in the order in which they were sent. */
let worker: Promise<Functions>;

connect(parentPort ?? process, {
  async load(module: string, setup: unknown): Promise<void> {
    worker = import(`../${module}.js`).then(async (functions: Functions) => {
      await functions.setUp?.(setup);
      return functions;
    });
    await worker;
  },
  async call(name: string, ...args: unknown[]): Promise<unknown> {
    return ((await worker)[name] as Functions[string])(...args);
  },
  async end(): Promise<void> {
    await (await worker).tearDown?.();
    (parentPort ?? process.channel)?.unref();
  },
} satisfies ThreadFunctions);

// A signal may be sent to the server's whole process group, and the server first answers the requests that it has.
if (!parentPort) for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
