import { cutShort, type RawRecord, RecordBuffer, type Splitter } from '../reader.ts';
import { numberAt } from './syntax.ts';

const RECORD_END = 0x1d;
/** Editors and transfers leave these between records: line ends, padding, DOS's end-of-file mark and a BOM. */
const FILLER = new Set([0x00, 0x09, 0x0a, 0x0d, 0x1a, RECORD_END, 0x20, 0xef, 0xbb, 0xbf]);
const LEADER = /\d{5}[a-z][^\x1e]{4}22\d{5}[^\x1e]{3}45/g;

export function skipFiller(bytes: Buffer, from: number): number {
  let at = from;
  while (FILLER.has(bytes[at] as number)) at++;
  return at;
}

/** Cuts a file at its record terminators, because the record lengths in leaders are too often wrong. */
export class Iso2709Splitter implements Splitter {
  readonly #record = new RecordBuffer();
  #read = 0;
  #offset = 0;

  push(chunk: Buffer): RawRecord[] {
    const rawRecords: RawRecord[] = [];
    for (let at = 0; at < chunk.length; ) {
      if (this.#record.size === 0) {
        at = skipFiller(chunk, at);
        this.#offset = this.#read + at;
      }
      const end = chunk.indexOf(RECORD_END, at) + 1;
      this.#record.add(chunk, at, end || chunk.length);
      if (end === 0) break;
      this.#finish(rawRecords);
      at = end;
    }
    this.#read += chunk.length;
    return rawRecords;
  }

  end(): RawRecord[] {
    if (this.#record.size > 0) throw cutShort(`it ends inside the record that starts at byte ${this.#offset}`);
    return [];
  }

  #finish(rawRecords: RawRecord[]): void {
    const raw = this.#record.take();
    const { bytes } = raw;
    const offset = this.#offset;
    raw.offset = offset;
    if (raw.fault || numberAt(bytes, 0, 5) === bytes.length) {
      rawRecords.push(raw);
      return;
    }
    // The length is wrong, perhaps because a terminator is missing. Any further leader starts a record of its own.
    let start = 0;
    for (const { index } of bytes.toString('latin1').matchAll(LEADER)) {
      if (index === 0) continue;
      rawRecords.push({ bytes: bytes.subarray(start, index), offset: offset + start, fault: 'its end is missing' });
      start = index;
    }
    rawRecords.push({ bytes: bytes.subarray(start), offset: offset + start });
  }
}
