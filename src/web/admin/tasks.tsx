import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { Context } from 'hono';
import type { Child } from 'hono/jsx';
import { LRUCache } from 'lru-cache';
import type { Run } from '../../publish/runs/run-file.ts';
import type { Job } from '../../server/job-worker.ts';
import { type JobResult, MAX_WAITING_JOBS } from '../../server/jobs.ts';
import type { Web } from '../context.ts';
import { refuseIfFull } from '../http/responses.ts';
import type { Page } from '../pages/layout.tsx';
import { pageHead } from '../pages/parts/frame.tsx';
import { type AdminView, adminPage, badge, figures, postForm } from './frame.tsx';
import { confirmation, type FullRun, failure, report, runName } from './runs.tsx';

/** The redirect to a task's page waits this long, so that a short job is over before its page is shown. */
const WAIT_MS = 3000;

export interface Task {
  job: Extract<Job, { action: 'harvest' | 'settings' }>;
  /** The change that was written to the settings before the job began. */
  edit?: { kind: 'saved' | 'deleted'; dataset: string };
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

export function taskPage(view: AdminView, { job, edit, result }: Task, run: FullRun | undefined, runs: Run[]): Page {
  const { a, admin } = view;
  const isHarvest = job.action === 'harvest';
  const start = { action: job.action, sources: isHarvest ? [job.source] : [], full: isHarvest && job.full };
  const title = runName(view, start);
  const cause = result && 'cause' in result ? result.cause : undefined;
  const content = [
    pageHead(title, { kind: run && a.runs.run(run.id), lead: edit && editMessage(view, edit, result) }),
    !result && (
      <p class="state" role="status">
        {badge('doubt', a.task.running)} {a.task.wait}
      </p>
    ),
    run ? report(view, run, runs) : result && unrecorded(view, result),
    !run && result && 'cause' in result && confirmation(view, { ...start, code: result.code }),
    <div class="actions band">
      {!isHarvest &&
        cause &&
        cause !== 'unconfirmed' &&
        postForm(view, '/publish', <button type="submit">{a.task.again}</button>)}
      <a href={isHarvest ? admin : `${admin}/datasets`}>{isHarvest ? a.back : a.datasets.back}</a>
    </div>,
  ];
  return adminPage(view, title, content);
}

function editMessage({ t, a, links, live }: AdminView, edit: NonNullable<Task['edit']>, result?: JobResult): Child {
  const { kind, dataset } = edit;
  if (!result || 'cause' in result) return `${a.task[kind](dataset)} ${a.task.notLive}`;
  const size = t.records(live.catalogue.generation().sizes[dataset] ?? 0);
  const link = kind === 'saved' && <a href={`${links.root}/datasets/${dataset}`}>{a.task.see(size)}</a>;
  return [`${a.task[kind](dataset)} ${a.task.live} `, link];
}

function unrecorded(view: AdminView, result: JobResult): Child {
  if ('cause' in result) return failure(view, result.error);
  const names = ['added', 'changed', 'withdrawn', 'skipped'] as const;
  const counts = names.map((name): [string, number] => [view.a.counts[name], result[name]]);
  return [figures(view, counts), <p class="note">{view.a.task.noReport}</p>];
}
