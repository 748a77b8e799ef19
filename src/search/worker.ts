import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Catalogue } from '../catalogue/catalogue.ts';
import { Outage, UserError } from '../problems.ts';
import { searchingIn } from './embedded.ts';
import type { RemoteSearch } from './opensearch/connection.ts';
import type { OpenSearch } from './opensearch/opensearch.ts';
import { TASKS, type Task } from './tasks.ts';

export interface Start {
  data: string;
  remote: RemoteSearch | undefined;
}

/** Bringing OpenSearch up to date, and seeing that it still holds what it did. */
export type Chore = 'follow' | 'check';

export type Reply = { id: number } & ({ output: unknown } | { mistake: string } | { outage: string });

/** These read only the catalogue, so an export that has begun outlives the engine. */
const WITHOUT_INDEX: Task[] = ['exportRows', 'columns'];

const port = parentPort as MessagePort;
const { data, remote } = workerData as Start;
const engines = remote && (await import('./opensearch/opensearch.ts'));
/** A task that waits for its index keeps a connection, so that it reads one generation. */
const idle: Catalogue[] = [];
let engine: OpenSearch | undefined;

port.on('message', async ([id, task, input]: [number, Task | Chore, never]) => {
  const catalogue = idle.pop() ?? new Catalogue(data);
  try {
    port.postMessage({ id, output: await perform(catalogue, task, input) } satisfies Reply);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const { message } = error;
    port.postMessage((error instanceof Outage ? { id, outage: message } : { id, mistake: message }) satisfies Reply);
  } finally {
    catalogue.release();
    idle.push(catalogue);
  }
});

function perform(catalogue: Catalogue, task: Task | Chore, input: never): unknown {
  // Before the first publish there is nothing to ask an engine.
  if (remote && engines && catalogue.generation().number > 0) engine ??= new engines.OpenSearch(remote, data);
  if (task === 'follow' || task === 'check') return engine?.[task](catalogue) ?? catalogue.generation();
  const needsIndex = !WITHOUT_INDEX.includes(task);
  if (engine && needsIndex) return engine.run<unknown>(catalogue, (searching) => TASKS[task](searching, input));
  catalogue.hold();
  if (needsIndex && catalogue.setup().isSearchRemote) throw new Outage('The catalogue holds no search index.');
  return TASKS[task](searchingIn(catalogue), input);
}
