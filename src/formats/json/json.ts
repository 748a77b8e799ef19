import { messageOf, UserError } from '../../support/errors.ts';
import { type DataRecord, isObject } from '../../support/record.ts';
import type { Serialiser } from '../../support/serialiser.ts';
import {
  asBuffer,
  cutShort,
  LineSplitter,
  type RawRecord,
  type Reader,
  type ReadOptions,
  RecordBuffer,
  type Splitter,
  textOf,
} from '../reader.ts';
import { plainWriter } from '../writable.ts';

const LONG_NUMBER = /[:,[]\s*-?\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export const jsonReader: Reader = {
  title: 'JSON',
  recognises: (head: Buffer) => /^(?:\{|\[\s*[{\]])/.test(head.toString().trimStart()),
  splitter: (head: Buffer, { element }: ReadOptions = {}) =>
    !element && isJsonLines(head) ? new JsonLinesSplitter() : new JsonSplitter(element),
  parse: parseObject,
  identify: ({ bytes }: RawRecord) => /"_id"\s*:\s*"([^"\\\ufffd]+)"\s*[,}]/.exec(asBuffer(bytes).toString())?.[1],
};

export const jsonlReader: Reader = {
  ...jsonReader,
  title: 'JSON Lines',
  recognises: isJsonLines,
  splitter: (_: Buffer, { element }: ReadOptions = {}) =>
    element ? new JsonSplitter(element) : new JsonLinesSplitter(),
};

export const jsonWriter: Serialiser<DataRecord> = {
  head: '[',
  separator: ',',
  tail: '\n]\n',
  write: (record: DataRecord) => `\n${JSON.stringify(record)}`,
};

export const jsonlWriter = plainWriter((record) => `${JSON.stringify(record)}\n`);

export function parseObject(raw: RawRecord): DataRecord {
  const text = textOf(raw);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new UserError(`it is not valid JSON: ${messageOf(error).replace(/\s+/g, ' ')}`);
  }
  if (!isObject(value)) throw new UserError('it is not a JSON object');
  return LONG_NUMBER.test(text) ? JSON.parse(text.replace(STRING_OR_NUMBER, quoteIfInexact)) : value;
}

/** Turns a long integer into text. Alma's identifiers have more digits than a JavaScript number keeps. */
function quoteIfInexact(token: string): string {
  return /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
}

const MAX_DEPTH = 100;
const MAX_KEY_BYTES = 1024;
const [NEWLINE, QUOTE, COMMA, SLASH, COLON, BACKSLASH] = [0x0a, 0x22, 0x2c, 0x2f, 0x3a, 0x5c];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
/** What may stand between records: commas, white space, DOS's end-of-file mark, RFC 7464's separator, and a BOM. */
const FILLER = new Set([COMMA, 0x09, NEWLINE, 0x0d, 0x20, 0x1a, 0x1e, 0xef, 0xbb, 0xbf]);
const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s"[\]{}]+/g;

/**
 * Cuts objects out of JSON by counting brackets. They are in one list, or follow one another, or stand at a path such
 * as `response.docs` in a wrapper. Lists on the way to that path, such as pages, are searched too.
 */
export class JsonSplitter implements Splitter {
  readonly #path: string;
  readonly #isWrapped: boolean;
  readonly #checks: Map<string, (raw: RawRecord) => void>;
  readonly #record = new RecordBuffer();
  /** The open brackets of the wrapper: null for a list, and for an object its latest key. */
  readonly #open: (string | null)[] = [];
  /** The paths of the first lists in the wrapper, which an error suggests in place of a wrong path. */
  readonly #lists = new Set<string>();
  /** The bytes of the wrapper's latest string, which is a key if a colon follows. */
  #text: number[] = [];
  #inString = false;
  #escaped = false;
  #expectsRecord: boolean;
  #isFound = false;
  /** The number of open braces in the current record; 0 between records. */
  #depth = 0;
  #line = 1;
  #start = { line: 1, path: '' };

  /** Each function in `checks` is called with the object at its path in the wrapper, and may throw. */
  constructor(path = '', checks: Record<string, (raw: RawRecord) => void> = {}) {
    this.#path = path.replace(/^\$?[./]|[./]\*$|\[\*?\]$/g, '').replaceAll('/', '.');
    this.#checks = new Map(Object.entries(checks));
    this.#isWrapped = path !== '';
    this.#expectsRecord = !this.#isWrapped;
  }

