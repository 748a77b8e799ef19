import type { Total } from '../commands/stats/tally.ts';
import { csvOf } from '../support/csv-writer.ts';
import { type Cell, tableLines } from './table.ts';

export interface Stats {
  kind: 'field' | 'value';
  /** How many records were counted. */
  records: number;
  totals(): Iterable<Total>;
}

const COLUMNS = {
  field: ['field', 'records', 'share', 'occurrences', 'most', 'distinct'],
  value: ['value', 'occurrences', 'records', 'share'],
} as const;

export const STATS_FORMATS = { table, csv, json } satisfies Record<string, (stats: Stats) => Iterable<string>>;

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

/** A share is never rounded to 0% or 100%, because the few records that differ are what the user looks for. */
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
