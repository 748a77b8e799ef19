// Processes batches of raw records on another core, for pipeline.ts.
import { transfer } from '../support/thread-messages.ts';
import { type Job, type Processed, Processor, type Work } from './processor.ts';

let processor: Processor;

export async function setUp(job: Job): Promise<void> {
  processor = await Processor.inThread(job);
  // The main thread has already reported the warnings about the scripts.
  processor.takeMessages();
}

export function processBatch(work: Work): Processed {
  const processed = processor.process(work);
  return transfer(processed, [processed.output.buffer]);
}
