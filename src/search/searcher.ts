import type { Worker } from 'node:worker_threads';
import type { Reached } from '../catalogue/patches.ts';
import { Outage, UserError } from '../problems.ts';
import { startThread } from '../threads.ts';
import type { InputOf, OutputOf, Task } from './tasks.ts';
import type { Chore, Reply, Start } from './worker.ts';

export const MAX_WAITING_SEARCHES = 256;

/** Searches on a thread of its own, so that a slow one holds up no ARK. */
export class Searcher {
  readonly #workerData: Start;
  readonly #waiting = new Map<number, { resolve(output: unknown): void; reject(error: unknown): void }>();
  #asked = 0;
  #thread: Worker | undefined;

  constructor(data: string, remote?: Start['remote']) {
    this.#workerData = { data, remote };
  }

  get isFull(): boolean {
    return this.#waiting.size >= MAX_WAITING_SEARCHES;
  }

  /** Rejects with a UserError for a mistake in the input, and with an Outage if the index cannot be searched. */
  run<Name extends Task>(task: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
    return this.#ask(task, input);
  }

  /** Gives the generation that OpenSearch holds. */
  tend(chore: Chore): Promise<Reached> {
    return this.#ask(chore);
  }

  close(): void {
    void this.#thread?.terminate();
  }

  #ask<Output>(task: Task | Chore, input?: unknown): Promise<Output> {
    const id = this.#asked++;
    this.#thread ??= this.#start();
    this.#thread.postMessage([id, task, input]);
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  #start(): Worker {
    return startThread('search/worker', { workerData: this.#workerData })
      .on('message', (reply: Reply) => {
        const asker = this.#waiting.get(reply.id);
        this.#waiting.delete(reply.id);
        if ('output' in reply) asker?.resolve(reply.output);
        else asker?.reject('outage' in reply ? new Outage(reply.outage) : new UserError(reply.mistake));
      })
      .on('error', (error) => {
        this.#thread = undefined;
        for (const { reject } of this.#waiting.values()) reject(error);
        this.#waiting.clear();
      });
  }
}
