const BYTE_ORDER_MARK = '\uFEFF';
const NUMBER = /^-?\d+(\.\d+)?$/;
/** Some spreadsheets take the full-width signs for the start of a formula too. */
const FORMULA = /^[=+\-@\t\r＝＋－＠]/;

/**
 * Writes CSV as src/support/csv-writer.ts does: text that a spreadsheet would run as a formula gets an apostrophe.
 * @param {string[][]} rows
 */
export function csvOf(rows) {
  return BYTE_ORDER_MARK + rows.map((row) => `${row.map(cellOf).join(',')}\r\n`).join('');
}

/** @param {string} text */
function cellOf(text) {
  if (NUMBER.test(text)) return text;
  return `"${FORMULA.test(text) ? "'" : ''}${text.replaceAll('"', '""')}"`;
}
