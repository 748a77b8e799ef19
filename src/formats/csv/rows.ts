// csv-parse either stops at a quotation mark that is never closed or, when lenient, joins the rows after it into one
// cell. Here it spoils only its own line. A property test holds the two equal on well-formed tables.

export interface Row {
  /** Without the spaces around them. */
  cells: string[];
  line: number;
  fault?: string;
}

const LINE_END = /\r\n?|\n/g;
const UNCLOSED = 'a cell begins with a quotation mark that is not closed. Write one inside a cell as two ("")';

/** Cuts text into rows as it arrives. */
export class RowCutter {
  /** The beginning of a row that is not yet whole, and its line. */
  rest = '';
  line = 1;
  readonly #separator: string;
  readonly #plain: RegExp;
  #tried = 0;

  constructor(separator: string) {
    this.#separator = separator;
    this.#plain = new RegExp(`[^\\r\\n\\u${separator.charCodeAt(0).toString(16).padStart(4, '0')}]*`, 'y');
  }

  cut(more: string, isEnd: boolean): Row[] {
    this.rest += more;
    // A long row is not searched again for every chunk.
    if (!isEnd && this.rest.length < 2 * this.#tried) return [];
    const text = this.rest;
    const rows: Row[] = [];
    let at = 0;
    while (at < text.length) {
      const row: Row = { cells: [], line: this.line };
      const end = this.#read(text, at, row, isEnd);
      // A CR at the very end may be half of a CRLF.
      if (!isEnd && end >= text.length - (text.endsWith('\r') ? 1 : 0)) break;
      this.line += 1 + lineEndsIn(text.slice(at, end));
      at = end + (text.startsWith('\r\n', end) ? 2 : 1);
      rows.push(row);
    }
    this.rest = text.slice(at);
    this.#tried = this.rest.length;
    return rows;
  }

  /** Fills the row, and says where it ends. */
  #read(text: string, start: number, row: Row, isEnd: boolean): number {
    for (let at = start; ; at++) {
      const plain = this.#plainAt(text, at);
      let cell = plain.trim();
      if (cell.startsWith('"')) {
        const open = text.indexOf('"', at);
        const close = closingQuote(text, open);
        const after = close < 0 ? '' : this.#plainAt(text, close + 1);
        at = close < 0 ? text.length : close + 1 + after.length;
        if (!isEnd && at >= text.length) return at;
        if (close >= 0 && after.trim() === '') {
          cell = text.slice(open + 1, close);
          cell = cell.replaceAll('""', '"').replace(LINE_END, '\n').trim();
        } else if (close < 0 || text.slice(open, at).trim() !== cell) {
          // Otherwise the marks are part of the text, as in: "Heroes" and other songs.
          row.fault = UNCLOSED;
          LINE_END.lastIndex = open;
          return LINE_END.exec(text)?.index ?? text.length;
        }
      } else {
        at += plain.length;
      }
      row.cells.push(cell);
      if (text[at] !== this.#separator) return at;
    }
  }

  #plainAt(text: string, at: number): string {
    this.#plain.lastIndex = at;
    this.#plain.test(text);
    return text.slice(at, this.#plain.lastIndex);
  }
}

function closingQuote(text: string, open: number): number {
  let at = text.indexOf('"', open + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}

export function lineEndsIn(text: string): number {
  return text.match(LINE_END)?.length ?? 0;
}

export function filledIn({ cells }: Row): string[] {
  return cells.filter(Boolean);
}

export function isEmpty({ cells, fault }: Row): boolean {
  return !fault && !cells.some(Boolean);
}
