import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import type { DumpBlock, DumpFile } from './dumps.ts';
import type { Segment } from './gzip.ts';

/** The compressed blocks of the dumps on disk, from which the next ones copy what has not changed. */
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
