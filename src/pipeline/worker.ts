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

export function processBatch(batch: InputBatch): ProcessedBatch {
  const processed = processor.process(batch);
  return transfer(processed, [processed.output.buffer]);
}
