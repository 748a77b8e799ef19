import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Processor, type Work } from './processor.ts';

const port = parentPort as MessagePort;
const processor = await Processor.inThread(workerData);
// The main thread has reported what there is to say about the scripts.
processor.takeMessages();

port.on('message', (work: Work) => {
  const processed = processor.process(work);
  port.postMessage(processed, [processed.output.buffer]);
});
port.postMessage('ready');
