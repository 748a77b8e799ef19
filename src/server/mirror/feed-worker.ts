import { setTimeout } from 'node:timers/promises';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { feedOf } from '../../catalogue/feed.ts';
import { openCatalogue } from '../../catalogue/open.ts';
import { encodeFrame } from './frames.ts';

const port = parentPort as MessagePort;
const { data, from } = workerData as { data: string; from: string | undefined };
const database = openCatalogue(data);

// A generation gets its time just after its commit. A mirror that came in between would put another in its dumps.
const UNDATED =
  'SELECT 1 FROM generations WHERE number = (SELECT max(number) FROM generations) AND committed_at IS NULL';
for (let tries = 0; tries < 20 && database.get(UNDATED); tries++) await setTimeout(50);

const frames = feedOf(database, from);
port.on('message', (wantsMore: boolean) => {
  const next = wantsMore ? frames.next() : frames.return(undefined);
  if (!next.done) return port.postMessage(encodeFrame(next.value));
  database.close();
  port.close();
});
