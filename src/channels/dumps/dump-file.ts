// Writes a dump from compressed blocks, and reads those blocks back for the next dump.

import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { PendingFile } from '../../support/pending-file.ts';
import type { DumpBlock, DumpFile } from './dumps.ts';
import type { DumpFormat } from './formats.ts';
import { compress, GZIP_HEADER, gzipTrailer, type Segment } from './gzip.ts';

/** Writes one gzip file from blocks that are compressed already. */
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
