// Gathers the files and downloads of one load, and works out what the source must remember of them.

import { createHash } from 'node:crypto';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { basename, relative, resolve } from 'node:path';
import { fileError } from '../support/text-file.ts';
import { type Chosen, withWholeExport } from './choose-files.ts';
import { DOWNLOAD_KEY, type Download, type Version } from './downloads.ts';
import { dateOfChanges, inExportOrder, type MissingFiles, missingFiles, NO_DATE } from './export-names.ts';
import { namedFile } from './files.ts';
import { type Candidate, type DatedFile, type LoadedDates, planLoad, type Request } from './load-plan.ts';

export interface WholeExport extends MissingFiles {
  date: string;
  /**
   * Records that the export lacks are withdrawn unless they changed after this date. It is `date`, or later when a
   * whole harvest comes with the files.
   */
  absentAsOf: string;
  /** The dates of the files and downloads that it takes the place of. */
  replaces: string[];
}

/** Dated files of changes that have come again with other content. */
export interface Corrections {
  dates: string[];
  /** The files that were loaded before and are not in this load. Some may be gone or changed since. */
  others(): Promise<(DatedFile & { isIntact: boolean })[]>;
}

export interface Gathered {
  files: DatedFile[];
  whole?: WholeExport;
  corrections?: Corrections;
  /** The load state to save with the records. An undefined value removes its entry. */
  loadState: Map<string, unknown>;
  /** How many files and downloads were passed over as loaded before, and as older than the whole export. */
  known: number;
  superseded: number;
}

/** What a source remembers of its earlier loads. */
export interface Loaded {
  loadState: Map<string, unknown>;
  dates: LoadedDates;
}

/** What the load state says of a file or download, besides its content. */
interface LoadedAs {
  /** The export date under which it was loaded. A catalogue of format 2 did not keep it. */
  date?: string;
  /** Whether it was named on the command line. */
  isNamed?: boolean;
}

interface KeyedCandidate extends Candidate {
  stateKey: string;
  /** The values that show whether it has changed. They are undefined for a pipe. */
  content: FileState | Version | undefined;
  download?: Download;
}

type SavedFile = FileState & LoadedAs;

/** The key in the load state that lists the files of the latest whole export. */
const WHOLE_FILES = 'whole';

/** Works out which files and downloads to read. `latest` is the latest date that the source has after this load. */
export async function gatherExports(
  chosen: Chosen,
  downloads: Download[],
  again: Request['again'],
  { loadState, dates }: Loaded,
  siteDirectory: string,
): Promise<Gathered & { latest: string }> {
  const files = new LoadedFiles(loadState, siteDirectory);
  const found = await files.candidates(chosen);
  for (const download of downloads) {
    const saved = loadState.get(download.stateKey) as (Version & LoadedAs) | undefined;
    await download.fetch(again ? undefined : saved);
    const { file, stateKey, version: content } = download;
    const isWhole = chosen.wholeBy !== undefined && chosen.wholeBy !== 'full';
    const isNew = content?.sha256 !== saved?.sha256;
    found.push({ file, stateKey, content, download, isWhole, isNew, loadedAs: saved?.date });
  }
  const { candidates, namedDate } = withWholeExport(found, chosen, dates);
  const plan = planLoad(candidates, dates, { namedDate, again });
  const { due, wholeDate, superseded, latest } = plan;
  // If one file of a whole export is new, all are read, or the records of the unchanged files would seem absent.
  for (const { download } of due) await download?.fetch();

  const newState = new Map<string, unknown>();
  const isDue = new Set(due);
  for (const candidate of candidates.filter(({ content }) => content)) {
    const date = candidate.isNew || isDue.has(candidate) ? plan.dates.get(candidate) : candidate.loadedAs;
    newState.set(candidate.stateKey, { ...candidate.content, date, isNamed: again === 'named' || undefined });
  }
  const gathered = {
    files: due.map((candidate) => ({
      ...candidate.file,
      date: plan.dates.get(candidate) as string,
      isWhole: candidate.isWhole,
    })),
    corrections: correctionsAmong(due, loadState, files),
    loadState: newState,
    known: candidates.length - due.length - superseded,
    superseded: superseded + (chosen.replaced?.length ?? 0),
    latest,
  };
  if (wholeDate === undefined) return gathered;

  const wholes = candidates.filter(({ isWhole }) => isWhole);
  const paths = wholes.flatMap(({ path }) => path ?? []);
  const gone = goneSince(loadState, newState, files, again === 'named');
  // Without the setting `full`, an undated file belongs to the whole export, so its records go when it goes.
  const isPart = ({ path, isNamed }: Gone): boolean =>
    again !== 'named' && chosen.wholeBy !== 'full' && !isNamed && !(path && dateOfChanges(path));
  const goneParts = gone.filter(isPart);
  const previous = new Set([...((loadState.get(WHOLE_FILES) ?? []) as string[]), ...goneParts.map(({ name }) => name)]);
  const previousPaths = [...previous].flatMap((name) => files.pathOf(name) ?? []);
  const lacking = missingFiles(paths, previousPaths);
  // Format 2 did not note which records a file changed. If a later one is gone, the whole export would undo its changes.
  const unprotected = gone.flatMap(({ path, date }) =>
    path && date === undefined && (dateOfChanges(path) ?? NO_DATE) > wholeDate ? path : [],
  );
  if (unprotected.length > 0) Object.assign(lacking, { missing: [...lacking.missing, ...unprotected], lacks: 'part' });

  // A file that is put back after this is new again.
  for (const one of gone) if (isPart(one) || (one.date ?? NO_DATE) <= wholeDate) newState.set(one.name, undefined);
  const wholeKeys = wholes.flatMap(({ path, stateKey }) => (path ? stateKey : []));
  newState.set(WHOLE_FILES, wholeKeys);
  const replaces = [...wholes.map(({ loadedAs }) => loadedAs), ...goneParts.map(({ date }) => date)];
  return {
    ...gathered,
    whole: { ...lacking, date: wholeDate, absentAsOf: wholeDate, replaces: replaces.flatMap((date) => date ?? []) },
  };
}

