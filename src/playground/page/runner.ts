import { type Answer, MAX_SECONDS, type Work } from '../work.ts';

/** The build puts the worker's code here, so that starting another needs no request. */
declare const WORKER_SOURCE: string;

/** A run that has taken this long is abandoned when there is newer work. */
const OUTDATED_RUN_MS = 1000;

/** Runs the newest work in a worker, which is replaced when it takes too long. */
export class Runner {
  readonly #source = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' }));
  readonly #show: (answer: Answer | 'too slow' | 'failed', work: Work) => void;
  #worker: Worker | undefined;
  #running: { work: Work; since: number; timer: number } | undefined;
  #waiting: Work | undefined;

  constructor(show: (answer: Answer | 'too slow' | 'failed', work: Work) => void) {
    this.#show = show;
  }

  run(work: Work): void {
    this.#waiting = work;
    if (this.#running) this.#limitTo(OUTDATED_RUN_MS);
    else this.#next();
  }

  #next(): void {
    const work = this.#waiting;
    if (!work) return;
    this.#waiting = undefined;
    if (!this.#worker) {
      this.#worker = new Worker(this.#source);
      this.#worker.onmessage = ({ data }: MessageEvent<Answer>) => this.#finish(data);
      this.#worker.onerror = () => this.#finish('failed');
    }
    this.#worker.postMessage(work);
    this.#running = { work, since: performance.now(), timer: 0 };
    this.#limitTo(MAX_SECONDS * 1000);
  }

  #limitTo(milliseconds: number): void {
    const running = this.#running;
    if (!running) return;
    clearTimeout(running.timer);
    running.timer = window.setTimeout(() => this.#finish('too slow'), running.since + milliseconds - performance.now());
  }

  #finish(answer: Answer | 'too slow' | 'failed'): void {
    if (!this.#running) return;
    const { work, timer } = this.#running;
    clearTimeout(timer);
    this.#running = undefined;
    if (typeof answer === 'string' && this.#worker) {
      this.#worker.onmessage = this.#worker.onerror = null;
      this.#worker.terminate();
      this.#worker = undefined;
    }
    // An answer to older text would mark the wrong lines.
    if (this.#waiting) this.#next();
    else this.#show(answer, work);
  }
}
