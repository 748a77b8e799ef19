import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { Context } from 'hono';
import { LRUCache } from 'lru-cache';
import type { Job } from '../../server/job-worker.ts';
import { type JobResult, MAX_WAITING_JOBS } from '../../server/jobs.ts';
import type { Web } from '../context.ts';
import { refuseIfFull } from '../http/errors.ts';

/** The redirect to a task's page waits this long, so that a short job is over before its page is shown. */
const WAIT_MS = 3000;

export interface Task {
  job: Extract<Job, { action: 'harvest' | 'settings' }>;
  /** This change was written to the settings before the job began. */
  edit?: { kind: 'saved' | 'deleted'; dataset: string };
  /** The result is absent while the job waits or runs. */
  result?: JobResult;
}

/** Keeps the jobs that were started from the admin pages. Each has a page that shows how it ends. */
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

  /** Starts the task's job, and redirects to the task's page. */
  async start(c: Context, task: Task): Promise<Response> {
    refuseIfFull(c, this.#web.live);
    const id = randomUUID();
    this.#tasks.set(id, task);
    const ending = this.#web.live.jobs.run(task.job, 'admin').then((result) => {
      task.result = result;
    });
    await Promise.race([ending, setTimeout(WAIT_MS, undefined, { ref: false })]);
    return c.redirect(`${this.#web.links.root}/admin/tasks/${id}`, 303);
  }
}
