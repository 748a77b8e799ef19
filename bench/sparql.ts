// The index on disk beside Virtuoso: building, the queries that it was tuned on, and others.
import { cpSync, createWriteStream, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import { startVirtuoso } from '../test/support/virtuoso.ts';
import { figure, median, PRESSMARK, printTable, ROOT, type Run, SHARED, secondsSince } from './measure.ts';
import { serving, waitFor, waitForAsk } from './server.ts';
import { megabytesIn, watchedPublish } from './stages.ts';

const VIRTUOSO_MB = 4096;
const GRAPH = 'urn:bench';
const RUNS = 5;
/** A query that takes longer than this is not run again. */
const SLOW_SECONDS = 10;
const STORY = 'the-world-in-print';

interface Timed {
  seconds: number;
  rows: number;
}

export async function benchSparql(site: string, scratch: string, withVirtuoso: boolean = false): Promise<void> {
  for (const name of ['stories', 'queries'])
    cpSync(join(ROOT, 'examples', name), join(site, name), { recursive: true });
  const built = withVirtuoso && (await rebuild(site));
  await whenServed(site, async (url) => {
    await timeStory(url);
    if (!built) return compareAll({ Pressmark: `${url}/sparql` });
    const folder = join(scratch, 'virtuoso');
    const virtuoso = await startVirtuoso(folder, VIRTUOSO_MB);
    try {
      const dump = join(folder, 'all.nt.gz');
      const { body } = await fetch(`${url}/dumps/all.nt.gz`);
      await pipeline(Readable.fromWeb(body as ReadableStream), createWriteStream(dump));
      const started = performance.now();
      await virtuoso.sql(`ld_dir('.', 'all.nt.gz', '${GRAPH}'); rdf_loader_run(); checkpoint;`);
      const loading = secondsSince(started);
      rmSync(dump);
      printTable([
        ['Loading', 'Seconds', 'Peak MB', 'Disk, MB'],
        [
          "Virtuoso's bulk loader, from the dump",
          figure(loading),
          '',
          figure(statSync(join(folder, 'virtuoso.db')).size / 2 ** 20),
        ],
        [
          'Pressmark, from the catalogue',
          figure(built.seconds),
          figure(built.megabytes),
          figure(megabytesIn(join(site, 'data/sparql'))),
        ],
      ]);
      await compareAll({ Virtuoso: `${virtuoso.url}/sparql?default-graph-uri=${GRAPH}`, Pressmark: `${url}/sparql` });
    } finally {
      await virtuoso.kill();
    }
  });
}

/** Times the twelve queries again, on an index that small publishes have patched. */
export function benchPatchedSparql(site: string): Promise<void> {
  return whenServed(site, (url) =>
    compare('With those changes', join(SHARED, 'queries'), { Pressmark: `${url}/sparql` }),
  );
}

function rebuild(site: string): Promise<Run> {
  rmSync(join(site, 'data/sparql'), { recursive: true });
  return watchedPublish(PRESSMARK, site, []);
}

function whenServed(site: string, use: (url: string) => Promise<void>): Promise<void> {
  return serving(site, (url) =>
    waitFor(`${url}/health`, '"status":"ok"')
      .then(() => waitForAsk(url, ''))
      .then(() => use(url)),
  );
}

async function compareAll(endpoints: Record<string, string>): Promise<void> {
  await compare('The twelve queries', join(SHARED, 'queries'), endpoints);
  await compare('Twenty more', join(ROOT, 'bench/queries'), endpoints);
}

async function timeStory(url: string): Promise<void> {
  const started = performance.now();
  const page = await (await fetch(`${url}/stories/${STORY}`)).text();
  const figures = page.split('<figure').length - 1;
  console.log(
    `The example story's first view, with ${figures} figures, takes ${figure(secondsSince(started), 2)} s.\n`,
  );
}

async function compare(title: string, folder: string, endpoints: Record<string, string>): Promise<void> {
  const rows: [name: string, seconds: number[]][] = [];
  for (const file of readdirSync(folder).sort()) {
    const query = readFileSync(join(folder, file), 'utf8');
    const times: Timed[] = [];
    for (const endpoint of Object.values(endpoints)) times.push(await timed(endpoint, query));
    const counts = new Set(times.map((one) => one.rows));
    const doubt = counts.size > 1 ? ` (${[...counts].join(' and ')} rows)` : '';
    rows.push([basename(file, '.rq').replaceAll('-', ' ') + doubt, times.map(({ seconds }) => seconds)]);
  }
  const names = Object.keys(endpoints);
  rows.push(['**All**', names.map((_, column) => rows.reduce((sum, [, times]) => sum + (times[column] as number), 0))]);
  const ratio = ([theirs = 0, ours]: number[]): string[] => (ours ? [figure(theirs / ours, 1)] : []);
  printTable([
    [title, ...names.map((name) => `${name}, ms`), ...(names.length > 1 ? ['Times as fast'] : [])],
    ...rows.map(([name, times]) => [name, ...times.map((seconds) => figure(seconds * 1000)), ...ratio(times)]),
  ]);
}

/** The median of several runs after a first one, each until the whole result has come. */
async function timed(endpoint: string, query: string): Promise<Timed> {
  const isGraph = /^CONSTRUCT/m.test(query);
  const runs: Timed[] = [];
  while (runs.length <= RUNS && !(runs.length > 1 && (runs[1] as Timed).seconds > SLOW_SECONDS)) {
    const started = performance.now();
    const accept = isGraph ? 'application/n-triples' : 'application/sparql-results+json';
    const response = await fetch(endpoint, {
      method: 'POST',
      body: new URLSearchParams({ query }),
      headers: { accept },
    });
    const text = await response.text();
    const seconds = secondsSince(started);
    if (!response.ok) {
      // The table then shows the time until the failure, and that the numbers of rows differ.
      console.error(`${endpoint} answered ${response.status}: ${text.slice(0, 200)}`);
      return { seconds, rows: Number.NaN };
    }
    runs.push({ seconds, rows: isGraph ? text.trim().split('\n').length : JSON.parse(text).results.bindings.length });
  }
  return median(runs.slice(1));
}
