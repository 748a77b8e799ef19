import { type Options, stringify } from 'csv-stringify/sync';

/** Without this mark, Excel takes UTF-8 for a legacy encoding. */
export const BYTE_ORDER_MARK = '\uFEFF';

const NEGATIVE_NUMBER = /^-\d+(\.\d+)?$/;

/** Lines for a spreadsheet. Text that it would run as a formula gets an apostrophe before it; a number does not. */
export function csvOf(
  rows: (string | number | boolean | null | undefined)[][],
  layout: Pick<Options, 'delimiter' | 'quoted_empty'> = {},
): string {
  return stringify(rows, {
    ...layout,
    record_delimiter: 'windows',
    // A reader may take any of these for the end of a cell or a row, and what follows for a formula.
    quoted_match: /[\r\n;\t]/,
    escape_formulas: true,
    cast: {
      // Options for one cell make it ten times as slow, so only those that need them get them.
      string: (value) => (NEGATIVE_NUMBER.test(value) ? { value, escape_formulas: false } : value),
      boolean: String,
    },
  });
}
