import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  chosen,
  chosenSource,
  defaultMapping,
  readingOf,
  type SourceOptions,
  withOptions,
} from '../commands/mapping-options.ts';
import countingStep, { type Counted } from '../commands/stats/counting-step.ts';
import { Tally, type Total } from '../commands/stats/tally.ts';
import { BatchProcessor } from '../pipeline/batch-processor.ts';
import { processAndCount } from '../pipeline/parallel.ts';
import type { Report } from '../pipeline/report.ts';
import type { Site, Source } from '../site/site.ts';
import { type NamedFile, readFiles, STANDARD_INPUT } from '../sources/files.ts';
import { csvOf } from '../support/csv-writer.ts';
import { didYouMean, UserError } from '../support/errors.ts';
import { plural } from '../support/plural.ts';
import { inTemporaryFolder } from '../support/spool.ts';
import { formatNamed, withCleanUp, writeResults } from './output.ts';
import { type Cell, tableLines } from './table.ts';
import { newReport, say, sayWarnings, withoutControls, withProgress } from './terminal.ts';

interface Options extends SourceOptions {
  values?: string;
  top?: number;
  to?: string;
  output?: string;
}

type Files = (string | NamedFile)[];

/** What the count found. If no record has a value at the path of --values, some `otherFields` are suggested. */
interface Found {
  filled: number;
  otherFields: Set<string>;
}

interface Stats {
  kind: 'field' | 'value';
  records: number;
  totals(): Iterable<Total>;
}

const MAX_OTHER_FIELDS = 5000;

const COLUMNS = {
  field: ['field', 'records', 'share', 'occurrences', 'most', 'distinct'],
  value: ['value', 'occurrences', 'records', 'share'],
} as const;

const STATS_FORMATS = { table, csv, json } satisfies Record<string, (stats: Stats) => Iterable<string>>;

export async function statsCommand(files: string[], options: Options): Promise<void> {
  const { values: path, top, output } = options;
  const to = chosen('--to', options.to ?? formatNamed(output, { csv: 'csv', json: 'json' }) ?? 'table', STATS_FORMATS);
  const report = newReport();
  const tally = new Tally();
  try {
    const found = await count(files, options, tally, report);
    const records = report.counts.mapped;
    sayWarnings(report);
    if (path !== undefined && found.filled === 0 && records > 0) {
      const advice = `${adviceOn(path, [...found.otherFields].sort())} Leave out --values to list the fields.`;
      throw new UserError(withoutControls(`Nothing is at "${path}" in ${recordsOf(report)}.${advice}`));
    }
    const kind = path === undefined ? 'field' : 'value';
    const names = tally.finish(kind === 'value' ? 'occurrences' : top ? 'records' : 'name');
    await writeResults(STATS_FORMATS[to]({ kind, records, totals: () => tally.totals(top) }), to, output);
    const all =
      kind === 'field'
        ? plural(names, 'field')
        : `${plural(names, 'distinct value')} in ${found.filled.toLocaleString('en')} of them`;
    say(`Counted ${recordsOf(report)}: ${all}${top && top < names ? `; --top shows ${top}` : ''}.`);
    if (report.counts.skipped > 0) process.exitCode = 2;
  } finally {
    tally.close();
  }
}

async function count(files: string[], options: Options, tally: Tally, report: Report): Promise<Found> {
  const { site, source } = await chosenSource(options);
  const { mapping: base = defaultMapping(), reading: own } = source ?? {};
  const mapping = withOptions({ ...base, scripts: [], ...(!options.fix && { plugins: [], stores: {} }) }, options);
  const reading = readingOf(options, own);
  const counting = { path: options.values, isFixed: options.fix !== undefined };
  const processor = await BatchProcessor.open(countingStep, mapping, counting);

  const read = async (input: Files): Promise<Found> => {
    const found: Found = { filled: 0, otherFields: new Set() };
    const paths = input.map((file) => (typeof file === 'string' ? file : file.path));
    await withProgress(paths, report, async (onRead) => {
      for await (const [, { output }] of processAndCount(processor, readFiles(input, reading, onRead), report)) {
        const { entries, filled, otherFields }: Counted = JSON.parse(new TextDecoder().decode(output));
        tally.add(entries);
        found.filled += filled;
        for (const name of otherFields) if (found.otherFields.size < MAX_OTHER_FIELDS) found.otherFields.add(name);
      }
    });
    return found;
  };

  if (files.length > 0) return read(files);
  if (site && source) {
    const folder = inTemporaryFolder(() => mkdtempSync(join(tmpdir(), 'pressmark-')));
    const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    return withCleanUp(async () => read(await filesOf(site, source, folder, report)), remove);
  }
  if (process.stdin.isTTY)
    throw new UserError("Name a file to count, pipe one in, or name a site's source with --site.");
  return read([STANDARD_INPUT]);
}

