// What a source remembers of the files that it has loaded, so that it can tell a new export from one that it has had.
import { createHash } from 'node:crypto';
import { createReadStream, type Stats, statSync } from 'node:fs';
import { basename, relative, resolve } from 'node:path';
import { fileError } from '../support/text-file.ts';
import { dateOfChanges } from './export-order.ts';

export interface FileState {
  size: number;
  /** When the file's metadata last changed (ctime), and when its content did (mtime). */
  changed: number;
  written: number;
  sha256: string;
}

const PREFIX = 'file ';

export class LoadedFiles<State extends FileState> {
  readonly #loadState: Map<string, State>;
  readonly #directory: string;

  constructor(loadState: Map<string, unknown>, siteDirectory: string) {
    this.#loadState = new Map([...loadState].filter(([name]) => name.startsWith(PREFIX))) as Map<string, State>;
    this.#directory = siteDirectory;
  }

  /** The file's key in the load state. */
  stateKey(path: string): string {
    return PREFIX + relative(this.#directory, resolve(path));
  }

  /** The path of the file that a key stands for. Other keys give nothing. */
  pathOf(stateKey: string): string | undefined {
    return stateKey.startsWith(PREFIX) ? resolve(this.#directory, stateKey.slice(PREFIX.length)) : undefined;
  }

  /** Gives each file as it is now, and its saved state if it was loaded before. A pipe or a missing file has neither. */
  async examine(paths: string[]): Promise<{ path: string; now?: FileState; loaded?: State }[]> {
    const present = new Set(paths.map((path) => this.stateKey(path)));
    // A file is still known under a new name, which keeps its time, or in a new folder, which keeps its name.
    const [renamed, moved] = [new Map<string, State>(), new Map<string, State>()];
    for (const [name, saved] of this.#loadState) {
      const path = this.pathOf(name) as string;
      if (!dateOfChanges(path)) renamed.set(`${saved.sha256} ${saved.written}`, saved);
      if (!present.has(name)) moved.set(`${saved.sha256} ${dateOfChanges(path) ?? basename(path)}`, saved);
    }
    const files = [];
    for (const path of paths) {
      const own = this.#loadState.get(this.stateKey(path));
      const now = await describe(path, own);
      const date = dateOfChanges(path);
      // A new date in the name makes a new export, whatever its content.
      const elsewhere =
        (date && own ? undefined : renamed.get(`${now?.sha256} ${now?.written}`)) ??
        (own ? undefined : moved.get(`${now?.sha256} ${date ?? basename(path)}`));
      files.push({ path, now, loaded: now && (own?.sha256 === now.sha256 ? own : (elsewhere ?? own)) });
    }
    return files;
  }
}

async function describe(path: string, known: FileState | undefined): Promise<FileState | undefined> {
  try {
    const stats: Stats | undefined = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return undefined;
    const { size, ctimeMs: changed, mtimeMs: written } = stats;
    // A copying tool can set mtime back, but not ctime.
    if (known?.size === size && known.changed === changed) return { size, changed, written, sha256: known.sha256 };
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) hash.update(chunk);
    return { size, changed, written, sha256: hash.digest('hex') };
  } catch (error) {
    throw fileError(path, error);
  }
}
