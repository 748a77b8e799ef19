import { parentPort, workerData } from 'node:worker_threads';
import { Catalogue } from '../../catalogue/catalogue.ts';
import { messageOf, Outage, UserError } from '../../support/errors.ts';
import { searchingIn } from './embedded.ts';
import type { RemoteSearch } from './opensearch/connection.ts';
import type { OpenSearch } from './opensearch/opensearch.ts';
import type { Searching } from './search-index.ts';
import { TASKS, type Task } from './tasks.ts';

export interface Start {
  data: string;
  remote: RemoteSearch | undefined;
}

/** Bringing OpenSearch up to date, and seeing that it still holds what it did. */
export type Chore = 'follow' | 'check';

/** 'drop' ends the task with that id before its next request to OpenSearch. */
export type Request = [id: number, task: Task | Chore | 'drop', input?: unknown];

type Outcome = { output: unknown } | { mistake: string } | { outage: string } | { failure: unknown };
export type Reply = { id: number } & Outcome;

/** These read only the catalogue, so an export that has begun outlives the engine. */
const WITHOUT_INDEX: Task[] = ['exportRows', 'columns'];

const { data, remote }: Start = workerData ?? { data: process.argv[2] };
const engines = remote && (await import('./opensearch/opensearch.ts'));
/** A task that waits for its index keeps a connection, so that it reads one generation. */
const idle: Catalogue[] = [];
let engine: OpenSearch | undefined;

/** The tasks in hand whose answers are still awaited. */
const wanted = new Set<number>();

(parentPort ?? process).on('message', async ([id, task, input]: Request) => {
  if (task === 'drop') wanted.delete(id);
  else send({ id, ...(await outcomeOf(id, task, input as never)) });
});
// A signal may be sent to the server's whole process group, and the server first answers the requests in hand.
if (!parentPort) for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
send('ready');

function send(message: Reply | 'ready'): void {
  if (parentPort) parentPort.postMessage(message);
  // The callback takes the error if the server has gone, and the process then ends by itself.
  else process.send?.(message, () => {});
}

async function outcomeOf(id: number, task: Task | Chore, input: never): Promise<Outcome> {
  let catalogue: Catalogue | undefined;
  wanted.add(id);
  try {
    catalogue = idle.pop() ?? new Catalogue(data);
    return { output: await perform(catalogue, id, task, input) };
  } catch (error) {
    if (error instanceof UserError)
      return error instanceof Outage ? { outage: error.message } : { mistake: error.message };
    // The driver's errors are no real ones, and would lose their message on the way.
    return { failure: Object.assign(new Error(messageOf(error)), { stack: (error as Error).stack }) };
  } finally {
    wanted.delete(id);
    catalogue?.endRead();
    if (catalogue) idle.push(catalogue);
  }
}

function untilDropped(id: number, { index, ...searching }: Searching): Searching {
  const checked = (): Searching['index'] => {
    if (!wanted.has(id)) throw new UserError('The search was dropped.');
    return index;
  };
  return {
    ...searching,
    index: {
      count: (...given) => checked().count(...given),
      has: (...given) => checked().has(...given),
      find: (...given) => checked().find(...given),
      tally: (...given) => checked().tally(...given),
    },
  };
}

function perform(catalogue: Catalogue, id: number, task: Task | Chore, input: never): unknown {
  // Before the first publish there is nothing to ask an engine.
  if (remote && engines && catalogue.generation().number > 0) engine ??= new engines.OpenSearch(remote, data);
  if (task === 'follow' || task === 'check') return engine?.[task](catalogue) ?? catalogue.generation();
  const needsIndex = !WITHOUT_INDEX.includes(task);
  if (engine && needsIndex)
    return engine.run<unknown>(catalogue, (searching) => TASKS[task](untilDropped(id, searching), input));
  catalogue.beginRead();
  if (needsIndex && catalogue.setup().isSearchRemote) throw new Outage('The catalogue holds no search index.');
  return TASKS[task](searchingIn(catalogue), input);
}
