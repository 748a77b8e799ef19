// A published site moves to each remote engine by a change of its settings.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { ReadableStream } from 'node:stream/web';
import { createGunzip } from 'node:zlib';
import { OpenSearch } from '../test/support/opensearch.ts';
import { startVirtuoso } from '../test/support/virtuoso.ts';
import { benchSearch } from './answers.ts';
import { figure, PRESSMARK, printTable, runBeside, secondsSince } from './measure.ts';
import { serving, waitFor } from './server.ts';
import { megabytesIn } from './stages.ts';

const VIRTUOSO_MB = 4096;
const JAVA_OPTIONS = ['-Xms2g', '-Xmx2g'];
const OWN_SUBJECT = '<http://127.0.0.1:8080/ark:';

export async function benchEngines(site: string, records: number, scratch: string, settings: string): Promise<void> {
  const configure = (more: object): void => {
    const lines = Object.entries(more).map(([name, value]) => `${name}: ${JSON.stringify(value)}\n`);
    writeFileSync(join(site, 'pressmark.yaml'), settings + lines.join(''));
  };
  const rows: string[][] = [];
  const fill = async (name: string): Promise<string[]> => {
    const { seconds, megabytes } = await runBeside([...PRESSMARK, 'publish', '--site', site], scratch);
    return [name, figure(seconds), figure(records / seconds), figure(megabytes)];
  };

  const folder = join(scratch, 'virtuoso');
  const virtuoso = await startVirtuoso(folder, VIRTUOSO_MB);
  try {
    Object.assign(process.env, virtuoso.env);
    configure({ sparql: { store: virtuoso.settings, timeout: 300 } });
    const row = await fill('Virtuoso');
    await serving(site, (url) => whenReady(url).then(() => compareCounts(url)));
    await virtuoso.sql('checkpoint;');
    rows.push([...row, figure(megabytesIn(folder))]);
  } finally {
    await virtuoso.kill();
  }

  const openSearch = new OpenSearch(JAVA_OPTIONS);
  try {
    await openSearch.start();
    configure({ search: { url: openSearch.url } });
    const row = await fill('OpenSearch');
    await serving(site, (url) => whenReady(url).then(() => benchSearch('OpenSearch', { url, records })));
    rows.push([...row, figure(megabytesIn(join(openSearch.home, 'data')))]);
  } finally {
    await openSearch.remove();
  }
  printTable([
    [
      `Filling an engine with ${figure(records)} records`,
      'Seconds',
      'Records/s',
      'Peak MB of `publish`',
      'Its disk, MB',
    ],
    ...rows,
  ]);
}

function whenReady(url: string): Promise<void> {
  return waitFor(`${url}/health`, '"status":"ok"');
}

async function compareCounts(url: string): Promise<void> {
  const started = performance.now();
  const query = encodeURIComponent('SELECT (COUNT(*) AS ?n) { ?s ?p ?o }');
  const answer = await (await fetch(`${url}/sparql?format=csv&query=${query}`)).text();
  const seconds = secondsSince(started);
  const [counted, dumped] = [Number(answer.split('\n')[1]), await triplesInDump(url)];
  if (counted !== dumped) throw new Error(`The dump has ${dumped} triples, and /sparql answers: ${answer}`);
  console.log(
    `Through /sparql, Virtuoso counts ${figure(counted)} triples in ${figure(seconds, 1)} s, as the dump has.\n`,
  );
}

/** Only those about other things than the records, such as an authority's label, can stand in it twice. */
async function triplesInDump(url: string): Promise<number> {
  const { body } = await fetch(`${url}/dumps/all.nt.gz`);
  const lines = createInterface(Readable.fromWeb(body as ReadableStream).pipe(createGunzip()));
  const shared = new Set<string>();
  let own = 0;
  lines.on('line', (line) => {
    if (line.startsWith(OWN_SUBJECT)) own++;
    // A copy, or it would keep its whole chunk in memory.
    else if (line && !shared.has(line)) shared.add(Buffer.from(line).toString());
  });
  await new Promise((resolve) => lines.on('close', resolve));
  return own + shared.size;
}
