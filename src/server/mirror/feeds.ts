import { finished, type Writable } from 'node:stream';
import { messageOf } from '../../support/errors.ts';
import { startThread } from '../../support/threads.ts';

export const MAX_FEEDS = 8;
/** How long a feed may go unread while the write-ahead log grows. A mirror may pause long to delete an old copy. */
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

  /** Opens a feed. After a failure it ends without its 'end' frame, so the mirror can see that it is incomplete. */
  open(from: string | undefined, response?: Writable): ReadableStream<Uint8Array> {
    this.#open++;
    const thread = startThread<typeof import('./feed-worker.ts')>('server/mirror/feed-worker', {
      data: this.#data,
      from,
    });
    void thread.exited.then(() => this.#open--);
    let ended: Promise<unknown> | undefined;
    const end = (): void => {
      clearTimeout(stall);
      ended ??= thread.end();
    };
    const stall = setTimeout(() => {
      this.#log('A mirror stopped reading its feed, and was cut off.');
      end();
    }, this.#stallMs).unref();
    const nextFrame = (): Promise<Uint8Array | undefined> => {
      stall.refresh();
      return thread.call.nextFrame().catch((error) => void this.#log(`A mirror's feed failed: ${messageOf(error)}`));
    };
    // Nothing cancels the stream of a reader that hangs up before the answer has begun.
    if (response) finished(response, end);
    return new ReadableStream(
      {
        async pull(stream): Promise<void> {
          const frame = ended ? undefined : await nextFrame();
          if (frame) return stream.enqueue(frame);
          end();
          await ended;
          stream.close();
        },
        cancel: end,
      },
      { highWaterMark: FRAMES_AHEAD },
    );
  }
}
