// JSON whose records stand inside a wrapper, as in {"count": 2, "results": [{...}, {...}]}.
import { UserError } from '../../support/errors.ts';
import { cutShort, Gatherer, type RawRecord, type Splitter } from '../reader.ts';

const MAX_DEPTH = 100;
const MAX_KEY_BYTES = 1024;
const [NEWLINE, QUOTE, COMMA, COLON, BACKSLASH] = [0x0a, 0x22, 0x2c, 0x3a, 0x5c];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s"[\]{}]+/g;

/** Cuts out the objects at a path such as `response.docs`. Lists on the way, such as pages, are looked into. */
export class WrappedSplitter implements Splitter {
  readonly #path: string;
  readonly #checks: Map<string, (raw: RawRecord) => void>;
  readonly #record = new Gatherer();
  /** What is open around the record: null for a list, and for an object its latest key. */
  readonly #open: (string | null)[] = [];
  readonly #lists = new Set<string>();
  #text: number[] = [];
  #inString = false;
  #escaped = false;
  #inRecords = false;
  #isFound = false;
  #depth = 0;
  #line = 1;
  #start = { line: 1, path: '' };

  /** `checks` are given the objects at other paths of the wrapper. */
  constructor(path: string, checks: Record<string, (raw: RawRecord) => void> = {}) {
    this.#path = path.replace(/^\$?[./]|[./]\*$|\[\*?\]$/g, '').replaceAll('/', '.');
    this.#checks = new Map(Object.entries(checks));
  }

  push(chunk: Buffer): RawRecord[] {
    const rawRecords: RawRecord[] = [];
    let from = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at] as number;
      if (byte === NEWLINE) {
        this.#line++;
        // No string spans lines, so a lost quotation mark spoils only its own record.
        this.#inString = this.#escaped = false;
      } else if (this.#inString) {
        this.#inString = this.#escaped || byte !== QUOTE;
        this.#escaped = !this.#escaped && byte === BACKSLASH;
        if (this.#depth === 0 && this.#text.length < MAX_KEY_BYTES) this.#text.push(byte);
      } else if (this.#depth === 0) {
        this.#inWrapper(byte);
        from = at;
      } else if (byte === QUOTE) {
        this.#inString = true;
      } else if (byte === OPEN_OBJECT) {
        this.#depth++;
      } else if (byte === CLOSE_OBJECT && --this.#depth === 0) {
        this.#record.add(chunk, from, at + 1);
        const raw = Object.assign(this.#record.take(), { line: this.#start.line });
        if (this.#start.path === this.#path) rawRecords.push(raw);
        else this.#checks.get(this.#start.path)?.(raw);
      }
    }
    if (this.#depth > 0) this.#record.add(chunk, from, chunk.length);
    return rawRecords;
  }

  end(): RawRecord[] {
    if (this.#depth > 0) throw cutShort(`the record that starts at line ${this.#start.line} is never closed`);
    if (this.#open.length > 0) throw cutShort('the object around its records is never closed');
    if (this.#isFound) return [];
    const others = this.#lists.size > 0 ? ` It has lists at ${[...this.#lists].join(', ')}.` : '';
    throw new UserError(`it has no list of records at "${this.#path}".${others}`);
  }

  #inWrapper(byte: number): void {
    if (byte <= 0x20 || byte === COMMA) return;
    if (byte === OPEN_OBJECT || byte === OPEN_LIST) {
      this.#enter(byte === OPEN_LIST);
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) {
      const closed = this.#open.pop();
      if (closed === undefined || (closed === null) !== (byte === CLOSE_LIST)) this.#fail('the brackets do not match');
      this.#inRecords &&= this.#open.at(-1) === null;
    } else if (this.#inRecords) {
      const found = JSON.stringify(String.fromCharCode(byte));
      this.#fail(`there is ${found} where a record should begin with "{". Each record must be a JSON object`);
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
    this.#inRecords = isWanted;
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

/** The first object of a file, without white space and with all that is nested left out: `{"type":"A","parts":[]}`. */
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
