import {
  createWriteStream,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip, gzipSync } from 'node:zlib';
import { UserError } from '../support/errors.ts';
import { PendingFile } from '../support/pending-file.ts';
import { fileError } from '../support/text-file.ts';

type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Writes to standard output, or to a file that appears only when it is whole. */
export async function writeOutput(bytes: Bytes, path: string | undefined): Promise<void> {
  if (path === undefined || path === '-') return pipeline(bytes, process.stdout, { end: false });
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing?.isDirectory()) throw notAFile(path);
  // A device or a pipe cannot be replaced.
  if (existing && !existing.isFile()) return pipeline(bytes, createWriteStream(path));

  const file = new PendingFile(existing ? realpathSync(path) : path);
  const save = async (chunks: Bytes): Promise<void> => {
    for await (const chunk of chunks) file.write(chunk);
  };
  const write = async (): Promise<void> => {
    await (path.endsWith('.gz') ? pipeline(bytes, createGzip(), save) : save(bytes));
    file.commit();
  };
  return withCleanUp(write, () => file.discard());
}

/** Writes each part to a file of its own, as `solr-000001.json` for `solr.json`. They appear when all are whole. */
export async function writeNumbered(parts: AsyncIterable<Uint8Array>, path: string): Promise<void> {
  const attempt = <Result>(action: () => Result): Result => {
    try {
      return action();
    } catch (error) {
      throw fileError(path, error);
    }
  };
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw notAFile(path);
  const folder = dirname(path);
  const [, stem, extension] = /^(.*?)((?:\.[^.]*)??(?:\.gz)?)$/s.exec(basename(path)) as string[];
  const nameOf = (number: number): string => `${stem}-${String(number).padStart(6, '0')}${extension}`;
  // If this run made fewer, the last of the old ones would pass for new.
  const earlier = attempt(() => readdirSync(folder)).find(
    (name) => name === nameOf(Number.parseInt(name.slice(`${stem}-`.length), 10)),
  );
  if (earlier)
    throw new UserError(`${join(folder, earlier)} is from an earlier run. Move or remove its batches first.`);

  const pending = attempt(() => mkdtempSync(join(folder, `.${stem}.partial-`)));
  const write = async (): Promise<void> => {
    const names: string[] = [];
    for await (const part of parts) {
      const name = nameOf(names.length + 1);
      attempt(() => writeFileSync(join(pending, name), path.endsWith('.gz') ? gzipSync(part) : part));
      names.push(name);
    }
    for (const name of names) attempt(() => renameSync(join(pending, name), join(folder, name)));
  };
  return withCleanUp(write, () => rmSync(pending, { recursive: true, force: true }));
}

/** Cleans up however the work ends, Ctrl-C included. */
async function withCleanUp(work: () => Promise<void>, cleanUp: () => void): Promise<void> {
  const interrupt = (signal: NodeJS.Signals): void => {
    cleanUp();
    process.kill(process.pid, signal);
  };
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  try {
    await work();
  } finally {
    cleanUp();
  }
}

function notAFile(path: string): UserError {
  return new UserError(`${path} is a folder. Give -o the name of a file.`);
}

export function writeText(text: string, path?: string): Promise<void> {
  return writeOutput([Buffer.from(text)], path);
}
