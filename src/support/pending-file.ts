import { randomBytes } from 'node:crypto';
import { closeSync, fsyncSync, openSync, readdirSync, renameSync, rmSync, writeSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { withFileErrors } from './text-file.ts';

/** A file that appears under its name whole, or not at all. */
export class PendingFile {
  readonly #path: string;
  readonly #partial: string;
  #fd: number | undefined;
  #isFlushed = false;

  constructor(path: string, mode?: number) {
    this.#path = path;
    this.#partial = `${path}.${randomBytes(4).toString('hex')}.partial`;
    this.#fd = withFileErrors(this.#path, () => openSync(this.#partial, 'wx', mode));
  }

  write(bytes: Uint8Array): void {
    withFileErrors(this.#path, () => {
      // One call writes at most 2 GB.
      for (let at = 0; at < bytes.length; ) at += writeSync(this.#fd as number, bytes.subarray(at, at + 2 ** 30));
    });
  }

  /** Syncs the file to disk, so that it is complete after a power cut too. `commit` then syncs the folder as well. */
  flush(): void {
    withFileErrors(this.#path, () => fsyncSync(this.#fd as number));
    this.#isFlushed = true;
  }

  commit(path: string = this.#path): void {
    this.#close();
    withFileErrors(this.#path, () => {
      renameSync(this.#partial, path);
      if (this.#isFlushed) syncFolder(dirname(path));
    });
  }

  /** Deletes the unfinished file. It does nothing after `commit`. */
  discard(): void {
    this.#close();
    rmSync(this.#partial, { force: true });
  }

  #close(): void {
    if (this.#fd !== undefined) closeSync(this.#fd);
    this.#fd = undefined;
  }
}

export function writeWhole(path: string, parts: Iterable<Uint8Array>): void {
  const file = new PendingFile(path);
  try {
    for (const part of parts) file.write(part);
    file.flush();
    file.commit();
  } finally {
    file.discard();
  }
}

/** Renames a file so that a power cut leaves it complete under one name, and under the new one after this call. */
export function renameDurably(from: string, to: string): void {
  // Windows syncs only what is open for writing.
  sync(from, process.platform === 'win32' ? 'r+' : 'r');
  renameSync(from, to);
  for (const folder of new Set([dirname(to), dirname(from)])) syncFolder(folder);
}

/** Waits until the names in a folder are on the disk. */
export function syncFolder(folder: string): void {
  try {
    sync(folder, 'r');
  } catch (error) {
    // Windows and some network file systems cannot sync a folder, and one may be writable but not readable.
    if (!/^(EPERM|EACCES|EISDIR|EINVAL|ENOTSUP)$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}

function sync(path: string, flags: string): void {
  const fd = openSync(path, flags);
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

/** Clears a folder of derived files: older generations, and what a crash left behind. */
export function removeAllBut(directory: string, keep: string[]): void {
  for (const name of readdirSync(directory)) {
    try {
      if (!keep.includes(name)) rmSync(join(directory, name));
    } catch {
      // Windows keeps a file that a server has open. The next build removes it.
    }
  }
}
