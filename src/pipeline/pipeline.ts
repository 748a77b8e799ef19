import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { UserError } from '../support/errors.ts';
import { transfer } from '../support/thread-messages.ts';
import { startThread, type Thread } from '../support/threads.ts';
import type { Processed, Processor, Work } from './processor.ts';
import { MAX_OVERDUE, tooManyOverdue } from './time-limit.ts';

type Worker = typeof import('./worker.ts');

/** An input smaller than this is finished before a thread would have started. */
const SMALL_INPUT_BYTES = 4 * 2 ** 20;
const MAX_THREADS = 7;
const BATCHES_PER_THREAD = 4;

interface Slot {
  work: Work;
  processed?: Processed;
  done?: Promise<void>;
}

/**
 * Processes batches on every core and yields them in input order. The main thread reads and writes, and takes a batch
 * itself whenever the others are busy.
 */
export async function* processAll(
  own: Processor,
  input: AsyncIterable<Work> | Iterable<Work>,
): AsyncGenerator<[Work, Processed]> {
  const slots: Slot[] = [];
  let threads: Thread<Worker>[] = [];
  let bytes = 0;
  const overdue: string[] = [];
  async function* finished(keep: number): AsyncGenerator<[Work, Processed]> {
    for (let slot = slots[0]; slot && (slot.processed || slots.length > keep); slot = slots[0]) {
      await slot.done;
      slots.shift();
      const processed = slot.processed as Processed;
      if (processed.refusal) throw new UserError(`${slot.work.file}: ${processed.refusal}.`);
      overdue.push(...processed.overdue);
      if (processed.isGivenUp || overdue.length >= MAX_OVERDUE) throw tooManyOverdue(overdue.at(-1) as string);
      yield [slot.work, processed];
    }
  }
  try {
    for await (const work of input) {
      if (work.rawRecords.length === 0) continue;
      const size = work.rawRecords.reduce((sum, raw) => sum + raw.bytes.length, 0);
      bytes += size;
      if (bytes > SMALL_INPUT_BYTES && threads.length === 0) {
        threads = Array.from({ length: Math.min(availableParallelism() - 1, MAX_THREADS) }, () =>
          startThread<Worker>('pipeline/worker', own.job),
        );
      }
      // The threads' results arrive only when the event loop gets a turn.
      if (threads.length > 0) await setImmediate();
      const thread = threads.find((one) => one.hasRoom(BATCHES_PER_THREAD));
      slots.push(thread ? send(thread, work, size) : { work, processed: own.process(work) });
      yield* finished(3 * BATCHES_PER_THREAD * threads.length);
    }
    yield* finished(0);
  } finally {
    await Promise.all(threads.map((thread) => thread.kill()));
  }
}

function send(thread: Thread<Worker>, work: Work, size: number): Slot {
  // Raw records point into larger buffers, which a message would copy whole.
  const packed = Buffer.allocUnsafeSlow(size);
  let at = 0;
  for (const raw of work.rawRecords) {
    packed.set(raw.bytes, at);
    raw.bytes = packed.subarray(at, at + raw.bytes.length);
    at += raw.bytes.length;
  }
  const slot: Slot = { work };
  slot.done = thread.call.processBatch(transfer(work, [packed.buffer])).then((processed) => {
    slot.processed = processed;
  });
  // A failure is thrown when the slot's turn comes.
  slot.done.catch(() => {});
  return slot;
}
