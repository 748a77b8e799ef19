// Finds a source's files, and works out which of them make up its whole export.
import { basename, resolve } from 'node:path';
import type { Site, Source } from '../site/site.ts';
import { UserError, type Warn } from '../support/errors.ts';
import { matchFiles } from '../support/match-files.ts';
import {
  dateOfWhole,
  earliestOf,
  inExportOrder,
  latestExport,
  latestOf,
  latestOfEachSeries,
  NO_DATE,
  parseExportName,
} from './export-names.ts';
import { type Candidate, type LoadedDates, ownDate } from './load-plan.ts';

export interface Chosen {
  /** How the whole export was chosen: by the setting `full`, by `complete`, or by --full alone. */
  wholeBy?: 'full' | 'complete' | 'flag';
  /** The files in the order in which they are read. Whole exports that a later one replaces are left out. */
  paths: string[];
  wholes: Set<string>;
  /** The whole exports that were left out. */
  replaced?: string[];
}

/** The files that the settings point to. `isFull` is the flag --full. */
export function configuredFiles(source: Source, isFull: boolean, site: Site, warn: Warn): Chosen {
  const match = (setting: 'files' | 'full', isNeeded: boolean): string[] =>
    source[setting].flatMap((pattern) => {
      const matches = matchFiles(pattern, site.directory);
      if (setting === 'full') refuseMixedNames(matches, () => site.place('sources', source.name, setting));
      if (matches.length > 0) return matches;
      const place = site.place('sources', source.name, setting);
      if (isNeeded) throw new UserError(`${place}: no file matches ${pattern}.`);
      warn('No file matches a pattern', `${place}: ${pattern}`);
      return [];
    });
  if (source.full.length > 0) {
    const exports = new Set(match('full', false));
    if (isFull && exports.size === 0) match('full', true);
    const wholes = new Set(latestExport(inExportOrder([...exports])));
    const changes = inExportOrder([...new Set(match('files', false))].filter((path) => !exports.has(path)));
    const replaced = [...exports].filter((path) => !wholes.has(path));
    return { paths: [...wholes, ...changes], wholes, replaced, wholeBy: 'full' };
  }
  // In a full load, a pattern that matches nothing any more would withdraw its records.
  const paths = inExportOrder([...new Set(match('files', isFull || source.complete))]);
  if (!source.complete) return isFull ? asWhole(paths) : { paths, wholes: new Set() };
  const wholes = new Set(latestOfEachSeries(paths));
  return { paths: [...wholes], wholes, replaced: paths.filter((path) => !wholes.has(path)), wholeBy: 'complete' };
}

/** Refuses to mix dated and undated names, as an undated file would bring its old records into every later export. */
function refuseMixedNames(exports: string[], place: () => string): void {
  const dated = exports.find((path) => parseExportName(path).day);
  const undated = exports.find((path) => !parseExportName(path).day);
  if (dated === undefined || undated === undefined) return;
  throw new UserError(
    `${place()}: ${basename(undated)} has no date in its name, so it is not known whether it is older than ` +
      `${basename(dated)}. Remove it, or put its date in its name.`,
  );
}

/** Chooses the files that the command line names. One that the setting `full` matches brings the rest of its export. */
export function namedFiles(source: Source, named: string[], isFull: boolean, { directory }: Site): Chosen {
  const paths = inExportOrder(named);
  const exports = inExportOrder([...new Set(source.full.flatMap((pattern) => matchFiles(pattern, directory)))]);
  const known = new Set(exports);
  const isExport = (path: string): boolean => known.has(resolve(path));
  const last = paths.findLast(isExport);
  if (last === undefined) return isFull ? asWhole(paths) : { paths, wholes: new Set() };
  const { run } = parseExportName(last);
  const wholes = latestExport(exports.filter((path) => parseExportName(path).run === run));
  return { paths: [...wholes, ...paths.filter((path) => !isExport(path))], wholes: new Set(wholes), wholeBy: 'full' };
}

/** Chooses files for --full: the oldest export is the whole one, and the later ones are changes to it. */
function asWhole(paths: string[]): Chosen {
  const runs = paths.map((path) => parseExportName(path).run);
  const first = runs.find(Boolean);
  const wholes = paths.filter((_, index) => runs[index] === undefined || runs[index] === first);
  return { paths, wholes: new Set(wholes), wholeBy: 'flag' };
}

/** Settles which files and downloads make up the whole export, and its date, in view of what the source has loaded. */
export function withWholeExport<Found extends Candidate>(
  found: Found[],
  { wholeBy }: Chosen,
  loaded: LoadedDates,
): { candidates: Found[]; namedDate: string | undefined } {
  if (wholeBy === 'flag') return withGuessedExport(found, loaded);
  const namedDate = dateOfWholeExport(found, loaded, wholeBy);
  return { candidates: found.map((one) => (one.isWhole ? { ...one, wholeDate: namedDate } : one)), namedDate };
}

/** Does the same for --full alone, where `asWhole` could only guess from the names. */
function withGuessedExport<Found extends Candidate>(
  found: Found[],
  loaded: LoadedDates,
): { candidates: Found[]; namedDate: string | undefined } {
  // The oldest dated file is not whole if an undated whole export has replaced it since.
  const hasUndatedWhole = found.some((one) => one.loadedAs === loaded.whole && !ownDate(one));
  const isReplaced = (one: Found): boolean => hasUndatedWhole && (ownDate(one) ?? loaded.whole) < loaded.whole;
  const settled = found.map((one) => (isReplaced(one) ? { ...one, isWhole: false } : one));
  const namedDate = dateOfWholeExport(settled, loaded, 'flag');
  const firstDated = settled.findIndex(ownDate);
  const dateOf = (one: Found, index: number): string | undefined => {
    if (ownDate(one)) return namedDate;
    // As in "all.xml changes_20240501.xml", a new undated file is older than the dated ones after it.
    return one.isNew && index < firstDated ? latestOf([namedDate ?? NO_DATE, loaded.whole]) : undefined;
  };
  return {
    candidates: settled.map((one, i) => (one.isWhole ? { ...one, wholeDate: dateOf(one, i) } : one)),
    namedDate,
  };
}

/** The date that all files of the whole export share, if any has a date in its name. */
function dateOfWholeExport(found: Candidate[], loaded: LoadedDates, wholeBy: Chosen['wholeBy']): string | undefined {
  const wholes = found.filter(({ isWhole }) => isWhole);
  const dates = wholes.flatMap(({ path }) => (path && dateOfWhole(path)) || []);
  if (dates.length === 0) return undefined;
  // An export that takes hours lacks what changed after it began. A complete source may join several exports.
  const date = wholeBy === 'complete' ? latestOf(dates) : (earliestOf(dates) as string);
  // A file that comes or goes does not make the export that was loaded any older.
  return wholes.some(({ loadedAs }) => loadedAs === loaded.whole) ? latestOf([date, loaded.whole]) : date;
}
