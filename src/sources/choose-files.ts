// Finds a source's files, and works out which of them make up its whole export.
import { basename, resolve } from 'node:path';
import type { Site, Source } from '../site/site.ts';
import { UserError, type Warn } from '../support/errors.ts';
import { matchFiles } from '../support/match-files.ts';
import { inExportOrder, latestExport, latestOfEachSeries, parseExportName } from './export-names.ts';
import type { Request } from './load-plan.ts';

export interface Chosen extends Pick<Request, 'wholeBy'> {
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
