import { UserError, type Warn } from '../support/errors.ts';
import type { DataRecord } from '../support/record.ts';
import { refuseIso2022Jp } from './iso-2022-jp.ts';

/** How much of a file is looked at to tell its format. */
export const HEAD_BYTES = 64 * 1024;
export const MAX_RECORD_BYTES = 32 * 1024 * 1024;
export const TOO_LARGE = `it is larger than the limit of ${MAX_RECORD_BYTES / 1024 / 1024} MB for one record`;

/** One record as it was cut from a file, not yet parsed. */
export interface RawRecord {
  bytes: Uint8Array;
  /** Where the record starts in its file: a `line` in text formats, and a byte `offset` in others. */
  line?: number;
  offset?: number;
  /** Why the record is broken, when cutting already showed it. `bytes` may then be only its beginning. */
  fault?: string;
  /** The encoding that the file declares, when that is not UTF-8. */
  encoding?: string;
  /** The identifier in the OAI-PMH header around it. */
  oaiIdentifier?: string;
  /** Whether the envelope marks the record as deleted or suppressed. Without bytes, this is a deletion notice. */
  deleted?: boolean;
}

/** What the beginning of a file shows of its table. */
export interface Table {
  columns: string[];
  /** The columns in which a final `.0` is meant, as is shown by a value such as `1.1` or `'1.0`. */
  decimalColumns: string[];
}

/** Cuts one file into records. It throws a UserError when the file as a whole is at fault, as when it is cut short. */
export interface Splitter {
  readonly table?: Table;
  /** The records that this chunk completes. The chunk is not written to afterwards, so raw records may point into it. */
  push(chunk: Buffer): RawRecord[];
  end(): RawRecord[];
}

/** Settings for what cannot be told from a file itself. Each format uses those that apply to it. */
export interface ReadOptions {
  /** The character between the cells of CSV. */
  separator?: string;
  /** The encoding of CSV, or of XML that declares none or the wrong one. */
  encoding?: string;
  /** The XML element of one record, or the path to the list of records in JSON. */
  element?: string;
  /** The XML elements whose inner markup is kept. */
  markup?: string[];
}

/** An input format. Splitting is cheap and runs on the main thread; parsing runs in the workers. */
export interface Reader {
  title: string;
  /** Whether a file that begins with these bytes (64 kB, if it has that many) is in this format. */
  recognises(head: Buffer): boolean;
  /** Gives a promise if the format's parser is loaded only when it is needed. */
  splitter(head: Buffer, options?: ReadOptions): Splitter | Promise<Splitter>;
  /** Throws a UserError for a broken record. */
  parse(raw: RawRecord, warn: Warn): DataRecord;
  /** The identifier of a broken record, if it can still be made out. */
  identify(raw: RawRecord): string | undefined;
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

const UTF8 = new TextDecoder('utf-8', { fatal: true });

export function textOf({ bytes, encoding }: RawRecord): string {
  let text: string;
  try {
    text = (encoding ? new TextDecoder(encoding, { fatal: true }) : UTF8).decode(bytes);
  } catch {
    throw new UserError(`its bytes are not valid ${encoding?.toUpperCase() ?? 'UTF-8'}; save the file again as UTF-8`);
  }
  refuseIso2022Jp(text);
  return text;
}

export function cutShort(how: string): UserError {
  return new UserError(`the file is cut short: ${how}. Export or copy it again.`);
}

const NOTHING: Buffer = Buffer.alloc(0);

/** Collects the bytes of one record as chunks arrive. A record that lies within one chunk is not copied. */
export class RecordBuffer {
  size = 0;
  #parts: Buffer[] = [];
  #chunk = NOTHING;
  #start = 0;
  #end = 0;

  add(chunk: Buffer, start: number, end: number): void {
    // Bytes past the size limit are counted but not kept. The beginning is enough to name the record in the error.
    const full = this.size > MAX_RECORD_BYTES;
    this.size += end - start;
    if (full) return;
    if (chunk !== this.#chunk || start !== this.#end) {
      if (this.#end > this.#start) this.#parts.push(this.#chunk.subarray(this.#start, this.#end));
      this.#chunk = chunk;
      this.#start = start;
    }
    this.#end = end;
  }

  /** Gives what was collected, and starts afresh. */
  take(): RawRecord & { bytes: Buffer } {
    const last = this.#chunk.subarray(this.#start, this.#end);
    const bytes = this.#parts.length === 0 ? last : Buffer.concat([...this.#parts.splice(0), last]);
    const raw = this.size > MAX_RECORD_BYTES ? { bytes, fault: TOO_LARGE } : { bytes };
    this.#chunk = NOTHING;
    this.size = this.#start = this.#end = 0;
    return raw;
  }
}