  push(chunk: Buffer): RawRecord[] {
    const rawRecords: RawRecord[] = [];
    for (let at = 0; at < chunk.length; ) {
      const from = at;
      if (this.#depth === 0) this.#betweenRecords(chunk[at++] as number);
      if (this.#depth === 0) continue;
      at = this.#scanRecord(chunk, at);
      this.#record.add(chunk, from, at);
      if (this.#depth > 0) break;
      const raw = Object.assign(this.#record.take(), { line: this.#start.line });
      if (this.#start.path === this.#path) rawRecords.push(raw);
      else this.#checks.get(this.#start.path)?.(raw);
    }
    return rawRecords;
  }

  end(): RawRecord[] {
    if (this.#depth > 0) throw cutShort(`the record that starts at line ${this.#start.line} is never closed`);
    const around = this.#isWrapped ? 'the object around its' : 'its list of';
    if (this.#open.length > 0) throw cutShort(`${around} records is never closed`);
    if (this.#isFound || !this.#isWrapped) return [];
    const others = this.#lists.size > 0 ? ` It has lists at ${[...this.#lists].join(', ')}.` : '';
    throw new UserError(`it has no list of records at "${this.#path}".${others}`);
  }

  #betweenRecords(byte: number): void {
    if (byte === NEWLINE) {
      this.#line++;
      this.#inString = this.#escaped = false;
    } else if (this.#inString) {
      this.#inString = this.#escaped || byte !== QUOTE;
      this.#escaped = !this.#escaped && byte === BACKSLASH;
      if (this.#text.length < MAX_KEY_BYTES) this.#text.push(byte);
    } else if (byte === OPEN_OBJECT || (byte === OPEN_LIST && (this.#isWrapped || this.#open.length === 0))) {
      this.#enter(byte === OPEN_LIST);
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) {
      const closed = this.#open.pop();
      if (closed === undefined || (closed === null) !== (byte === CLOSE_LIST)) this.#fail('the brackets do not match');
      if (this.#isWrapped && this.#open.at(-1) !== null) this.#expectsRecord = false;
    } else if (this.#expectsRecord && !FILLER.has(byte)) {
      const rule = byte === SLASH ? 'JSON has no comments' : 'Each record must be a JSON object';
      this.#fail(`there is ${JSON.stringify(String.fromCharCode(byte))} where a record should begin with "{". ${rule}`);
    } else if (byte === QUOTE) {
      this.#inString = true;
      this.#text = [byte];
    } else if (byte === COLON && typeof this.#open.at(-1) === 'string') {
      this.#open[this.#open.length - 1] = keyOf(Buffer.from(this.#text).toString());
    }
  }

  #enter(isList: boolean): void {
    const path = this.#open.filter((key) => key !== null).join('.');
    const isWanted = path === this.#path;
    this.#isFound ||= isWanted;
    if (!isList && (isWanted || this.#checks.has(path))) {
      this.#depth = 1;
      this.#start = { line: this.#line, path };
      return;
    }
    if (this.#open.push(isList ? null : '') > MAX_DEPTH)
      this.#fail(`it is nested deeper than the limit of ${MAX_DEPTH}`);
    if (isList && path && this.#lists.size < 6) this.#lists.add(JSON.stringify(path));
    this.#expectsRecord = isWanted;
  }

  /** Gives the position after the record's closing brace, or the end of the chunk if the record goes on. */
  #scanRecord(chunk: Buffer, from: number): number {
    let depth = this.#depth;
    let inString = this.#inString;
    let at = this.#escaped ? from + 1 : from;
    while (at < chunk.length) {
      const byte = chunk[at++];
      if (byte === QUOTE) {
        inString = !inString;
      } else if (byte === NEWLINE) {
        this.#line++;
        // A JSON string cannot span lines. Ending it here keeps a lost quotation mark from breaking later records.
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

  #fail(reason: string): never {
    throw new UserError(`at line ${this.#line}, ${reason}.`);
  }
}

function keyOf(quoted: string): string {
  try {
    return String(JSON.parse(quoted)).replaceAll('/', '.');
  } catch {
    return quoted;
  }
}

/** Cuts at each line. Unlike counting brackets, this finds the next record however broken the last one is. */
class JsonLinesSplitter extends LineSplitter {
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

/** Gives a file's first object without white space or nested content, as in `{"type":"A","parts":[]}`. */
export function outlineOf(head: Buffer): string {
  const text = head.toString().trimStart();
  if (!/^(\[\s*)?\{/.test(text)) return '';
  let outline = '';
  let depth = 0;
  for (const [token] of text.slice(text.indexOf('{')).matchAll(TOKENS)) {
    if (token === '}' || token === ']') depth--;
    if (depth <= 1) outline += token;
    if (token === '{' || token === '[') depth++;
    if (depth === 0) break;
  }
  return outline;
}
