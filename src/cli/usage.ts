import { stringify } from 'csv-stringify/sync';
import { refuseLostCatalogue } from '../catalogue/open.ts';
import { chosen } from '../commands/mapping-options.ts';
import { readUsage, USAGE_CHANNELS, type UsageCount } from '../server/usage.ts';
import { loadSite } from '../site/site.ts';
import { writeText } from './output.ts';
import { type Cell, tableLines } from './table.ts';
import { say } from './terminal.ts';

const WRITERS = {
  table,
  csv: (counts: UsageCount[]) => stringify(counts, { header: true, columns: ['month', 'dataset', 'channel', 'count'] }),
  json: (counts: UsageCount[]) => `${JSON.stringify(counts, null, 2)}\n`,
};

export async function usageCommand(options: { site: string; to: string }): Promise<void> {
  const write = WRITERS[chosen('--to', options.to, WRITERS)];
  const { data } = loadSite(options.site);
  refuseLostCatalogue(data);
  const counts = readUsage(data);
  if (counts.length === 0) say('Nothing has been counted yet. "pressmark serve" counts the requests that it answers.');
  await writeText(write(counts));
}

/** Makes a table with a line for each month and dataset, and a column for each channel that has been used. */
function table(counts: UsageCount[]): string {
  if (counts.length === 0) return '';
  const channels = USAGE_CHANNELS.filter((name) => counts.some(({ channel }) => channel === name));
  const header = ['month', 'dataset', ...channels];
  const rows = new Map<string, Cell[]>();
  for (const { month, dataset, channel, count } of counts) {
    const row = rows.get(`${month} ${dataset}`) ?? [month, dataset, ...channels.map(() => 0)];
    rows.set(`${month} ${dataset}`, row);
    row[header.indexOf(channel)] = count;
  }
  return [...tableLines(header, () => rows.values())].join('');
}
