// Finds a source's files, and tells which of them make up its whole export.
import { resolve } from 'node:path';
import { UserError, type Warn } from '../problems.ts';
import type { Site, Source } from '../site/site.ts';
import { parseExportName } from './export-names.ts';
import { inExportOrder, latestExport, latestOfEachSeries } from './export-order.ts';
import { matchFiles } from './files.ts';
import type { Request } from './load-plan.ts';

export interface Chosen extends Pick<Request, 'wholeBy'> {
  /** In the order of reading. Whole exports that a later one replaces are left out. */
  paths: string[];
  wholes: Set<string>;
}

/** The files that the settings point to. `isFull` is the flag --full. */
export function configuredFiles(source: Source, isFull: boolean, site: Site, warn: Warn): Chosen {
  const match = (setting: 'files' | 'full', isNeeded: boolean): string[] =>
    source[setting].flatMap((pattern) => {
      const matches = matchFiles(pattern, site.directory);
      if (matches.length > 0) return matches;
      const place = site.place('sources', source.name, setting);
      if (isNeeded) throw new UserError(`${place}: no file matches ${pattern}.`);
      warn('No file matches a pattern', `${place}: ${pattern}`);
      return [];
    });
  if (source.full.length > 0) {
    const exports = new Set(match('full', false));
    if (isFull && exports.size === 0) match('full', true);
    const wholes = latestExport(inExportOrder([...exports]));
    const changes = inExportOrder([...new Set(match('files', false))].filter((path) => !exports.has(path)));
    return { paths: [...wholes, ...changes], wholes: new Set(wholes), wholeBy: 'full' };
  }
  // In a full load, a pattern that matches nothing any more would withdraw its records.
  const paths = inExportOrder([...new Set(match('files', isFull || source.complete))]);
  if (!source.complete) return isFull ? asWhole(paths) : { paths, wholes: new Set() };
  const wholes = latestOfEachSeries(paths);
  return { paths: wholes, wholes: new Set(wholes), wholeBy: 'complete' };
}

/** Files from the command line. One that the setting `full` matches brings the other parts of its export with it. */
export function namedFiles(source: Source, named: string[], isFull: boolean, { directory }: Site): Chosen {
  const paths = inExportOrder(named);
  if (isFull) return asWhole(paths);
  const exports = inExportOrder([...new Set(source.full.flatMap((pattern) => matchFiles(pattern, directory)))]);
  const isExport = (path: string): boolean => exports.includes(resolve(path));
  const last = paths.findLast(isExport);
  if (last === undefined) return { paths, wholes: new Set() };
  const { run } = parseExportName(last);
  const wholes = latestExport(exports.filter((path) => parseExportName(path).run === run));
  return { paths: [...wholes, ...paths.filter((path) => !isExport(path))], wholes: new Set(wholes), wholeBy: 'full' };
}

/** With --full, the oldest export is the whole one, and the later ones are changes to it. */
function asWhole(paths: string[]): Chosen {
  const runs = paths.map((path) => parseExportName(path).run);
  const first = runs.find(Boolean);
  const wholes = paths.filter((_, index) => runs[index] === undefined || runs[index] === first);
  return { paths, wholes: new Set(wholes), wholeBy: 'flag' };
}
