import type { Child } from 'hono/jsx';
import { ALL } from '../../catalogue/setup.ts';
import { USAGE_CHANNELS, type UsageCount } from '../../server/usage.ts';
import type { Page } from '../pages/layout.tsx';
import { columnChart } from '../pages/parts/charts.tsx';
import { pageHead, table } from '../pages/parts/frame.tsx';
import { hrefWith } from '../pages/view.ts';
import { type AdminView, adminPage, band, countCell, numberHeading } from './frame.tsx';

const CHARTED_MONTHS = 12;

export function sumOf(counts: UsageCount[]): number {
  return counts.reduce((sum, { count }) => sum + count, 0);
}

/** Shows one dataset's use by month, and one month's by dataset. Each table's rows choose what the other shows. */
export function usagePage(view: AdminView, counts: UsageCount[]): Page {
  const { t, a, parameters, live } = view;
  const head = pageHead(a.usage.title, { lead: a.usage.lead });
  const months = [...new Set(counts.map(({ month }) => month))].reverse();
  const latest = months[0];
  if (!latest) return adminPage(view, a.usage.title, [head, <p>{a.usage.none}</p>]);
  const month = months.find((one) => one === parameters.get('month')) ?? latest;
  const dataset = counts.find((one) => one.dataset === parameters.get('dataset'))?.dataset ?? ALL;
  const titles = new Map(live.catalogue.setup().datasets.map(({ name, title }) => [name, title]));
  const datasetName = (name: string): string => (name === ALL ? t.datasets.whole : (titles.get(name) ?? name));
  const monthName = (name: string, style: 'long' | 'short' = 'long'): string =>
    new Date(name).toLocaleDateString(t.locale, { month: style, year: 'numeric', timeZone: 'UTC' });

  const ofDataset = counts.filter((one) => one.dataset === dataset);
  const ofMonth = counts.filter((one) => one.month === month);
  const columns = monthsUpTo(latest).map((name) => {
    const value = sumOf(ofDataset.filter((one) => one.month === name));
    return { label: monthName(name), tick: monthName(name, 'short'), value, text: t.number(value) };
  });
  const datasets = [...new Set([ALL, ...ofMonth.map((one) => one.dataset)])];
  return adminPage(view, a.usage.title, [
    head,
    band(a.usage.byMonth(datasetName(dataset))),
    columnChart(a.usage.chart, columns, 4),
    byChannel(view, 'month', months, month, ofDataset, monthName),
    band(a.usage.byDataset(monthName(month))),
    byChannel(view, 'dataset', datasets, dataset, ofMonth, datasetName),
    <p class="note">{a.usage.note}</p>,
  ]);
}

function byChannel(
  view: AdminView,
  by: 'month' | 'dataset',
  keys: string[],
  chosen: string,
  counts: UsageCount[],
  nameOf: (key: string) => string,
): Child {
  const { a } = view;
  const channels = USAGE_CHANNELS.filter((name) => counts.some(({ channel }) => channel === name));
  const rows = keys.map((key) => {
    const own = counts.filter((one) => one[by] === key);
    const sums = [...channels.map((name) => sumOf(own.filter(({ channel }) => channel === name))), sumOf(own)];
    return (
      <tr>
        <th scope="row" class="what">
          <a href={hrefWith(view, { [by]: key })} aria-current={key === chosen ? 'true' : undefined} dir="auto">
            {nameOf(key)}
          </a>
        </th>
        {sums.map((sum) => countCell(view, sum))}
      </tr>
    );
  });
  const headings = [...channels.map((name) => a.usage.channels[name]), a.usage.total].map(numberHeading);
  return table(a.usage[by], [a.usage[by], ...headings], rows);
}

function monthsUpTo(last: string): string[] {
  return Array.from({ length: CHARTED_MONTHS }, (_, index) => {
    const date = new Date(last);
    date.setUTCMonth(date.getUTCMonth() + index + 1 - CHARTED_MONTHS);
    return date.toISOString().slice(0, 7);
  });
}
