import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '../catalogue/content.ts';
import { UserError, type Warn } from '../problems.ts';
import { type Remote, remoteOf } from '../site/secrets.ts';
import type { Site, Source } from '../site/site.ts';
import { holdsDeletions, inExportOrder, latestExport } from '../sources/alma.ts';
import { matchFiles, type NamedFile } from '../sources/files.ts';
import { harvest } from '../sources/harvest.ts';
import { download, patiently, type Version } from '../sources/http.ts';
import { LoadedFiles } from '../sources/loaded-files.ts';
import { appendRecords } from '../sources/record-file.ts';
import { fileError } from '../text-file.ts';

/** What to load into one source. */
export interface Load {
  source: Source;
  /** Without these, whatever is new where the source's settings point. */
  files?: string[];
  /** It is all that the source has, so that absent records are withdrawn. Nothing is passed over as loaded before. */
  full: boolean;
}

export interface Gathered {
  files: (string | NamedFile)[];
  full: boolean;
  /** To save with the records. */
  marks: Map<string, unknown>;
  /** How many files and downloads were passed over, as they were loaded before. */
  known: number;
}

export interface Gathering {
  site: Site;
  /** From earlier loads of this source. */
  marks: Map<string, unknown>;
  /** For what is downloaded. */
  folder: string;
  warn: Warn;
}

/** The mark that says by which settings a source's files were read. */
const READING = 'reading';

/** Brings a load's input to local files. */
export async function gather({ source, files, full }: Load, gathering: Gathering): Promise<Gathered> {
  const reading = readingOf(source);
  // A catalogue from before this mark existed is taken to have been read as now.
  const earlier = gathering.marks.get(READING) ?? reading;
  if (files) {
    const loaded = new LoadedFiles(gathering.marks, gathering.site.directory);
    await loaded.due(files);
    // The source's other files have yet to be read in a new way.
    const marks = new Map<string, unknown>(loaded.newMarks).set(READING, earlier);
    return { files: inExportOrder(files), full, marks, known: 0 };
  }
  if (source.sql || source.html) return gatherRecords(source, gathering);
  const gathered = await gatherNews(source, gathering, full, earlier !== reading);
  gathered.marks.set(READING, reading);
  return gathered;
}

/** Options that are not set are left out, so that one added by a later release changes nothing. */
function readingOf({ reading, mapping }: Source): string {
  const settings = { ...reading, id: mapping.id };
  return digestOf(JSON.stringify(settings, Object.keys(settings).sort()));
}

/** A database or a website gives all that it has, each time. */
async function gatherRecords(source: Source, { site, folder, warn }: Gathering): Promise<Gathered> {
  const path = join(folder, 'records.jsonl');
  makeFolder(folder);
  appendRecords(path, []);
  let full = true;
  if (source.sql) {
    const { readDatabase } = await import('../sources/sql/sql.ts');
    await readDatabase(source.sql, source, site, path, warn);
  } else if (source.html) {
    const { crawl } = await import('../sources/html/crawl.ts');
    full = await crawl(source.html, source, site, path, warn);
  }
  return { files: [{ path, name: `source "${source.name}"`, isGathered: true }], full, marks: new Map(), known: 0 };
}

/** With `again`, nothing is passed over as loaded before. */
async function gatherNews(source: Source, gathering: Gathering, full: boolean, again: boolean): Promise<Gathered> {
  const isWhole = full || source.complete;
  // Only a whole list shows what is absent from a repository.
  const everything = full || again || (source.complete && source.oai !== undefined);
  const news = await gatherConfigured(source, gathering, isWhole, everything);
  if (!isWhole || (news.files.length === 0 && !source.oai)) return news;
  // One new part means that all must be read, or the records of the others would seem absent.
  return { ...(news.known > 0 ? await gatherConfigured(source, gathering, true, true) : news), full: true };
}

async function gatherConfigured(
  source: Source,
  gathering: Gathering,
  isWhole: boolean,
  everything: boolean,
): Promise<Gathered> {
  const { site, marks, folder } = gathering;
  const matches = matchAll(source, gathering, isWhole);
  const loaded = new LoadedFiles(marks, site.directory);
  const due = new Set(await loaded.due(matches));
  const current = source.complete ? latestExport(matches) : matches;
  const files = current.filter((path) => everything || due.has(path));
  const gathered: Gathered = { files, full: false, marks: loaded.newMarks, known: current.length - files.length };
  if (source.url.length === 0 && !source.oai) return gathered;

  makeFolder(folder);
  const remote = (address: string): Remote => remoteOf(address, source, site.place('sources', source.name));
  for (const [index, from] of source.url.map(remote).entries()) {
    // By a digest, since the address may be a secret.
    const name = `url ${digestOf(from.url)}`;
    const path = join(folder, `download-${index}`);
    const known = everything ? undefined : (marks.get(name) as Version | undefined);
    const url = new URL(from.url);
    const version = await patiently(from, () => download(from, url, path, { known }));
    // Even for the same bytes, or a file that was only touched would be downloaded every time.
    if (version) gathered.marks.set(name, version);
    if (!version || version.sha256 === known?.sha256) gathered.known++;
    else
      gathered.files.push({
        path,
        name: from.shownAs,
        holdsDeletions: holdsDeletions(url.pathname),
        secrets: from.secrets,
      });
  }
  if (source.oai) {
    const from = remote(source.oai.url);
    const name = `oai ${digestOf(JSON.stringify([from.url, source.oai.metadataPrefix, source.oai.set]))}`;
    const since = everything ? undefined : (marks.get(name) as string | undefined);
    const { pages, responseDate } = await harvest(from, source.oai, since, folder);
    gathered.files = gathered.files.concat(pages);
    gathered.marks.set(name, responseDate);
  }
  return gathered;
}

function makeFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw fileError(folder, error);
  }
}

function matchAll(source: Source, { site, warn }: Gathering, isWhole: boolean): string[] {
  const paths = source.files.flatMap((pattern) => {
    const matches = matchFiles(pattern, site.directory);
    if (matches.length > 0) return matches;
    const place = site.place('sources', source.name, 'files');
    // In a full load, a part that has gone missing would withdraw its records.
    if (isWhole) throw new UserError(`${place}: no file matches ${pattern}.`);
    warn('No file matches a pattern', `${place}: ${pattern}`);
    return [];
  });
  return inExportOrder([...new Set(paths)]);
}
