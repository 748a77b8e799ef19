import { appendFileSync, copyFileSync, createWriteStream, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import { createGunzip } from 'node:zlib';
import { benchLoad } from './load.ts';
import { type Bench, figure, median, PRESSMARK, printTable, type Run, run, secondsSince } from './measure.ts';
import { serving, waitFor, waitForAsk } from './server.ts';
import { CHANGED, timeUpdates } from './update.ts';

const RESTARTS = 3;

export async function benchSite({ scratch, records, fileOf, catmanduRate }: Bench): Promise<void> {
  const site = join(scratch, 'site');
  run([...PRESSMARK, 'init', site], scratch);
  // Waiting for a change asks faster than one client may.
  appendFileSync(join(site, 'pressmark.yaml'), 'rateLimit: 0\n');
  const first = run([...PRESSMARK, 'publish', '--site', site, fileOf(records)], scratch);
  const newExport = join(scratch, 'new-export.xml');
  copyFileSync(fileOf(records), newExport);
  const again = run([...PRESSMARK, 'publish', '--site', site, '--full', newExport], scratch);
  const row = (name: string, { seconds, megabytes }: Run): string[] => {
    const rate = records / seconds;
    return [name, figure(seconds, 1), figure(rate), figure(rate / catmanduRate, 1), figure(megabytes)];
  };
  printTable([
    [`A site of ${figure(records)} records`, 'Seconds', 'Records/s', '× Catmandu', 'Peak MB'],
    row('First publish, with search, SPARQL and dumps', first),
    row('A new export of the same records', again),
  ]);
  await benchRestart(site, scratch);
  await benchLoad(site, scratch);

  const { seconds } = median(await timeUpdates(site, scratch, newExport, records));
  const share = `1/${figure(first.seconds / seconds)} of the first publish`;
  console.log(
    `${CHANGED} changed records show in ARKs, search, OAI-PMH and SPARQL after ${figure(seconds, 1)} s, ${share}.`,
  );
}

async function benchRestart(site: string, scratch: string): Promise<void> {
  const restarts: { seconds: number }[] = [];
  while (restarts.length < RESTARTS) {
    await serving(site, async (url) => {
      const started = performance.now();
      await waitForAsk(url, '?record a <http://www.europeana.eu/schemas/edm/ProvidedCHO>');
      restarts.push({ seconds: secondsSince(started) });
    });
  }
  const [triples, count] = [join(scratch, 'all.nt'), join(scratch, 'count')];
  await serving(site, async (url) => {
    await waitFor(`${url}/health`, '');
    const { body } = await fetch(`${url}/dumps/all.nt.gz`);
    await pipeline(Readable.fromWeb(body as ReadableStream), createGunzip(), createWriteStream(triples));
  });
  const parsing = run([process.execPath, join(import.meta.dirname, 'parse-triples.js'), triples], scratch, {
    output: count,
  });
  const { seconds } = median(restarts);
  printTable([
    [`SPARQL over ${figure(Number(readFileSync(count, 'utf8')))} triples`, 'Seconds', 'Times sooner'],
    ['Oxigraph parses them', figure(parsing.seconds, 1), '1.0'],
    ['A restarted `serve` answers', figure(seconds, 1), figure(parsing.seconds / seconds, 1)],
  ]);
}
