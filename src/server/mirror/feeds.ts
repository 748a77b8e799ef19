import { finished, type Writable } from 'node:stream';
import { messageOf } from '../../support/errors.ts';
import { startThread } from '../../support/threads.ts';

export const MAX_FEEDS = 8;
/** A reader holds a snapshot, behind which the catalogue's log grows. A mirror pauses to drop a copy of millions. */
const STALL_MS = 10 * 60_000;
const FRAMES_AHEAD = 6;

/** The feeds that mirrors are reading. Each is made on a thread of its own, no faster than it is read. */
export class Feeds {
  readonly #data: string;
  readonly #log: (message: string) => void;
  readonly #stallMs: number;
  #open = 0;

  constructor(data: string, log: (message: string) => void, stallMs: number = STALL_MS) {
    this.#data = data;
    this.#log = log;
    this.#stallMs = stallMs;
  }

  get isFull(): boolean {
    return this.#open >= MAX_FEEDS;
  }

  /** After a failure the stream ends without its last frame, by which the mirror knows. */
  open(from: string | undefined, response?: Writable): ReadableStream<Uint8Array> {
    this.#open++;
    const thread = startThread('server/mirror/feed-worker', { workerData: { data: this.#data, from } });
    let isCancelled = false;
    let delivered = (): void => {};
    const stall = setTimeout(() => {
      this.#log('A mirror stopped reading its feed, and was cut off.');
      thread.postMessage(false);
    }, this.#stallMs).unref();
    const stop = (): void => {
      clearTimeout(stall);
      thread.postMessage(false);
    };
    // Nothing cancels the stream of a reader that hangs up before the answer has begun.
    if (response) finished(response, stop);
    return new ReadableStream(
      {
        start: (stream) => {
          thread
            .on('message', (frame: Uint8Array) => {
              if (!isCancelled) stream.enqueue(frame);
              delivered();
            })
            .on('error', (error) => this.#log(`A mirror's feed failed: ${messageOf(error)}`))
            .on('exit', () => {
              this.#open--;
              clearTimeout(stall);
              if (!isCancelled) stream.close();
            });
        },
        pull: () =>
          new Promise((resolve) => {
            delivered = resolve;
            stall.refresh();
            thread.postMessage(true);
          }),
        cancel() {
          isCancelled = true;
          stop();
        },
      },
      { highWaterMark: FRAMES_AHEAD },
    );
  }
}
