// The thread that documents.ts starts.
import { workerData } from 'node:worker_threads';
import type { ShownCopy } from '../../catalogue/search.ts';
import { deriverOf, type ThreadData } from './documents.ts';

const { sources, port, answered }: ThreadData = workerData;
const derive = deriverOf(sources);

port.on('message', (page: ShownCopy[]) => {
  try {
    // JSON is quicker to read than a message of many small objects.
    port.postMessage(JSON.stringify(page.map(derive)));
  } finally {
    Atomics.add(answered, 0, 1);
    Atomics.notify(answered, 0);
  }
});
