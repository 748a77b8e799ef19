import { appendFileSync, createReadStream, statSync } from 'node:fs';
import type { Reading } from '../formats/formats.ts';
import { type Batch, readBatches } from '../formats/read.ts';
import type { Bytes } from '../formats/unpack.ts';
import { UserError } from '../support/errors.ts';
import { withoutSecrets } from '../support/secrets.ts';
import { fileError, withFileErrors } from '../support/text-file.ts';
import { hasDeletions } from './export-names.ts';

export const STANDARD_INPUT = '-';
/** A chunk becomes one batch, and each batch starts a thread that watches its time limit. */
const CHUNK_BYTES = 1024 * 1024;
/** A larger file has chunks of twice the size. In a smaller one, a core would idle while another finished the last. */
const LARGE_FILE_BYTES = 128 * CHUNK_BYTES;

/** A file that messages call by another name, such as the address that it came from. */
export interface NamedFile {
  path: string;
  name: string;
  hasDeletions?: boolean;
  /** These are hidden in messages that quote the file. */
  secrets?: string[];
  /** It is JSON Lines that Pressmark wrote, so the source's way of reading does not apply, and it may be empty. */
  isGathered?: boolean;
}

export function namedFile(path: string): NamedFile {
  return { path, name: path === STANDARD_INPUT ? 'standard input' : path, hasDeletions: hasDeletions(path) };
}

/** Reads files as batches of raw records. `onRead` gets each further number of bytes read, for showing progress. */
export async function* readFiles(
  files: (string | NamedFile)[],
  reading?: Reading,
  onRead?: (bytes: number) => void,
): AsyncGenerator<Batch> {
  for (const file of files) {
    const named = typeof file === 'string' ? namedFile(file) : file;
    if (named.isGathered && statSync(named.path).size === 0) continue;
    const how: Reading | undefined = named.isGathered ? { format: 'jsonl' } : reading;
    try {
      for await (const batch of readBatches(named.name, bytesOf(named.path, onRead), how)) {
        const member = batch.file.slice(named.name.length);
        if (named.hasDeletions || hasDeletions(member)) for (const raw of batch.rawRecords) raw.deleted = true;
        yield batch;
      }
    } catch (error) {
      throw error instanceof UserError && named.secrets
        ? new UserError(withoutSecrets(error.message, named.secrets))
        : error;
    }
  }
}

export async function* bytesOf(path: string, onRead?: (bytes: number) => void): Bytes {
  try {
    const stream =
      path === STANDARD_INPUT ? process.stdin : createReadStream(path, { highWaterMark: chunkSizeOf(path) });
    for await (const chunk of stream) {
      onRead?.(chunk.length);
      yield chunk;
    }
  } catch (error) {
    throw fileError(path, error);
  }
}

function chunkSizeOf(path: string): number {
  return statSync(path).size > LARGE_FILE_BYTES ? 2 * CHUNK_BYTES : CHUNK_BYTES;
}

/** Adds records, each as one line of JSON, to the file in which a database or a website is gathered. */
export function appendRecords(path: string, records: string[]): void {
  withFileErrors(path, () => appendFileSync(path, records.map((json) => `${json}\n`).join('')));
}