interface Gone extends LoadedAs {
  name: string;
  path: string | undefined;
}

/** The files and downloads that were loaded before, and that the source no longer has. */
function goneSince(
  loadState: Map<string, unknown>,
  present: Map<string, unknown>,
  files: LoadedFiles,
  isNamed: boolean,
): Gone[] {
  return [...loadState].flatMap(([name, saved]) => {
    const path = files.pathOf(name);
    if (present.has(name) || !(path || name.startsWith(DOWNLOAD_KEY))) return [];
    // The command line does not say what else the source has.
    if (isNamed && (!path || existsSync(path))) return [];
    return { ...(saved as LoadedAs), name, path };
  });
}

function correctionsAmong(
  due: KeyedCandidate[],
  loadState: Map<string, unknown>,
  files: LoadedFiles,
): Corrections | undefined {
  const dates = due.flatMap(({ path, isNew, isWhole, loadedAs }) =>
    path && isNew && !isWhole && dateOfChanges(path) ? (loadedAs ?? []) : [],
  );
  if (dates.length === 0) return undefined;
  const others = async (): ReturnType<Corrections['others']> => {
    const dueNames = new Set(due.map(({ stateKey }) => stateKey));
    const paths = [...loadState.keys()].flatMap((name) => (dueNames.has(name) ? [] : (files.pathOf(name) ?? [])));
    const candidates = await files.candidates({ paths: inExportOrder(paths), wholes: new Set() });
    return candidates.map(({ file, stateKey, content }) => {
      const { date = NO_DATE, sha256 } = loadState.get(stateKey) as SavedFile;
      return { ...file, date, isIntact: content?.sha256 === sha256 };
    });
  };
  return { dates, others };
}

interface FileState {
  size: number;
  /** When the file's metadata last changed (ctime), and when its content did (mtime). */
  changed: number;
  written: number;
  sha256: string;
}

const PREFIX = 'file ';

/** What a source remembers of the files that it has loaded, so that it can tell a new export from one that it has had. */
class LoadedFiles {
  readonly #loadState: Map<string, SavedFile>;
  readonly #directory: string;

  constructor(loadState: Map<string, unknown>, siteDirectory: string) {
    this.#loadState = new Map([...loadState].filter(([name]) => name.startsWith(PREFIX))) as Map<string, SavedFile>;
    this.#directory = siteDirectory;
  }

  stateKey(path: string): string {
    return PREFIX + relative(this.#directory, resolve(path));
  }

  /** The path of the file that a key in the load state stands for. Keys that are not for files give nothing. */
  pathOf(stateKey: string): string | undefined {
    return stateKey.startsWith(PREFIX) ? resolve(this.#directory, stateKey.slice(PREFIX.length)) : undefined;
  }

  /** Compares each file with what was saved of it, if it was loaded before. */
  async candidates({ paths, wholes }: Chosen): Promise<KeyedCandidate[]> {
    const present = new Set(paths.map((path) => this.stateKey(path)));
    // A file is still known under a new name, which keeps its time, or in a new folder, which keeps its name.
    const [renamed, moved] = [new Map<string, SavedFile>(), new Map<string, SavedFile>()];
    for (const [name, saved] of this.#loadState) {
      const path = this.pathOf(name) as string;
      if (!dateOfChanges(path)) renamed.set(`${saved.sha256} ${saved.written}`, saved);
      if (!present.has(name)) moved.set(`${saved.sha256} ${dateOfChanges(path) ?? basename(path)}`, saved);
    }
    const candidates: KeyedCandidate[] = [];
    for (const path of paths) {
      const stateKey = this.stateKey(path);
      const own = this.#loadState.get(stateKey);
      const now = await describe(path, own);
      const date = dateOfChanges(path);
      // A new date in the name makes a new export, whatever its content.
      const elsewhere =
        (date && own ? undefined : renamed.get(`${now?.sha256} ${now?.written}`)) ??
        (own ? undefined : moved.get(`${now?.sha256} ${date ?? basename(path)}`));
      const loaded = now && (own?.sha256 === now.sha256 ? own : (elsewhere ?? own));
      const isNew = !now || now.sha256 !== loaded?.sha256;
      const file = namedFile(path);
      candidates.push({ file, path, stateKey, content: now, isNew, loadedAs: loaded?.date, isWhole: wholes.has(path) });
    }
    return candidates;
  }
}

async function describe(path: string, known: FileState | undefined): Promise<FileState | undefined> {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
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
