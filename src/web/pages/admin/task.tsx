import type { Child } from 'hono/jsx';
import type { Run } from '../../../publish/runs/run-file.ts';
import type { JobResult } from '../../../server/jobs.ts';
import type { Task } from '../../admin/tasks.ts';
import type { Page } from '../layout.tsx';
import { pageHead } from '../parts/frame.tsx';
import { type AdminView, adminPage, badge, figures, postForm } from './frame.tsx';
import { confirmation, type FullRun, failure, report, runName } from './runs.tsx';

/** Shows how a job from the admin pages is going, or how it ended. */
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
