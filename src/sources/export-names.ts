// What the names of export files say, as in incremental_1234_20240501_021500[055]_delete.tar.gz, and the dates and
// the order that follow from that.
import { basename, dirname } from 'node:path';
import { GUESSED, KINDS, TIME_LENGTH } from '../catalogue/export-dates.ts';

const ENDS_IN_DELETE = /_delete(?:_\d+)?(?:\.\w+)*(?:$|[\s)])/i;
const EXTENSIONS = /(?:\.[a-z]\w*)+$/i;
const [MONTH, DAY, HOUR, SIXTY] = ['0[1-9]|1[0-2]', '0[1-9]|[12]\\d|3[01]', '[01]\\d|2[0-3]', '[0-5]\\d'];
const JOINED_TIME = `T?(?:${HOUR})(?:${SIXTY}){0,2}`;
const SEPARATE_TIME = `[T_ .-](?:${HOUR})(?:[:._-]?${SIXTY}){2}|[T_ .-](?:${HOUR})[:.]?${SIXTY}|T(?:${HOUR})-${SIXTY}`;
/** An earlier date, as in letter_1923-05-01.xml, is that of a document and not of an export. */
const DATE = new RegExp(
  `(?<!\\d)(?:(?<day>20\\d\\d(?<mark>[._-]?)(?:${MONTH})\\k<mark>(?:${DAY}))(?<time>${SEPARATE_TIME}|${JOINED_TIME})?` +
    `|(?<month>20\\d\\d-?(?:${MONTH})))(?!\\d)(?:\\[\\d+\\])?`,
  'g',
);
const KIND = /_(new|updated?|delete)(?=(?:_\d+)?$)/i;
/** Alma numbers each run of a publishing job, and puts that number in the names of all its files. */
const JOB = /\d{8,}/;
const PART = /(?<!\d)(?<number>\d{1,5})(?:[_ -]?of[_ -]?(?<total>\d{1,5}))?$/i;

interface ExportName {
  /** The day, written as 20240501, or 202405 if the name gives only a month. */
  day?: string;
  /** The time, written as 021500. */
  time?: string;
  /** The files of one export have this in common: their job number, or else their day. */
  run?: string;
  /** The name without its date, job number and extension. The matching file of the next export has it too. */
  undatedName: string;
  /** The undated name without its file number, and without `_new` or `_delete`. */
  series: string;
  /** Whether it ends in `_new`, `_update` or `_delete`, as Alma's names do. */
  hasKind: boolean;
  part?: number;
  /** The number of files in the export, if the name ends like `7of12`. */
  totalParts?: number;
}

/** Whether the name marks every record in the file as a deletion, whatever its leader says. */
export function hasDeletions(file: string): boolean {
  return ENDS_IN_DELETE.test(basename(file));
}

export function parseExportName(path: string): ExportName {
  const stem = basename(path).replace(EXTENSIONS, '');
  const own = lastDateIn(stem);
  const folder = basename(dirname(path));
  const ofFolder = lastDateIn(folder);
  // A folder such as "migration-20240101" may hold files of any later date.
  const date = (own ?? (ofFolder?.[0] === folder ? ofFolder : undefined))?.groups;
  const day = (date?.day ?? date?.month)?.replace(/\D/g, '');
  const time = date?.time?.replace(/\D/g, '');
  // Four digits at the end may be a file's number as well as a time.
  const mayBePart = own && /^[_-]\d{4}$/.test(date?.time ?? '') && stem.endsWith(own[0]) ? date?.time : '';
  const undated = own ? `${stem.slice(0, own.index)}#${mayBePart}${stem.slice(own.index + own[0].length)}` : stem;
  const hasKind = KIND.test(undated);
  const job = day && hasKind ? JOB.exec(undated)?.[0] : undefined;
  const undatedName = job ? undated.replace(job, '#') : undated;
  const { number, total } = PART.exec(undatedName)?.groups ?? {};
  return {
    day,
    time: time?.padEnd(6, '0'),
    run: job ?? day,
    undatedName,
    series: undatedName
      .replace(KIND, '')
      .replace(PART, '')
      .replace(/[_ .-]+$/, ''),
    hasKind,
    part: number === undefined ? undefined : Number(number),
    totalParts: total === undefined ? undefined : Number(total),
  };
}

/** Finds the last date in a name, so that a period such as changes_20240501_to_20240502 is dated by its end. */
function lastDateIn(name: string): RegExpExecArray | undefined {
  // A mistyped year would otherwise outrank every export for decades.
  const dates = [...name.matchAll(DATE)].filter(([text]) => Number(text.slice(0, 4)) <= new Date().getFullYear() + 1);
  return dates.findLast(({ groups }) => groups?.day) ?? dates.at(-1);
}

export interface MissingFiles {
  missing: string[];
  /** It is 'part' if a file is certainly missing, and 'last parts' if the files may have been left out on purpose. */
  lacks?: 'part' | 'last parts';
}

