import type { Child } from 'hono/jsx';
import { ALL } from '../../../catalogue/setup.ts';
import type { Run } from '../../../publish/runs/run-file.ts';
import type { UsageCount } from '../../../server/usage.ts';
import { isConfigured, type Source } from '../../../site/site.ts';
import { loadingsOf } from '../../descriptions/registry.ts';
import type { Page } from '../layout.tsx';
import { notice, pageHead } from '../parts/frame.tsx';
import { loadingName } from '../registry.tsx';
import { type AdminView, adminPage, badge, band, figures, postForm, quietButton, timeOf } from './frame.tsx';
import { outcomeBadge, runsTable } from './runs.tsx';
import { sumOf } from './usage.tsx';

const LATEST_RUNS = 5;
const UNITS = { week: 604_800, day: 86_400, hour: 3600, minute: 60, second: 1 };

interface SourceState {
  source: Source;
  isRunning: boolean;
}

export interface Overview {
  sources: SourceState[];
  runs: Run[];
  usage: UsageCount[];
  /** These messages say why the settings, the runs or the usage could not be read. */
  problems: string[];
}

export function overviewPage(view: AdminView, { sources, runs, usage, problems }: Overview): Page {
  const { a, admin, live } = view;
  const month = new Date().toISOString().slice(0, 7);
  const content = [
    pageHead(a.title, { lead: a.overview.lead }),
    problems.map((problem) => notice(problem)),
    figures(view, [
      [a.overview.records, live.catalogue.generation().liveRecords],
      [a.overview.sources, sources.length],
      [a.datasets.title, live.catalogue.setup().datasets.filter(({ query }) => query).length],
      [a.overview.requests, sumOf(usage.filter((one) => one.month === month && one.dataset === ALL))],
    ]),
    band(a.overview.sources),
    <ul class="sources">{sources.map((state) => sourceItem(view, state, runs))}</ul>,
    <p class="note">{a.overview.fullNote}</p>,
    band(a.overview.latest, <a href={`${admin}/runs`}>{a.runs.all}</a>),
    runsTable(view, runs.slice(0, LATEST_RUNS)),
  ];
  return adminPage(view, a.title, content);
}

function sourceItem(view: AdminView, { source, isRunning }: SourceState, runs: Run[]): Child {
  const { t, a, admin, live, links } = view;
  const { name, title = name, every } = source;
  const last = runs.find(({ sources }) => sources.includes(name));
  const isPublished = live.catalogue.setup().sources.some((one) => one.name === name);
  const controls = [
    <label>
      <input type="checkbox" name="full" value="true" /> {a.overview.full}
      <span class="unseen">: {title}</span>
    </label>,
    quietButton([a.overview.harvest, <span class="unseen">: {title}</span>]),
  ];
  return (
    <li>
      <div>
        <strong dir="auto">{isPublished ? <a href={`${links.root}/registry/${name}`}>{title}</a> : title}</strong>
        <p class="details">
          <span>{t.records(live.catalogue.generation().sizes[name] ?? 0)}</span>
          <span>{loadingName(view, loadingsOf(source))}</span>
          {every && <span>{a.overview.every(periodOf(view, every))}</span>}
        </p>
      </div>
      <p class="state">
        {isRunning && badge('doubt', a.task.running)}
        {!isRunning && (last ? outcomeBadge(view, last) : badge('plain', a.overview.noRun))}
        {last && <a href={`${admin}/runs/${last.id}`}>{timeOf(view, last.startedAt)}</a>}
      </p>
      {isConfigured(source) && postForm(view, `/sources/${name}/harvest`, controls)}
    </li>
  );
}

function periodOf({ t }: AdminView, seconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => seconds % size === 0) ?? ['second', 1];
  return (seconds / size).toLocaleString(t.locale, { style: 'unit', unit, unitDisplay: 'long' });
}
