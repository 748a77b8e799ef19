import { withoutControls } from './terminal.ts';

/** A `figure` is a number that is already formatted. Columns without text are aligned to the right. */
export type Cell = number | { figure: string } | string | undefined;

/** A longer cell is shown whole, but does not widen its column. */
const MAX_WIDTH = 70;
const UNSEEN = /[\p{Mn}\p{Me}\p{Cf}]/gu;
const WIDE =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\u{20000}-\u{3ffff}\p{Emoji_Presentation}]/gu;

/** Lays out a table for a person to read. It goes through the rows twice, so that they need not fit in memory. */
export function* tableLines(header: string[], rows: () => Iterable<Cell[]>): Generator<string> {
  const widths = header.map(widthOf);
  const hasText = header.map(() => false);
  for (const row of rows()) {
    row.forEach((cell, column) => {
      const width = widthOf(shown(cell));
      if (width <= MAX_WIDTH) widths[column] = Math.max(widths[column] ?? 0, width);
      hasText[column] ||= typeof cell === 'string';
    });
  }
  const line = (cells: Cell[]): string => {
    const padded = cells.map(shown).map((text, column) => {
      const room = ' '.repeat(Math.max(0, (widths[column] ?? 0) - widthOf(text)));
      return hasText[column] ? text + room : room + text;
    });
    return `${padded.join('  ').trimEnd()}\n`;
  };
  yield line(header);
  for (const row of rows()) yield line(row);
}

function shown(cell: Cell): string {
  if (typeof cell === 'number') return String(cell).replace(/\B(?=(\d{3})+$)/g, ',');
  if (typeof cell !== 'string') return cell?.figure ?? '';
  // In quotes, "London " can be told from "London", and a line break does not break the table.
  return /^$|^\s|\s$|\p{Cc}/u.test(cell) ? withoutControls(JSON.stringify(cell)) : cell;
}

function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : [...text.replace(UNSEEN, '').replace(WIDE, '  ')].length;
}