/** Finds the files that a whole export lacks, judging by its numbering and by the whole export before it. */
export function missingFiles(paths: string[], previous: string[]): MissingFiles {
  const skippedBefore = new Set(skippedParts(previous));
  const skipped = skippedParts(paths).filter((name) => !skippedBefore.has(name));
  const undatedNameOf = (path: string): string => parseExportName(path).undatedName;
  const undatedNames = new Set([...paths, ...skipped].map(undatedNameOf));
  // An export that shares no name with the one before it is named in another way.
  const gone = previous.some((path) => undatedNames.has(undatedNameOf(path)))
    ? previous.filter((path) => !undatedNames.has(undatedNameOf(path)))
    : [];
  const isExpected = ({ day, part }: ExportName): boolean => !!day || part !== undefined;
  const hasFewer = gone.map(parseExportName).some(isExpected);
  // Without a date or a total, the numbers may be those of documents, such as finding aids, and have gaps.
  const isCertain = skipped.length > 0 && paths.map(parseExportName).some(({ day, totalParts }) => day || totalParts);
  return {
    missing: [...skipped, ...gone.map((path) => basename(path))],
    lacks: isCertain ? 'part' : hasFewer || skipped.length > 0 ? 'last parts' : undefined,
  };
}

/** The names of the files that the numbering skips. */
function skippedParts(paths: string[]): string[] {
  const sets = new Map<string, { path: string; name: ExportName; parts: Set<number> }>();
  for (const path of paths) {
    const name = parseExportName(path);
    if (name.part === undefined) continue;
    const key = `${name.run} ${name.undatedName.replace(PART, '')}`;
    const set = sets.get(key) ?? { path, name, parts: new Set() };
    sets.set(key, set);
    set.parts.add(name.part);
  }
  return [...sets.values()].flatMap(({ path, name: { totalParts }, parts }) => {
    const last = totalParts ?? Math.max(...parts);
    // Numbers that lie far apart, such as years or the codes of branches, do not count files.
    if (totalParts === undefined && (parts.size < 2 || parts.size < last / 2)) return [];
    const numbers = Array.from({ length: parts.has(0) ? last - 1 : last }, (_, index) => index + 1);
    return numbers.filter((number) => !parts.has(number)).map((number) => withPart(basename(path), number));
  });
}

function withPart(name: string, number: number): string {
  const stem = name.replace(EXTENSIONS, '');
  const renumber = (part: string): string =>
    part.replace(/^\d+/, (digits) => String(number).padStart(digits.startsWith('0') ? digits.length : 0, '0'));
  return stem.replace(PART, renumber) + name.slice(stem.length);
}

/** This date sorts before that of every export. */
export const NO_DATE = '';

/**
 * The date of a file of changes, if its name has one. Without a time it counts from the end of its day, and a whole
 * export from the start: a change that is applied needlessly is mended by the next one, but one that is dropped is lost.
 */
export function dateOfChanges(path: string): string | undefined {
  const { day, time = '240000' } = parseExportName(path);
  const name = basename(path).replace(/\d+/g, (digits) => digits.padStart(6, '0'));
  return day && day.padEnd(8, '9') + time + (hasDeletions(path) ? KINDS.deletions : KINDS.changes) + name;
}

/** The date of a file of a whole export, if its name has one. */
export function dateOfWhole(path: string): string | undefined {
  const { day, time = '000000' } = parseExportName(path);
  return day && day.padEnd(8, '0') + time + KINDS.whole;
}

/** A date later than `latest`, for input without a dated name. `made` is when it was made, if that is known. */
export function dateAfter(latest: string, made?: Date): string {
  // The names of exports are in the library's own time.
  const local = made && new Date(made.getTime() - made.getTimezoneOffset() * 60_000);
  const time = local?.toISOString().replace(/\D/g, '').slice(0, TIME_LENGTH) ?? '0'.repeat(TIME_LENGTH);
  const start = latestOf([time, timeOf(latest)]) + KINDS.undated;
  const count = latest.startsWith(start) ? Number.parseInt(latest.slice(start.length), 10) + 1 : 0;
  return start + String(count).padStart(9, '0') + (made ? '' : GUESSED);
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

/** Sorts dated files oldest first. Undated files keep their places, but deletions follow the rest of their export. */
export function inExportOrder(paths: string[]): string[] {
  const dates = new Map(paths.map((path) => [path, dateOfChanges(path) ?? NO_DATE]));
  const dated = paths
    .filter((path) => dates.get(path))
    .sort((a, b) => compareDates(dates.get(a) as string, dates.get(b) as string));
  const undated = paths.filter((path) => !dates.get(path));
  const series = undated.map((path) => parseExportName(path).series);
  const lastOfSeries = new Map(series.map((name, index) => [name, index]));
  const places = new Map(
    undated.map((path, i) => [path, hasDeletions(path) ? (lastOfSeries.get(series[i] as string) ?? i) + 0.5 : i]),
  );
  undated.sort((a, b) => (places.get(a) as number) - (places.get(b) as number));
  return paths.map((path) => (dates.get(path) ? dated : undated).shift() as string);
}

/** Picks the files of the latest export, and those that have no date. The paths must be in export order. */
export function latestExport(paths: string[]): string[] {
  const names = paths.map(parseExportName);
  const run = names.findLast(({ day }) => day)?.run;
  // Of two exports on one day, the later one's version of each file counts.
  const times = new Map(names.filter((name) => name.run === run).map(({ undatedName, time }) => [undatedName, time]));
  return paths.filter((_, index) => {
    const name = names[index];
    return !name?.day || (name.run === run && name.time === times.get(name.undatedName));
  });
}

/** Gives the latest export of each series, so books_20240501 does not replace maps_20240401. Alma has one series. */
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

export function compareDates(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
