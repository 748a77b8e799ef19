// A gzip file joined from separately compressed segments, so that unchanged ones can be copied from the last dump.
// It is one gzip member: browsers and several libraries stop, some in silence, at the end of the first.

import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { constants, crc32, deflateRaw } from 'node:zlib';
import { PendingFile } from '../../support/pending-file.ts';
import type { DumpBlock, DumpFile } from './dumps.ts';
import type { DumpFormat, LicenceCounts } from './formats.ts';

export interface Segment {
  deflated: Uint8Array;
  /** The checksum and size are those of the uncompressed text. */
  crc: number;
  size: number;
  /** The licences of the segment's records. They are counted in only one format. */
  licences?: LicenceCounts;
}

export const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff);

export async function compress(text: string | Uint8Array): Promise<Segment> {
  const bytes = typeof text === 'string' ? Buffer.from(text) : text;
  // A sync flush ends on a whole byte and leaves the stream open.
  const options = { level: 2, finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 1 << 20 };
  return { deflated: await promisify(deflateRaw)(bytes, options), crc: crc32(bytes), size: bytes.length };
}

export function gzipTrailer(segments: Omit<Segment, 'deflated'>[]): Uint8Array {
  let crc = 0;
  let size = 0;
  for (const segment of segments) {
    crc = afterZeros(crc, segment.size) ^ segment.crc;
    size += segment.size;
  }
  // An empty final block, the checksum and the length.
  const trailer = Buffer.of(3, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  trailer.writeUInt32LE(crc >>> 0, 2);
  trailer.writeUInt32LE(size % 2 ** 32, 6);
  return trailer;
}

// A CRC is a remainder of polynomials, with x⁰ in the top bit. Appending n bytes multiplies it by x^(8n).
const POLYNOMIAL = 0xedb88320;
const X_TO_THE_8 = 0x00800000;

function afterZeros(crc: number, bytes: number): number {
  let result = crc;
  for (let rest = bytes, power = X_TO_THE_8; rest > 0; rest = Math.floor(rest / 2), power = multiply(power, power)) {
    if (rest % 2 === 1) result = multiply(result, power);
  }
  return result;
}

function multiply(a: number, b: number): number {
  let product = 0;
  for (let bit = 31, term = b; bit >= 0; bit--, term = (term >>> 1) ^ (term & 1 ? POLYNOMIAL : 0)) {
    if ((a >>> bit) & 1) product ^= term;
  }
  return product;
}

export class DumpWriter {
  readonly #folder: string;
  readonly #format: DumpFormat;
  readonly #file: PendingFile;
  readonly #hash = createHash('sha256');
  readonly #written: Omit<Segment, 'deflated'>[] = [];
  readonly #blocks: DumpFile['blocks'] = {};
  #separator: Segment | undefined;
  #bytes = 0;

  constructor(folder: string, format: DumpFormat) {
    this.#folder = folder;
    this.#format = format;
    this.#file = new PendingFile(join(folder, format.extension));
  }

  async add(key: string, segment: Segment): Promise<void> {
    if (segment.size === 0) return;
    if (this.#bytes === 0) await this.#begin(this.#format.head);
    else if (this.#format.separator) {
      this.#separator ??= await compress(this.#format.separator);
      this.#append(this.#separator);
    }
    const { deflated, ...about } = segment;
    this.#blocks[key] = { offset: this.#bytes, length: deflated.length, deflatedCrc: crc32(deflated), ...about };
    this.#append(segment);
  }

  async finish(modifiedAt: string): Promise<DumpFile> {
    const { head, tail, empty = head + tail, extension } = this.#format;
    if (this.#bytes === 0) await this.#begin(empty);
    else this.#append(await compress(tail));
    this.#put(gzipTrailer(this.#written));
    const sha256 = this.#hash.digest('hex');
    const file = `${sha256.slice(0, 16)}.${extension}.gz`;
    this.#file.flush();
    this.#file.commit(join(this.#folder, file));
    return { file, bytes: this.#bytes, sha256, modifiedAt, blocks: this.#blocks };
  }

  discard(): void {
    this.#file.discard();
  }

  async #begin(text: string): Promise<void> {
    this.#put(GZIP_HEADER);
    this.#append(await compress(text));
  }

  #append({ deflated, crc, size }: Segment): void {
    this.#put(deflated);
    this.#written.push({ crc, size });
  }

  #put(bytes: Uint8Array): void {
    this.#file.write(bytes);
    this.#hash.update(bytes);
    this.#bytes += bytes.length;
  }
}

/** Finds compressed blocks in the dumps on disk, so that a new dump can copy those that have not changed. */
export class BlockCache {
  readonly #places = new Map<string, [path: string, block: DumpBlock]>();

  constructor(folder: string, files: DumpFile[]) {
    for (const { file, blocks } of files) {
      for (const [key, block] of Object.entries(blocks)) this.#places.set(key, [join(folder, file), block]);
    }
  }

  get(key: string): Segment | undefined {
    const [path, block] = this.#places.get(key) ?? [];
    if (!path || !block) return undefined;
    const deflated = Buffer.allocUnsafe(block.length);
    const file = openSync(path, 'r');
    try {
      readSync(file, deflated, 0, block.length, block.offset);
      const { crc, size, licences } = block;
      return crc32(deflated) === block.deflatedCrc ? { deflated, crc, size, licences } : undefined;
    } finally {
      closeSync(file);
    }
  }
}
