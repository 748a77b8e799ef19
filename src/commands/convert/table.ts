import { setImmediate } from 'node:timers/promises';
import { getOrAdd } from '../../support/cache.ts';
import { BYTE_ORDER_MARK, csvOf } from '../../support/csv-writer.ts';
import { UserError, type Warn } from '../../support/errors.ts';
import { linesOf } from '../../support/serialiser.ts';
import { Spool } from '../../support/spool.ts';
import { type Cell, UNFILLED } from './flat.ts';

// These two are Excel's limits.
const MAX_COLUMNS = 16_384;
const LONG_CELL = 32_767;
/** Rows are written in small groups, because even short records make very wide rows when there are many columns. */
const ROWS_AT_ONCE = 200;

interface TableOptions {
  separator: ',' | '\t';
  /** The columns. By default the table has every field that any record has. */
  fields?: string[];
  hasByteOrderMark: boolean;
}

/** Makes CSV or TSV of what `rowWriter` wrote. */
export async function* tableOf(
  rows: AsyncIterable<Uint8Array>,
  { separator, fields, hasByteOrderMark }: TableOptions,
  warn: Warn,
): AsyncGenerator<Uint8Array> {
  const spool = fields ? undefined : new Spool();
  try {
    const columns = fields ?? (await columnsOf(rows, spool as Spool));
    if (columns.length === 0) return;
    // With one column, an empty cell is quoted, because readers skip an empty line.
    const options = { separator, quotesEmpty: columns.length === 1 };
    const unfilled = new Set(fields);
    // The heading is written with the first row, so that a failure at the start writes nothing.
    let head = (hasByteOrderMark ? BYTE_ORDER_MARK : '') + csvOf([columns], options);
    // A column may be asked for twice.
    const places = new Map<string, number[]>();
    for (const [place, column] of columns.entries()) getOrAdd(places, column, () => []).push(place);
    const rowOf = (line: string): string[] => {
      const row: string[] = Array(columns.length).fill('');
      for (const [column, text] of JSON.parse(line) as Cell[]) {
        for (const place of places.get(column) ?? []) row[place] = text;
        if (text) unfilled.delete(column);
        if (text.length > LONG_CELL) warn('A cell is longer than Excel can hold, and was written whole', column);
      }
      return row;
    };
    for await (const chunk of spool?.chunks() ?? rows) {
      const lines = linesOf(chunk);
      for (let at = 0; at < lines.length; at += ROWS_AT_ONCE) {
        yield Buffer.from(head + csvOf(lines.slice(at, at + ROWS_AT_ONCE).map(rowOf), options));
        head = '';
      }
      // The event loop needs a turn to notice Ctrl-C.
      await setImmediate();
    }
    if (head) yield Buffer.from(head);
    else for (const column of unfilled) warn(UNFILLED, column);
  } finally {
    spool?.close();
  }
}

async function columnsOf(rows: AsyncIterable<Uint8Array>, spool: Spool): Promise<string[]> {
  const ranks = new Map<string, string>();
  for await (const chunk of rows) {
    spool.add(chunk);
    for (const line of linesOf(chunk)) {
      for (const [column, , rank = ''] of JSON.parse(line) as Cell[]) if (!ranks.has(column)) ranks.set(column, rank);
    }
    if (ranks.size > MAX_COLUMNS) {
      const limit = MAX_COLUMNS.toLocaleString('en');
      throw new UserError(
        `The records have over ${limit} fields, more than a spreadsheet holds. Choose with --fields.`,
      );
    }
  }
  return [...ranks].sort(([, a], [, b]) => Number(a > b) - Number(a < b)).map(([column]) => column);
}
