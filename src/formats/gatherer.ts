import { MAX_RECORD_BYTES, type RawRecord, TOO_LARGE } from './reader.ts';

const NOTHING: Buffer = Buffer.alloc(0);

/** Collects the bytes of one record as chunks arrive. A record that lies within one chunk is not copied. */
export class Gatherer {
  size = 0;
  #parts: Buffer[] = [];
  #chunk = NOTHING;
  #start = 0;
  #end = 0;

  add(chunk: Buffer, start: number, end: number): void {
    // Past the limit nothing more is kept. The beginning is enough to name the record.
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
