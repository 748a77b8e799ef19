// Processes batches of raw records on another core, for parallel.ts.
import { transfer } from '../support/thread-messages.ts';
import {
  BatchProcessor,
  type InputBatch,
  importStep,
  type ProcessedBatch,
  type ProcessorSetup,
} from './batch-processor.ts';

let processor: BatchProcessor;

export async function setUp(module: string): Promise<void> {
  await importStep(module);
}

export async function open(setup: ProcessorSetup): Promise<void> {
  processor = await BatchProcessor.inThread(setup);
  // The main thread has already reported the warnings about the scripts.
  processor.takeMessages();
}

/** `buffer` holds the batch's bytes, and goes back with the result. */
export function processBatch(batch: InputBatch, buffer: ArrayBuffer): [ProcessedBatch, ArrayBuffer] {
  const processed = processor.process(batch);
  return transfer([processed, buffer], [processed.output.buffer, buffer]);
}
