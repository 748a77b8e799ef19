// These routes show the overview, usage and the reports of runs, and start harvests.
import { Hono } from 'hono';
import { readRun, readRuns } from '../../../publish/runs/run-file.ts';
import { readUsage, type UsageCount } from '../../../server/usage.ts';
import { isConfigured, loadSite } from '../../../site/site.ts';
import { UserError } from '../../../support/errors.ts';
import type { Tasks } from '../../admin/tasks.ts';
import type { Web } from '../../context.ts';
import { refuse } from '../../http/errors.ts';
import { overviewPage } from '../../pages/admin/overview.tsx';
import { runPage, runsPage } from '../../pages/admin/runs.tsx';
import { taskPage } from '../../pages/admin/task.tsx';
import { usagePage } from '../../pages/admin/usage.tsx';
import { type AdminContext, type AdminEnv, sendAdminPage } from './context.ts';

const REFRESH_SECONDS = 2;

export function runRoutes(web: Web, tasks: Tasks): Hono<AdminEnv> {
  const { live } = web;
  const { data, directory } = live.site;
  const usage = (): UsageCount[] => {
    live.usage.save();
    return readUsage(data);
  };
  const isSet = (c: AdminContext, field: string): boolean => c.var.form.get(field) === 'true';
  const confirmationIn = (c: AdminContext): { confirm: boolean; code?: string } => ({
    confirm: isSet(c, 'confirm'),
    code: c.var.form.get('code') ?? undefined,
  });

  return new Hono<AdminEnv>()
    .get('/admin', (c) => {
      const problems: string[] = [];
      const { sources } = orElse(() => loadSite(directory), live.site, problems);
      const overview = {
        sources: sources.map((source) => ({ source, isRunning: tasks.isHarvesting(source.name) })),
        runs: orElse(() => readRuns(data), [], problems),
        usage: orElse(usage, [], problems),
        problems,
      };
      return sendAdminPage(c, web, (view) => overviewPage(view, overview));
    })
    .get('/admin/usage', (c) => sendAdminPage(c, web, (view) => usagePage(view, usage())))
    .get('/admin/runs', (c) => sendAdminPage(c, web, (view) => runsPage(view, readRuns(data))))
    .get('/admin/runs/:id{[0-9]{1,15}}', (c) => {
      const run = readRun(data, Number(c.req.param('id')));
      if (!run) refuse(404, 'There is no such run, or it is no longer kept.');
      return sendAdminPage(c, web, (view) => runPage(view, run, readRuns(data)));
    })
    .post('/admin/sources/:name/harvest', (c) => {
      const source = loadSite(directory).sources.find(({ name }) => name === c.req.param('name'));
      if (!source) refuse(404, 'There is no such source.');
      if (!isConfigured(source)) refuse(409, 'This source has nothing to load from.');
      return tasks.start(c, {
        job: { action: 'harvest', source: source.name, full: isSet(c, 'full'), ...confirmationIn(c) },
      });
    })
    .post('/admin/publish', (c) => tasks.start(c, { job: { action: 'settings', ...confirmationIn(c) } }))
    .get('/admin/tasks/:id', (c) => {
      const task = tasks.get(c.req.param('id'));
      if (!task) refuse(404, 'This page has expired. The list of runs has its report.');
      if (!task.result) c.header('Refresh', String(REFRESH_SECONDS));
      const id = task.result?.run;
      const run = id === undefined ? undefined : orElse(() => readRun(data, id), undefined, []);
      const runs = orElse(() => readRuns(data), [], []);
      return sendAdminPage(c, web, (view) => taskPage(view, task, run, runs));
    });
}

/** Reads a value, or notes why it cannot be read. One damaged file should not break the page that would report it. */
function orElse<Value>(read: () => Value, otherwise: Value, problems: string[]): Value {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    problems.push(error.message);
    return otherwise;
  }
}
