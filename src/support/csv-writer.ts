/** Without this mark, Excel takes UTF-8 for a legacy encoding. */
export const BYTE_ORDER_MARK = '\uFEFF';

type Cell = string | number | boolean | null | undefined;

/** A spreadsheet runs a cell that begins with one of these signs, or with its full-width form. */
const FORMULA = /^(?!-\d+(?:\.\d+)?$)[-=+@\t\r\uff0d\uff1d\uff0b\uff20]/;
/** A reader may take a semicolon or a tab for the end of a cell, and what follows for a formula. */
const NEEDS_QUOTES = { ',': /["\r\n;\t,]/, '\t': /["\r\n;\t]/ };

/**
 * Lines for a spreadsheet. Text that it would run as a formula gets an apostrophe before it; a number does not. A table
 * of MARC has hundreds of empty cells in a row, which csv-stringify is too slow for. A test checks that the two agree.
 */
export function csvOf(rows: Cell[][], layout: { separator?: ',' | '\t'; quotesEmpty?: boolean } = {}): string {
  const { separator = ',', quotesEmpty } = layout;
  const needsQuotes = NEEDS_QUOTES[separator];
  const written = (cell: Cell): string => {
    if (cell == null || cell === '') return quotesEmpty ? '""' : '';
    if (typeof cell !== 'string') return String(cell);
    const text = FORMULA.test(cell) ? `'${cell}` : cell;
    return needsQuotes.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return rows.map((row) => `${row.map(written).join(separator)}\r\n`).join('');
}
