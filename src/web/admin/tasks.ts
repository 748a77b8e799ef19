import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Job } from '../../server/job-worker.ts';
import { type JobResult, MAX_WAITING_JOBS } from '../../server/jobs.ts';
import type { Web } from '../context.ts';
import { unavailable } from '../http/errors.ts';
import { type AdminContext, adminPath } from '../routes/admin/context.ts';

/** A short job is over before its page is shown. */
const WAIT_MS = 3000;

export interface Task {
  job: Extract<Job, { action: 'harvest' | 'settings' }>;
  /** What was written to the settings before it. */
  edit?: { kind: 'saved' | 'deleted'; dataset: string };
  /** Absent while it waits or runs. */
  result?: JobResult;
}

/** The jobs that were started from the admin page, each with a page that shows how it ends. */
export class Tasks {
  readonly #web: Web;
  readonly #tasks = new LRUCache<string, Task>({ max: 4 * MAX_WAITING_JOBS });

  constructor(web: Web) {
    this.#web = web;
  }

  get(id: string): Task | undefined {
    return this.#tasks.get(id);
  }

  isHarvesting(source: string): boolean {
    const own = this.#tasks.find(({ job, result }) => !result && job.action === 'harvest' && job.source === source);
    return own !== undefined || this.#web.live.jobs.harvests.get(source)?.isRunning === true;
  }

  needRoom(c: AdminContext): void {
    if (this.#web.live.jobs.isFull) unavailable(c, 30, `The queue is at its limit of ${MAX_WAITING_JOBS} changes.`);
  }

  /** Answers with a redirect to its page. */
  async start(c: AdminContext, task: Task): Promise<Response> {
    this.needRoom(c);
    const id = randomUUID();
    this.#tasks.set(id, task);
    const ending = this.#web.live.jobs.run(task.job, 'admin').then((result) => {
      task.result = result;
    });
    await Promise.race([ending, setTimeout(WAIT_MS, undefined, { ref: false })]);
    return c.redirect(`${adminPath(this.#web)}/tasks/${id}`, 303);
  }
}
