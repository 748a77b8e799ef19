// A large catalogue beside one a tenth and one a hundredth of its size.
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { benchAnswers } from './answers.ts';
import { timeCatmandu } from './conversion.ts';
import { benchEngines } from './engines.ts';
import { type Bench, figure, median, PRESSMARK, printTable, run } from './measure.ts';
import { benchRoutes } from './routes.ts';
import { serving, waitFor } from './server.ts';
import { benchPatchedSparql, benchSparql } from './sparql.ts';
import { residentMegabytes, type Stage, stagesOf, wholeOf } from './stages.ts';
import { timeUpdates } from './update.ts';

const SETTINGS = 'rateLimit: 0\nrequestLog: false\n';
/** The size of a nightly change. */
const CHANGED = 1000;

export async function benchScale(
  bench: Omit<Bench, 'catmanduRate'>,
  peers: { virtuoso?: boolean; engines?: boolean },
): Promise<void> {
  const { scratch, records, fileOf } = bench;
  const sizes = [records / 100, records / 10, records].map(Math.ceil);
  const [small = '', , large = ''] = sizes.map((size) => join(scratch, `site-${size}`));
  const catmandu: { seconds: number; rate: number }[] = [];
  const published: Stage[][] = [];
  for (const size of sizes) {
    const site = join(scratch, `site-${size}`);
    mkdirSync(site);
    writeFileSync(join(site, 'pressmark.yaml'), SETTINGS);
    const file = fileOf(size);
    // Between the publishes, so that a slow spell of the machine falls on both.
    catmandu.push(timeCatmandu(bench));
    // The smallest is only for comparing answers.
    if (size === sizes[0]) run([...PRESSMARK, 'publish', '--site', site, file], scratch);
    else published.push(await stagesOf(PRESSMARK, site, [file]));
  }
  const { rate } = median(catmandu);
  console.log(`Catmandu converts ${figure(rate)} records a second.\n`);
  printStages(sizes.slice(1), published, rate);

  const newExport = join(scratch, 'new-export.xml');
  renameSync(fileOf(records), newExport);
  const again = run([...PRESSMARK, 'publish', '--site', large, '--full', newExport], scratch);
  rmSync(newExport);
  console.log(`A new export of the same records takes ${figure(again.seconds)} s and ${figure(again.megabytes)} MB.\n`);

  await serving(small, (smallUrl) =>
    serving(large, async (url, pid) => {
      await Promise.all([waitFor(`${smallUrl}/health`, ''), waitFor(`${url}/health`, '')]);
      await benchAnswers({ url: smallUrl, records: sizes[0] as number }, { url, records });
      printTable([['Route', figure(sizes[0] as number), figure(records)], ...(await benchRoutes(smallUrl, url))]);
      console.log(`The server then has ${figure(residentMegabytes(pid))} MB.\n`);
    }),
  );
  await benchSparql(large, scratch, peers.virtuoso);
  const { seconds } = median(
    await timeUpdates(large, scratch, fileOf(sizes[1] as number), sizes[1] as number, CHANGED),
  );
  console.log(
    `${figure(CHANGED)} changed records show in ARKs, search, OAI-PMH and SPARQL after ${figure(seconds, 1)} s.\n`,
  );
  await benchPatchedSparql(large);
  if (peers.engines) await benchEngines(large, records, scratch, SETTINGS);
}

function printStages(sizes: number[], published: Stage[][], catmanduRate: number): void {
  const rows = sizes.flatMap((size, index) => {
    const stages = published[index] as Stage[];
    return [...stages, wholeOf(stages)].map(({ name, seconds, megabytes, disk }) => [
      name,
      ...[figure(size), figure(seconds, 1), figure((1e6 * seconds) / size), figure(size / seconds / catmanduRate, 1)],
      ...[figure(megabytes), figure(disk.peak), figure(disk.end)],
    ]);
  });
  const head = ['Records', 'Seconds', 'µs a record', '× Catmandu', 'Peak MB', 'Peak disk MB', 'Disk after, MB'];
  printTable([['First publish', ...head], ...rows]);
}
