import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Catalogue } from '../../catalogue/catalogue.ts';
import { dumpFormatsOf } from './formats.ts';
import { type Order, segmentsOf } from './segments.ts';

const port = parentPort as MessagePort;
const catalogue = new Catalogue(workerData as string);
const { stamp } = catalogue.beginRead();
const formats = dumpFormatsOf(catalogue);

port.on('message', async (order: Order | 'end') => {
  if (order === 'end') {
    catalogue.close();
    port.close();
    return;
  }
  const segments = await segmentsOf(catalogue, formats, order);
  // Each is the start of a larger buffer, which a message would copy whole.
  const trimmed = segments.map((segment) => ({ ...segment, deflated: new Uint8Array(segment.deflated) }));
  const buffers = trimmed.map(({ deflated }) => deflated.buffer);
  port.postMessage([order.block, trimmed], buffers);
});
port.postMessage(stamp);
