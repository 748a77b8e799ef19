// Decides which of a source's exports to read, and as of when. What is live then follows from these dates alone: a
// record shows the latest export that names it, and is withdrawn if a later whole export does not.
import { dateAfter, dateOfChanges, earliestOf, latestOf, NO_DATE } from './export-names.ts';
import type { NamedFile } from './files.ts';

/** A file or download that a source has now, and that may need reading. */
export interface Candidate {
  file: NamedFile;
  /** The path whose name may have a date. A download has none. */
  path?: string;
  /** Whether its content differs from what was loaded, or it was never loaded. */
  isNew: boolean;
  /** The date under which it was loaded. A catalogue of format 2 did not keep that. */
  loadedAs?: string;
  /** Whether it belongs to the whole export. */
  isWhole: boolean;
  /** The date that it takes from the whole export. An undated file that keeps a date of its own has none. */
  wholeDate?: string;
}

export interface DatedFile extends NamedFile {
  date: string;
  isWhole?: boolean;
}

/** The dates of what a source has loaded: the latest of all, and that of its latest whole export. */
export interface LoadedDates {
  latest: string;
  whole: string;
}

export interface Request {
  /** The date that the names of the whole export's files give it. */
  namedDate?: string;
  /** Why files are read although they were loaded before, if they are. */
  again?: 'named' | 'asked' | 'settings';
}

export interface Plan<Planned> {
  /** The date that each file or download counts as having, which decides whose version of a record is the latest. */
  dates: Map<Planned, string>;
  /** The files and downloads to read, in order. */
  due: Planned[];
  /** The date of the whole export, if this load brings one. */
  wholeDate?: string;
  /** How many files and downloads are new, but older than the whole export. */
  superseded: number;
  latest: string;
}

/** Dates the candidates, which must be in export order, and chooses those to read. */
export function planLoad<Planned extends Candidate>(
  candidates: Planned[],
  loaded: LoadedDates,
  { namedDate, again }: Request,
): Plan<Planned> {
  const wholes = candidates.filter(({ isWhole }) => isWhole);
  const isAsked = again === 'named' || again === 'asked' || wholes.some(({ isNew }) => isNew);
  const dates = new Map<Planned, string>();
  let { latest } = loaded;
  for (const candidate of candidates) {
    const own = ownDate(candidate);
    let date = candidate.wholeDate ?? own;
    // Without a date in its name, an export counts as made just before it is first loaded.
    if (!date) date = candidate.isNew || again === 'named' ? dateAfter(latest) : (candidate.loadedAs ?? NO_DATE);
    // An undated file belongs to the whole export that is asked for, however long ago it was loaded.
    if (candidate.isWhole && !own && isAsked && date !== namedDate) date = latestOf([date, loaded.whole]);
    dates.set(candidate, date);
    latest = latestOf([latest, date]);
  }
  const dateOf = (candidate: Planned): string => dates.get(candidate) as string;

  const wholeAskedFor = isAsked || again ? earliestOf(wholes.map(dateOf)) : undefined;
  const wholeDate = wholeAskedFor !== undefined && wholeAskedFor >= loaded.whole ? wholeAskedFor : undefined;
  const wanted = candidates.filter(
    (candidate) => again || candidate.isNew || (candidate.isWhole && wholeAskedFor !== undefined),
  );
  const current = wanted.filter((candidate) => dateOf(candidate) >= (wholeDate ?? loaded.whole));
  // The catalogue cannot tell which records came from a file with no stored date, so it is reread after an older one.
  const earliest = earliestOf(current.flatMap((candidate) => (ownDate(candidate) ? dateOf(candidate) : [])));
  const isUnprotected = (candidate: Planned): boolean =>
    candidate.loadedAs === undefined && earliest !== undefined && dateOf(candidate) > earliest;
  const due = new Set([...current, ...candidates.filter(isUnprotected)]);
  return {
    dates,
    due: candidates.filter((candidate) => due.has(candidate)),
    wholeDate,
    superseded: wanted.length - current.length,
    latest,
  };
}

/** The date in a file's name, read as that of a file of changes. */
export function ownDate({ path }: Candidate): string | undefined {
  return path === undefined ? undefined : dateOfChanges(path);
}
