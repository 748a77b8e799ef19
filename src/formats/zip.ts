import { randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, openSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { type Entry, fromFdPromise, type ZipFile } from 'yauzl';
import { UserError } from '../support/errors.ts';
import { fileError } from '../support/text-file.ts';

const [STORED, DEFLATED] = [0, 8];

interface ZippedFile {
  path: string;
  open(): AsyncIterable<Buffer>;
}

/** The files of a zip archive, in the order of its table of contents. */
export async function* unzip(name: string, bytes: AsyncIterable<Buffer>): AsyncGenerator<ZippedFile> {
  const descriptor = await spool(bytes);
  const zip = await fromFdPromise(descriptor, { autoClose: false }).catch((error) => {
    closeSync(descriptor);
    throw error;
  });
  try {
    for await (const entry of zip.eachEntry()) {
      if (!entry.fileName.endsWith('/')) yield { path: entry.fileName, open: () => contentOf(name, zip, entry) };
    }
  } finally {
    zip.close();
  }
}

/** Copies a zip to a temporary file, because its index is at its end. */
async function spool(bytes: AsyncIterable<Buffer>): Promise<number> {
  const path = join(tmpdir(), `pressmark-${randomUUID()}.zip`);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
    for await (const chunk of bytes) appendFileSync(descriptor, chunk);
    return descriptor;
  } catch (error) {
    if (descriptor !== undefined) closeSync(descriptor);
    throw error instanceof UserError ? error : fileError(path, error);
  }
}

async function* contentOf(name: string, zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  const refusal = (reason: string): UserError =>
    new UserError(`${name} (${entry.fileName}): ${reason}. Unpack the archive first.`);
  if (entry.isEncrypted()) throw refusal('the file is protected by a password');
  if (entry.compressionMethod !== STORED && entry.compressionMethod !== DEFLATED) {
    throw refusal(`the file is compressed with zip method ${entry.compressionMethod}, and only Deflate is read`);
  }
  let checksum = 0;
  for await (const chunk of await zip.openReadStreamPromise(entry)) {
    checksum = crc32(chunk, checksum);
    yield chunk;
  }
  if (checksum !== entry.crc32) throw new Error(`the checksum of ${entry.fileName} is wrong`);
}
