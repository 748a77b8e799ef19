// The one file that holds the segments of all dumps. It is only ever appended to, or replaced by a file of another name,
// so a download that has opened it can always finish.
import { randomBytes } from 'node:crypto';
import { closeSync, fsyncSync, ftruncateSync, openSync, readFileSync, readSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { writeWhole } from '../../support/pending-file.ts';
import { withFileErrors } from '../../support/text-file.ts';
import type { Segment, Span } from './dump-file.ts';

interface StoredSegment extends Omit<Segment, 'deflated'> {
  span: Span;
  /** The checksum of the bytes on disk. It is checked so that damage does not pass from one dump to the next. */
  deflatedCrc: number;
}

export interface StoredFile {
  file: string;
  /** How much of the file is complete. A crash may have left more. */
  bytes: number;
}

export interface SegmentIndex extends StoredFile {
  /** Each segment is listed under a key that changes with its content. */
  segments: Map<string, StoredSegment>;
}

/**
 * The index is kept apart from the manifest, because it is large and only a build needs it. Its first line names the
 * file, and each further line has one segment. With millions of records and dozens of datasets, it fits in no string.
 */
export const SEGMENT_INDEX = 'segments.jsonl';
const LINES_PER_WRITE = 1000;

/** Reads the index of a file of segments. Returns nothing if it is missing, is of another file, or is older. */
export function readSegmentIndex(folder: string, { file, bytes }: StoredFile): SegmentIndex | undefined {
  try {
    const lines = parsedLines(readFileSync(join(folder, SEGMENT_INDEX)));
    const stored = lines.next().value as StoredFile;
    if (stored.file !== file || stored.bytes < bytes) return undefined;
    return { ...stored, segments: new Map(lines as Iterable<[string, StoredSegment]>) };
  } catch {
    return undefined;
  }
}

function* parsedLines(bytes: Buffer): Generator<unknown> {
  for (let start = 0, end = bytes.indexOf('\n'); end >= 0; start = end + 1, end = bytes.indexOf('\n', start)) {
    yield JSON.parse(bytes.toString('utf8', start, end));
  }
}

function* writtenLines(values: unknown[]): Generator<Buffer> {
  for (let at = 0; at < values.length; at += LINES_PER_WRITE) {
    const lines = values.slice(at, at + LINES_PER_WRITE).map((value) => `${JSON.stringify(value)}\n`);
    yield Buffer.from(lines.join(''));
  }
}

export class SegmentFile {
  readonly #folder: string;
  readonly #name: string;
  readonly #path: string;
  readonly #fd: number;
  readonly #segments: Map<string, StoredSegment>;
  readonly #intact = new Set<string>();
  #bytes: number;
  #committedBytes: number;

  /** Opens the file that an index describes, or else makes a new one. */
  constructor(folder: string, index?: SegmentIndex) {
    this.#folder = folder;
    this.#name = index?.file ?? `${randomBytes(8).toString('hex')}.segments`;
    this.#path = join(folder, this.#name);
    this.#segments = index?.segments ?? new Map();
    this.#bytes = this.#committedBytes = index?.bytes ?? 0;
    this.#fd = withFileErrors(this.#path, () => openSync(this.#path, index ? 'r+' : 'wx+'));
  }

  /** Reads a segment. One that is damaged is forgotten, so that it is made and stored again. */
  get(key: string): Segment | undefined {
    const stored = this.#segments.get(key);
    if (!stored) return undefined;
    const { span, deflatedCrc, ...about } = stored;
    const deflated = Buffer.allocUnsafe(span[1]);
    readSync(this.#fd, deflated, 0, deflated.length, span[0]);
    if (crc32(deflated) !== deflatedCrc) {
      this.#segments.delete(key);
      return undefined;
    }
    this.#intact.add(key);
    return { deflated, ...about };
  }

  /** Appends a segment, unless the file has it undamaged, and says where it lies. */
  put(key: string, { deflated, ...about }: Segment): Span {
    if (!this.#intact.has(key)) this.get(key);
    const stored = this.#segments.get(key);
    if (stored) return stored.span;
    const span: Span = [this.#bytes, deflated.length];
    withFileErrors(this.#path, () => {
      for (let at = 0; at < deflated.length; ) at += writeSync(this.#fd, deflated, at, undefined, span[0] + at);
    });
    this.#bytes += deflated.length;
    this.#segments.set(key, { span, deflatedCrc: crc32(deflated), ...about });
    this.#intact.add(key);
    return span;
  }

  /** Syncs the file to disk, and writes the index of the segments that are still in use. */
  commit(inUse: Span[]): StoredFile {
    withFileErrors(this.#path, () => fsyncSync(this.#fd));
    this.#committedBytes = this.#bytes;
    const offsets = new Set(inUse.map(([offset]) => offset));
    const segments = [...this.#segments].filter(([, { span }]) => offsets.has(span[0]));
    const stored = { file: this.#name, bytes: this.#bytes };
    writeWhole(join(this.#folder, SEGMENT_INDEX), writtenLines([stored, ...segments]));
    return stored;
  }

  /** Closes the file, and drops whatever was not committed. */
  close(): void {
    try {
      ftruncateSync(this.#fd, this.#committedBytes);
    } finally {
      closeSync(this.#fd);
    }
    if (this.#committedBytes === 0) rmSync(this.#path, { force: true });
  }
}
