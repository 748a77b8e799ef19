// Decides which of a source's exports to read, and as of when. What is live then follows from these dates alone: a
// record shows the latest export that names it, and is withdrawn if a later whole export does not.
import { dateAfter, dateOfChanges, dateOfWhole, earliestOf, latestOf, NO_DATE } from './export-names.ts';
import type { NamedFile } from './files.ts';

/** A file or download that a source offers. */
export interface Offer {
  file: NamedFile;
  /** The path whose name may have a date. A download has none. */
  path?: string;
  /** Whether its content differs from what was loaded, or it was never loaded. */
  isNew: boolean;
  /** The date under which it was loaded. A catalogue of format 2 did not keep that. */
  loadedAs?: string;
  /** It is a part of the whole export. */
  isWhole: boolean;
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
  /** How the whole export was chosen: by the setting `full`, by `complete`, or by --full alone. */
  wholeBy?: 'full' | 'complete' | 'flag';
  /** Why files are read although they were loaded before, if they are. */
  again?: 'named' | 'asked' | 'settings';
}

export interface Plan<Planned> {
  /** The export date of each offer. */
  dates: Map<Planned, string>;
  /** The offers to read, in order. */
  due: Planned[];
  /** The date of the whole export, if this load brings one. */
  wholeDate?: string;
  /** How many offers are new, but older than the whole export. */
  superseded: number;
  latest: string;
}

/** The offers must be in export order. */
export function planLoad<Planned extends Offer>(
  offers: Planned[],
  loaded: LoadedDates,
  { wholeBy, again }: Request,
): Plan<Planned> {
  // --full guesses that the oldest dated file is whole. It is not if an undated whole export has replaced it since.
  const hasUndatedWhole = offers.some((offer) => offer.loadedAs === loaded.whole && !ownDate(offer));
  const isReplaced = (offer: Planned): boolean =>
    wholeBy === 'flag' && hasUndatedWhole && (ownDate(offer) ?? loaded.whole) < loaded.whole;
  const wholes = offers.filter((offer) => offer.isWhole && !isReplaced(offer));
  const isAsked = again === 'named' || again === 'asked' || wholes.some(({ isNew }) => isNew);
  const shared = dateOfWholeExport(wholes, loaded, wholeBy);
  const dates = new Map<Planned, string>();
  let { latest } = loaded;
  const firstDated = offers.findIndex(ownDate);
  for (const [index, offer] of offers.entries()) {
    const own = ownDate(offer);
    let date = offer.isWhole && !isReplaced(offer) && (own || wholeBy !== 'flag') ? shared : own;
    // With --full, as in "all.xml changes_20240501.xml", the dated files go on top of a new one that is read before them.
    if (wholeBy === 'flag' && offer.isNew && index < firstDated) date = latestOf([shared ?? NO_DATE, loaded.whole]);
    // Without a date in its name, an export counts as made just before it is first loaded.
    if (!date) date = offer.isNew || again === 'named' ? dateAfter(latest) : (offer.loadedAs ?? NO_DATE);
    // An undated part belongs to the whole export that is asked for, however long ago it was loaded.
    if (offer.isWhole && !own && isAsked && date !== shared) date = latestOf([date, loaded.whole]);
    dates.set(offer, date);
    latest = latestOf([latest, date]);
  }
  const dateOf = (offer: Planned): string => dates.get(offer) as string;

  const offered = isAsked || again ? earliestOf(wholes.map(dateOf)) : undefined;
  const wholeDate = offered !== undefined && offered >= loaded.whole ? offered : undefined;
  const wanted = offers.filter((offer) => again || offer.isNew || (offer.isWhole && offered !== undefined));
  const current = wanted.filter((offer) => dateOf(offer) >= (wholeDate ?? loaded.whole));
  // Nothing says which records came from a file that has no date in the catalogue, so it is read again after an older one.
  const earliest = earliestOf(current.flatMap((offer) => (ownDate(offer) ? dateOf(offer) : [])));
  const isUnprotected = (offer: Planned): boolean =>
    offer.loadedAs === undefined && earliest !== undefined && dateOf(offer) > earliest;
  const due = new Set([...current, ...offers.filter(isUnprotected)]);
  return {
    dates,
    due: offers.filter((offer) => due.has(offer)),
    wholeDate,
    superseded: wanted.length - current.length,
    latest,
  };
}

function ownDate({ path }: Offer): string | undefined {
  return path === undefined ? undefined : dateOfChanges(path);
}

/** The one date of all the parts, if any has a date in its name. */
function dateOfWholeExport(wholes: Offer[], loaded: LoadedDates, wholeBy: Request['wholeBy']): string | undefined {
  const dates = wholes.flatMap(({ path }) => (path && dateOfWhole(path)) || []);
  if (dates.length === 0) return undefined;
  // An export that takes hours lacks what changed after it began. A complete source may join several exports.
  const date = wholeBy === 'complete' ? latestOf(dates) : (earliestOf(dates) as string);
  // A part that comes or goes does not make the export that was loaded any older.
  return wholes.some(({ loadedAs }) => loadedAs === loaded.whole) ? latestOf([date, loaded.whole]) : date;
}
