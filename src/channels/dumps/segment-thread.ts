import { once } from 'node:events';
import type { Worker } from 'node:worker_threads';
import { startThread } from '../../support/threads.ts';
import type { Segment } from './gzip.ts';
import type { Order } from './segments.ts';

const BLOCKS_IN_HAND = 3;

/** Another core's share of the dumps. */
export class SegmentThread {
  readonly #worker: Worker;
  readonly #ended: Promise<unknown>;
  readonly #inHand = new Map<number, { resolve(segments: Segment[]): void; reject(error: unknown): void }>();
  #isReady = false;

  /** It takes no work if a publish has come between `stamp` and its start. */
  constructor(data: string, stamp: string) {
    this.#worker = startThread('channels/dumps/segment-worker', { workerData: data })
      .on('message', (message: string | [number, Segment[]]) => {
        if (typeof message === 'string') {
          this.#isReady = message === stamp;
          return;
        }
        const [block, segments] = message;
        this.#inHand.get(block)?.resolve(segments);
        this.#inHand.delete(block);
      })
      .on('error', (error) => {
        this.#isReady = false;
        for (const { reject } of this.#inHand.values()) reject(error);
      });
    this.#ended = once(this.#worker, 'exit').catch(() => {});
  }

  get hasRoom(): boolean {
    return this.#isReady && this.#inHand.size < BLOCKS_IN_HAND;
  }

  take(order: Order): Promise<Segment[]> {
    this.#worker.postMessage(order);
    return new Promise((resolve, reject) => this.#inHand.set(order.block, { resolve, reject }));
  }

  /** It closes its own connection, which would otherwise keep the catalogue's log from being emptied. */
  async end(): Promise<void> {
    this.#worker.postMessage('end');
    await this.#ended;
  }
}
