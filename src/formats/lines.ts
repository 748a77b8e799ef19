import { UserError, type Warn } from '../support/errors.ts';
import type { MarcField } from '../support/record.ts';
import { type RawRecord, RecordBuffer, type Splitter, textOf } from './reader.ts';

const NEWLINE = 0x0a;
// DOS ends a text file with this byte.
const END_OF_FILE = 0x1a;

/** Whether the line that starts at this position begins a record. It is asked of each line that is not blank. */
export type StartsRecord = (bytes: Buffer, start: number, afterBlank: boolean) => boolean;

/** Cuts a format whose records are whole lines. */
export class LineSplitter implements Splitter {
  readonly #startsRecord: StartsRecord;
  readonly #record = new RecordBuffer();
  readonly #unfinishedLine = new RecordBuffer();
  #rawRecords: RawRecord[] = [];
  #line = 0;
  #recordLine = 0;
  #afterBlank = false;

  constructor(startsRecord: StartsRecord) {
    this.#startsRecord = startsRecord;
  }

  push(chunk: Buffer): RawRecord[] {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE) + 1; end > 0; end = chunk.indexOf(NEWLINE, end) + 1) {
      if (this.#unfinishedLine.size === 0) {
        this.#take(chunk, start, end);
      } else {
        this.#unfinishedLine.add(chunk, start, end);
        this.#takeUnfinished();
      }
      start = end;
    }
    this.#unfinishedLine.add(chunk, start, chunk.length);
    return this.#rawRecords.splice(0);
  }

  end(): RawRecord[] {
    this.#takeUnfinished();
    this.#finish();
    return this.#rawRecords;
  }

  #takeUnfinished(): void {
    const { bytes } = this.#unfinishedLine.take();
    this.#take(bytes, 0, bytes.length - (bytes.at(-1) === END_OF_FILE ? 1 : 0));
  }

  #take(bytes: Buffer, from: number, end: number): void {
    this.#line++;
    // Files joined with `cat` have a byte order mark in the middle.
    const start = bytes[from] === 0xef && bytes[from + 1] === 0xbb && bytes[from + 2] === 0xbf ? from + 3 : from;
    let at = start;
    while (at < end && (bytes[at] as number) <= 0x20) at++;
    const blank = at >= end;
    if (!blank && (this.#startsRecord(bytes, start, this.#afterBlank) || this.#record.size === 0)) {
      this.#finish();
      this.#recordLine = this.#line;
    }
    if (!blank || this.#record.size > 0) this.#record.add(bytes, start, end);
    this.#afterBlank = blank;
  }

  #finish(): void {
    if (this.#record.size > 0) this.#rawRecords.push(Object.assign(this.#record.take(), { line: this.#recordLine }));
  }
}

/** Reads a record that has one field on each line. `example` shows in a message what such a line looks like. */
export function readLines(
  raw: RawRecord,
  example: string,
  warn: Warn,
  read: (line: string) => MarcField | undefined,
): MarcField[] {
  const fields: MarcField[] = [];
  let number = raw.line ?? 1;
  for (let line of textOf(raw).split('\n')) {
    let end = line.length;
    while (line.charCodeAt(end - 1) === 0x0d) end--;
    line = line.slice(0, end);
    if (line.includes('\r')) throw new UserError(`line ${number} holds a carriage return; end lines with LF or CRLF`);
    const field = read(line);
    if (field) fields.push(field);
    else if (/[^\0- ]/.test(line)) {
      throw new UserError(`line ${number} is not a field like "${example}": ${JSON.stringify(line.slice(0, 40))}`);
    }
    number++;
  }
  // These formats have no end marker, so a missing final line break is the only sign of a truncated file.
  if (raw.bytes.at(-1) !== NEWLINE)
    warn('The last line has no end, so the file may be cut short', `line ${number - 1}`);
  return fields;
}
