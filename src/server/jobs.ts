import type { Trigger } from '../publish/runs/run-file.ts';
import type { Site, Source } from '../site/site.ts';
import { messageOf } from '../support/errors.ts';
import { inNewThread } from '../support/threads.ts';
import type { Job, JobDone, JobFailure } from './job-worker.ts';

export type JobResult = JobDone | JobFailure;

/** What a server knows of a source's harvests since it started. */
interface HarvestState {
  isRunning: boolean;
  successes: number;
  failures: number;
  lastSuccessAt?: string;
  last?: JobResult;
}

export const MAX_WAITING_JOBS = 64;
const TICK_MS = 250;
/** The wait before a failed harvest is retried. One that needs confirmation waits until its usual time. */
const RETRY_SECONDS = { busy: 30, record: 900, unknown: 900, other: 900, unconfirmed: undefined };

const worker = inNewThread<typeof import('./job-worker.ts')>('server/job-worker');

/** Runs a server's scheduled and requested publishes one after another. Only a deletion may overtake a harvest. */
export class Jobs {
  readonly harvests: Map<string, HarvestState>;
  readonly #site: Site;
  readonly #log: (message: string) => void;
  /** Harvests that have not begun. Asking for one again adds nothing. */
  readonly #queued = new Map<string, Promise<JobResult>>();
  #tail: Promise<unknown> = Promise.resolve();
  #deletions: Promise<unknown> = Promise.resolve();
  readonly #unfinished = new Set<Job>();
  #timer: NodeJS.Timeout | undefined;

  constructor(site: Site, log: (message: string) => void) {
    this.#site = site;
    this.#log = log;
    this.harvests = new Map(site.sources.map(({ name }) => [name, { isRunning: false, successes: 0, failures: 0 }]));
  }

  get isFull(): boolean {
    return this.#unfinished.size >= MAX_WAITING_JOBS;
  }

  run(job: Job, trigger: Trigger = 'request'): Promise<JobResult> {
    const key = job.action === 'harvest' ? JSON.stringify(job) : '';
    const queued = this.#queued.get(key);
    if (queued) return queued;
    // Changes to one record keep their order.
    const isSameRecord = (other: Job): boolean =>
      'id' in other && 'id' in job && other.source === job.source && other.id === job.id;
    const earlier = [...this.#unfinished].filter(isSameRecord);
    const goesAhead = job.action === 'delete' && earlier.every(({ action }) => action === 'delete');
    const turn = goesAhead ? this.#deletions : Promise.all([this.#tail, earlier.length > 0 && this.#deletions]);
    this.#unfinished.add(job);
    const result = turn.then(async () => {
      this.#queued.delete(key);
      const started = job.action === 'delete' ? { ...job, waits: this.#unfinished.size > 1 } : job;
      const done = await this.#runNow(started, trigger);
      this.#unfinished.delete(job);
      return done;
    });
    if (key) this.#queued.set(key, result);
    if (goesAhead) this.#deletions = result;
    else this.#tail = result;
    return result;
  }

  /** Loads each source that has `every` now, since the server may have been down, and then at that interval. */
  schedule(): void {
    const due = new Map<Source, number>(this.#site.sources.filter(({ every }) => every).map((source) => [source, 0]));
    const load = async (source: Source): Promise<void> => {
      const started = performance.now();
      due.set(source, Number.POSITIVE_INFINITY);
      const job: Job = { action: 'harvest', source: source.name, full: false, confirm: false };
      const result = await this.run(job, 'schedule');
      const cause = 'cause' in result ? result.cause : undefined;
      const retry = (cause && RETRY_SECONDS[cause]) ?? Number.POSITIVE_INFINITY;
      due.set(source, started + 1000 * Math.min(source.every as number, retry));
    };
    if (due.size === 0) return;
    this.#timer = setInterval(() => {
      for (const [source, time] of due) if (time <= performance.now()) void load(source);
    }, TICK_MS).unref();
  }

  /** Ends the schedule, and resolves when the accepted jobs are done. */
  async stop(): Promise<void> {
    clearInterval(this.#timer);
    await Promise.all([this.#tail, this.#deletions]);
  }

  async #runNow(job: Job, trigger: Trigger): Promise<JobResult> {
    const state = job.action === 'harvest' ? this.harvests.get(job.source) : undefined;
    if (state) state.isRunning = true;
    const { directory, data } = this.#site;
    const result = await worker
      .runJob({ directory, data }, job, trigger)
      .catch((error): JobFailure => ({ cause: 'other', error: messageOf(error) }));
    if (state) {
      Object.assign(state, { isRunning: false, last: result });
      state['cause' in result ? 'failures' : 'successes']++;
      if (!('cause' in result)) state.lastSuccessAt = new Date().toISOString();
    }
    this.#logResult(job, result);
    return result;
  }

  #logResult(job: Job, result: JobResult): void {
    const subject = job.action === 'settings' ? 'The settings' : `Source "${job.source}"`;
    if ('cause' in result) {
      this.#log(`${subject}: nothing was published. ${result.error}`);
      return;
    }
    const { generation, added, changed, withdrawn, messages } = result;
    for (const message of messages) this.#log(`${subject}: ${message}`);
    if (added + changed + withdrawn > 0) {
      this.#log(`${subject}: generation ${generation}, ${added} new, ${changed} changed, ${withdrawn} withdrawn.`);
    }
  }
}
