// The index on disk beside Virtuoso: building, the queries that it was tuned on, and others.
import { cpSync, createWriteStream, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import { startVirtuoso } from '../test/support/virtuoso.ts';
import { figure, median, PRESSMARK, printTable, ROOT, runBeside, SHARED, secondsSince } from './measure.ts';
import { serving, waitFor, waitForAsk } from './server.ts';
import { megabytesIn } from './stages.ts';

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

export async function benchSparql(site: string, scratch: string): Promise<void> {
  const index = join(site, 'data/sparql');
  rmSync(index, { recursive: true, force: true });
  const built = await runBeside([...PRESSMARK, 'publish', '--site', site], scratch);
  for (const name of ['stories', 'queries'])
    cpSync(join(ROOT, 'examples', name), join(site, name), { recursive: true });

  const folder = join(scratch, 'virtuoso');
  const virtuoso = await startVirtuoso(folder, VIRTUOSO_MB);
  try {
    await serving(site, async (url) => {
      await waitFor(`${url}/health`, '"status":"ok"');
      await waitForAsk(url, '');
      await timeStory(url);

      const dump = join(folder, 'all.nt.gz');
      const { body } = await fetch(`${url}/dumps/all.nt.gz`);
      await pipeline(Readable.fromWeb(body as ReadableStream), createWriteStream(dump));
      const started = performance.now();
      await virtuoso.sql(`ld_dir('.', 'all.nt.gz', '${GRAPH}'); rdf_loader_run(); checkpoint;`);
      const loading = secondsSince(started);
      rmSync(dump);
      printTable([
        ['Loading', 'Seconds', 'Peak MB', 'Disk, MB'],
        ["Virtuoso's bulk loader, from the dump", figure(loading), '', figure(megabytesIn(folder))],
        ['Pressmark, from the catalogue', figure(built.seconds), figure(built.megabytes), figure(megabytesIn(index))],
      ]);

      const endpoints = [`${virtuoso.url}/sparql?default-graph-uri=${GRAPH}`, `${url}/sparql`];
      await compare('The twelve queries', join(SHARED, 'queries'), endpoints);
      await compare('Twenty more', join(ROOT, 'bench/queries'), endpoints);
    });
  } finally {
    await virtuoso.kill();
  }
}

async function timeStory(url: string): Promise<void> {
  const started = performance.now();
  const page = await (await fetch(`${url}/stories/${STORY}`)).text();
  const figures = page.split('<figure').length - 1;
  console.log(
    `The example story's first view, with ${figures} figures, takes ${figure(secondsSince(started), 2)} s.\n`,
  );
}

async function compare(title: string, folder: string, endpoints: string[]): Promise<void> {
  const rows: [name: string, theirs: number, ours: number][] = [];
  for (const file of readdirSync(folder).sort()) {
    const query = readFileSync(join(folder, file), 'utf8');
    const times: Timed[] = [];
    for (const endpoint of endpoints) times.push(await timed(endpoint, query));
    const [theirs, ours] = times as [Timed, Timed];
    const doubt = theirs.rows === ours.rows ? '' : ` (${theirs.rows} and ${ours.rows} rows)`;
    rows.push([basename(file, '.rq').replaceAll('-', ' ') + doubt, theirs.seconds, ours.seconds]);
  }
  const total = (column: 1 | 2): number => rows.reduce((sum, row) => sum + row[column], 0);
  rows.push(['**All**', total(1), total(2)]);
  printTable([
    [title, 'Virtuoso, ms', 'Pressmark, ms', 'Times as fast'],
    ...rows.map(([name, theirs, ours]) => [name, figure(theirs * 1000), figure(ours * 1000), figure(theirs / ours, 1)]),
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
    if (!response.ok) throw new Error(`${endpoint} answered ${response.status}: ${text.slice(0, 500)}\n${query}`);
    runs.push({ seconds, rows: isGraph ? text.trim().split('\n').length : JSON.parse(text).results.bindings.length });
  }
  return median(runs.slice(1));
}
