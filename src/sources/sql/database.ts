// What SQLite and PostgreSQL have in common, as sources.

export const PAGE_ROWS = 500;

export interface Column {
  name: string;
  /** Its values are numbers kept as text, so that 1.50 must join with 1.5. */
  isDecimal?: boolean;
}

/** A value as JSON on one line, so that nothing is rounded on the way. NULL is undefined. */
export type Cell = string | undefined;

export interface Page {
  columns: Column[];
  rows: Cell[][];
}

/** One unchanging view of a database, through which nothing can be written. */
export interface Snapshot {
  /** Gives at least one page, so that the columns are known. Its errors say what is wrong, but not where. */
  read(query: string): AsyncIterable<Page> | Iterable<Page>;
  close(): Promise<void> | void;
}

/** Puts JSON on one line. That is safe, because valid JSON has no line break within a value. */
export function onOneLine(json: string): string {
  return json.replace(/[\r\n]/g, ' ');
}

/** Writes a number as a cell, allowing for NaN and Infinity, for which JSON has no number. */
export function numberCell(value: number): string {
  return Number.isFinite(value) ? String(value) : `"${value}"`;
}
