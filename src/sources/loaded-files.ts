// What a source remembers of the files that it has loaded, so that it can tell a new export from one that it has had.
import { createHash } from 'node:crypto';
import { createReadStream, type Stats, statSync } from 'node:fs';
import { basename, relative, resolve } from 'node:path';
import { fileError } from '../support/text-file.ts';
import { dateOfChanges } from './export-order.ts';

export interface FileMark {
  size: number;
  /** The times of the file's entry, and of its content. */
  changed: number;
  written: number;
  sha256: string;
}

const PREFIX = 'file ';

export class LoadedFiles<Mark extends FileMark> {
  readonly #marks: Map<string, Mark>;
  readonly #directory: string;

  constructor(marks: Map<string, unknown>, siteDirectory: string) {
    this.#marks = new Map([...marks].filter(([name]) => name.startsWith(PREFIX))) as Map<string, Mark>;
    this.#directory = siteDirectory;
  }

  /** The name under which a file's mark is saved. */
  markName(path: string): string {
    return PREFIX + relative(this.#directory, resolve(path));
  }

  /** Where the file of a mark was. Other marks give nothing. */
  pathOf(markName: string): string | undefined {
    return markName.startsWith(PREFIX) ? resolve(this.#directory, markName.slice(PREFIX.length)) : undefined;
  }

  /** Gives each file as it is now, and its mark from when it was loaded, if it was. A pipe or a missing file has neither. */
  async examine(paths: string[]): Promise<{ path: string; now?: FileMark; loaded?: Mark }[]> {
    const present = new Set(paths.map((path) => this.markName(path)));
    // A file is still known under a new name, which keeps its time, or in a new folder, which keeps its name.
    const [renamed, moved] = [new Map<string, Mark>(), new Map<string, Mark>()];
    for (const [name, mark] of this.#marks) {
      const path = this.pathOf(name) as string;
      if (!dateOfChanges(path)) renamed.set(`${mark.sha256} ${mark.written}`, mark);
      if (!present.has(name)) moved.set(`${mark.sha256} ${dateOfChanges(path) ?? basename(path)}`, mark);
    }
    const files = [];
    for (const path of paths) {
      const own = this.#marks.get(this.markName(path));
      const now = await describe(path, own);
      const date = dateOfChanges(path);
      // A new date in the name makes a new export, whatever it holds.
      const elsewhere =
        (date && own ? undefined : renamed.get(`${now?.sha256} ${now?.written}`)) ??
        (own ? undefined : moved.get(`${now?.sha256} ${date ?? basename(path)}`));
      files.push({ path, now, loaded: now && (own?.sha256 === now.sha256 ? own : (elsewhere ?? own)) });
    }
    return files;
  }
}

async function describe(path: string, known: FileMark | undefined): Promise<FileMark | undefined> {
  try {
    const stats: Stats | undefined = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return undefined;
    const { size, ctimeMs: changed, mtimeMs: written } = stats;
    // A copying tool can set the time of the content back, but not that of the entry.
    if (known?.size === size && known.changed === changed) return { size, changed, written, sha256: known.sha256 };
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) hash.update(chunk);
    return { size, changed, written, sha256: hash.digest('hex') };
  } catch (error) {
    throw fileError(path, error);
  }
}
