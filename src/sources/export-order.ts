// The order of a source's exports. An export date is a string that sorts: a day and time of 14 digits, a digit for
// the kind of export, and then whatever breaks a tie.
import { basename } from 'node:path';
import { hasDeletions, parseExportName } from './export-names.ts';

/** At one moment, a whole export comes first, then changes, then deletions, then whatever had no date of its own. */
const [WHOLE, CHANGES, DELETIONS, UNDATED] = ['0', '1', '2', '9'];
const TIME_LENGTH = 14;

/** This date sorts before that of every export. */
export const NO_DATE = '';

/**
 * The date of a file of changes, if its name has one. Without a time it counts from the end of its day, and a whole
 * export from the start: a change that is applied needlessly is mended by the next one, but one that is dropped is lost.
 */
export function dateOfChanges(path: string): string | undefined {
  const { day, time = '240000' } = parseExportName(path);
  const name = basename(path).replace(/\d+/g, (digits) => digits.padStart(6, '0'));
  return day && day.padEnd(8, '9') + time + (hasDeletions(path) ? DELETIONS : CHANGES) + name;
}

/** The date of a part of a whole export, if its name has one. */
export function dateOfWhole(path: string): string | undefined {
  const { day, time = '000000' } = parseExportName(path);
  return day && day.padEnd(8, '0') + time + WHOLE;
}

/** A date later than `latest`, for input without a dated name. `made` is when it was made, if that is known. */
export function dateAfter(latest: string, made?: Date): string {
  // The names of exports are in the library's own time.
  const local = made && new Date(made.getTime() - made.getTimezoneOffset() * 60_000);
  const time = local?.toISOString().replace(/\D/g, '').slice(0, TIME_LENGTH) ?? '0'.repeat(TIME_LENGTH);
  const start = latestOf([time, timeOf(latest)]) + UNDATED;
  const count = latest.startsWith(start) ? Number(latest.slice(start.length)) + 1 : 0;
  return start + String(count).padStart(9, '0');
}

export function timeOf(date: string): string {
  return date.slice(0, TIME_LENGTH);
}

export function latestOf(dates: string[]): string {
  return dates.toSorted().at(-1) ?? NO_DATE;
}

export function earliestOf(dates: string[]): string | undefined {
  return dates.toSorted()[0];
}

/** Dated files go oldest first. The others keep their places, but deletions follow the rest of their own export. */
export function inExportOrder(paths: string[]): string[] {
  const dates = new Map(paths.map((path) => [path, dateOfChanges(path) ?? NO_DATE]));
  const dated = paths
    .filter((path) => dates.get(path))
    .sort((a, b) => compare(dates.get(a) as string, dates.get(b) as string));
  const undated = paths.filter((path) => !dates.get(path));
  const series = undated.map((path) => parseExportName(path).series);
  const lastOfSeries = new Map(series.map((name, index) => [name, index]));
  const places = new Map(
    undated.map((path, i) => [path, hasDeletions(path) ? (lastOfSeries.get(series[i] as string) ?? i) + 0.5 : i]),
  );
  undated.sort((a, b) => (places.get(a) as number) - (places.get(b) as number));
  return paths.map((path) => (dates.get(path) ? dated : undated).shift() as string);
}

/** The parts of the latest export among these files, with those that have no date. They must be in export order. */
export function latestExport(paths: string[]): string[] {
  const names = paths.map(parseExportName);
  const run = names.findLast(({ day }) => day)?.run;
  // Of two exports on one day, the later has the last word on each part.
  const times = new Map(names.filter((name) => name.run === run).map(({ slot, time }) => [slot, time]));
  return paths.filter((_, index) => {
    const name = names[index];
    return !name?.day || (name.run === run && name.time === times.get(name.slot));
  });
}

/** Gives the latest export of each series, so that books_20240501 does not replace maps_20240401. Alma's exports are all of one series. */
export function latestOfEachSeries(paths: string[]): string[] {
  const bySeries = new Map<string, string[]>();
  for (const path of paths) {
    const { hasKind, series } = parseExportName(path);
    const key = hasKind ? '' : series;
    const members = bySeries.get(key) ?? [];
    bySeries.set(key, members);
    members.push(path);
  }
  const latest = new Set([...bySeries.values()].flatMap(latestExport));
  return paths.filter((path) => latest.has(path));
}

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
