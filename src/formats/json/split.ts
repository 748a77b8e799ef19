import { UserError } from '../../support/errors.ts';
import { LineSplitter } from '../lines.ts';
import { asBuffer, cutShort, Gatherer, type RawRecord, type Splitter } from '../reader.ts';

const NEWLINE = 0x0a;
const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
/** White space, DOS's end-of-file mark, the separator of JSON text sequences, and a byte order mark. */
const FILLER = new Set([0x09, NEWLINE, 0x0d, 0x20, 0x1a, 0x1e, 0xef, 0xbb, 0xbf]);

/** Cuts objects out of an array, or out of a file in which they follow one another, by counting brackets. */
export class JsonSplitter implements Splitter {
  readonly #record = new Gatherer();
  #inList = false;
  #depth = 0;
  #inString = false;
  #escaped = false;
  #line = 1;
  #recordLine = 1;

  push(chunk: Buffer): RawRecord[] {
    const rawRecords: RawRecord[] = [];
    for (let at = 0; at < chunk.length; ) {
      if (this.#depth === 0 && chunk[at] !== OPEN_OBJECT) {
        this.#between(chunk, at++);
        continue;
      }
      if (this.#depth === 0) this.#recordLine = this.#line;
      const end = this.#scan(chunk, at);
      this.#record.add(chunk, at, end);
      if (this.#depth === 0) rawRecords.push(Object.assign(this.#record.take(), { line: this.#recordLine }));
      at = end;
    }
    return rawRecords;
  }

  end(): RawRecord[] {
    if (this.#depth > 0) throw cutShort(`the record that starts at line ${this.#recordLine} is never closed`);
    if (this.#inList) throw cutShort('its list of records is never closed');
    return [];
  }

  #between(chunk: Buffer, at: number): void {
    const byte = chunk[at] as number;
    if (byte === NEWLINE) this.#line++;
    else if (byte === (this.#inList ? CLOSE_LIST : OPEN_LIST)) this.#inList = !this.#inList;
    else if (byte !== COMMA && !FILLER.has(byte)) {
      const found = JSON.stringify(String.fromCharCode(byte));
      const rule = byte === 0x2f ? 'JSON has no comments' : 'Each record must be a JSON object';
      throw new UserError(`at line ${this.#line}, there is ${found} where a record should begin with "{". ${rule}.`);
    }
  }

  /** Moves to the end of the record or of the chunk. */
  #scan(chunk: Buffer, from: number): number {
    let depth = this.#depth;
    let inString = this.#inString;
    let at = this.#escaped ? from + 1 : from;
    while (at < chunk.length) {
      const byte = chunk[at++];
      if (byte === QUOTE) {
        inString = !inString;
      } else if (byte === NEWLINE) {
        this.#line++;
        // No string spans lines, so a lost quotation mark spoils only its own record.
        inString = false;
      } else if (inString) {
        if (byte === BACKSLASH) at++;
      } else if (byte === OPEN_OBJECT) {
        depth++;
      } else if (byte === CLOSE_OBJECT && --depth === 0) {
        break;
      }
    }
    this.#depth = depth;
    this.#inString = inString;
    this.#escaped = at > chunk.length;
    return Math.min(at, chunk.length);
  }
}

/** One record on each line. Unlike counting brackets, this finds the next record whatever is wrong with the last. */
export class JsonLinesSplitter extends LineSplitter {
  constructor() {
    super(() => true);
  }

  override end(): RawRecord[] {
    const rawRecords = super.end();
    const last = rawRecords.at(-1);
    if (last && !last.fault && last.bytes.at(-1) !== NEWLINE) {
      const brackets = new JsonSplitter();
      const whole = last.bytes[0] !== OPEN_OBJECT || brackets.push(asBuffer(last.bytes)).length > 0;
      if (!whole) throw cutShort(`the record that starts at line ${last.line} is never closed`);
    }
    return rawRecords;
  }
}

/** Whether the file begins with an object on one line, and another on the next. */
export function isJsonLines(head: Buffer): boolean {
  const [first = '', second = ''] = head.toString().trimStart().split(/\n\s*/, 2);
  return first.startsWith('{') && second.startsWith('{') && !/[[,:]$/.test(first.trimEnd());
}