/** Gathers all that a first publish would read. The load state is empty and is not saved, so nothing is passed over. */
async function filesOf(site: Site, source: Source, folder: string, { warn }: Report): Promise<Files> {
  const { gather } = await import('../publish/gather.ts');
  const { files } = await gather({ source, full: false }, { site, loadState: new Map(), folder, warn });
  if (files.length > 0) return files;
  throw new UserError(
    `${site.place('sources', source.name)}: the settings of "${source.name}" lead to no records. Name the files to count.`,
  );
}

function recordsOf({ counts: { mapped, rejected, skipped }, notices }: Report): string {
  const others = [
    rejected > 0 && `${rejected.toLocaleString('en')} rejected`,
    skipped > 0 && `${skipped.toLocaleString('en')} skipped`,
    notices > 0 && plural(notices, 'deletion notice'),
  ].filter(Boolean);
  return plural(mapped, 'record') + (others.length > 0 ? ` (besides ${others.join(', ')})` : '');
}

function adviceOn(path: string, names: string[]): string {
  if (names.includes(path)) return ' The field is there, but always empty.';
  const keysOf = (name: string): string[] => name.split(/\\?\./).filter((key) => key !== '*');
  // All MARC tags are spelt alike, so a tag's other subfields are suggested. Other paths get similar keys at any depth.
  const isNear = /^\d{3}/.test(path)
    ? (name: string): boolean => name.startsWith(`${path.slice(0, 3)}$`)
    : (name: string): boolean => !/^\d{3}/.test(name) && didYouMean(keysOf(path).at(-1) ?? '', keysOf(name)) !== '';
  const near = names.filter(isNear).slice(0, 12);
  return near.length > 0 ? ` The nearest: ${near.join(', ')}.` : '';
}

function* rowsOf({ kind, records, totals }: Stats): Generator<Record<string, string | number>> {
  for (const total of totals()) {
    const all = { ...total, field: total.name, value: total.name, share: total.records / records };
    yield Object.fromEntries(COLUMNS[kind].map((column) => [column, all[column]]));
  }
}

function table(stats: Stats): Iterable<string> {
  // Values come last, since they may be long, or run from right to left.
  const header = stats.kind === 'value' ? [...COLUMNS.value.slice(1), 'value'] : [...COLUMNS.field];
  return tableLines(header, function* (): Generator<Cell[]> {
    for (const row of rowsOf(stats)) {
      yield header.map((column) => (column === 'share' ? { figure: percentage(Number(row.share)) } : row[column]));
    }
  });
}

/** Formats a share. It is never rounded to 0% or 100%, because the user is looking for the few records that differ. */
function percentage(share: number): string {
  if (share > 0 && share < 0.001) return '<0.1%';
  return share > 0.999 && share < 1 ? '>99.9%' : `${(100 * share).toFixed(1)}%`;
}

function* csv(stats: Stats): Generator<string> {
  yield csvOf([[...COLUMNS[stats.kind]]]);
  // Rows are written 500 at a time, because setting up the CSV writer costs more than a row does.
  const rows: (string | number)[][] = [];
  for (const row of rowsOf(stats)) if (rows.push(Object.values(row)) === 500) yield csvOf(rows.splice(0));
  yield csvOf(rows);
}

function* json(stats: Stats): Generator<string> {
  let before = '[';
  for (const row of rowsOf(stats)) {
    yield `${before}\n  ${JSON.stringify(row)}`;
    before = ',';
  }
  yield before === '[' ? '[]\n' : '\n]\n';
}
