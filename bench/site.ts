import { appendFileSync, copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { benchLoad } from './load.ts';
import { type Bench, figure, median, PRESSMARK, printTable, type Run, run, secondsSince } from './measure.ts';
import { serving, waitForAsk } from './server.ts';
import { watchedPublish } from './stages.ts';
import { timeUpdates } from './update.ts';

const RESTARTS = 3;
const CHANGED = 100;

export async function benchSite({ scratch, records, fileOf, catmanduRate, before }: Bench): Promise<void> {
  const site = join(scratch, 'site');
  run([...PRESSMARK, 'init', site], scratch);
  // Waiting for a change asks faster than one client may.
  appendFileSync(join(site, 'pressmark.yaml'), 'rateLimit: 0\n');
  const first = await watchedPublish(PRESSMARK, site, [fileOf(records)]);
  const earlier = before && (await publishWith(before, join(scratch, 'earlier'), fileOf(records), scratch));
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
    ...(earlier ? [row('The same by the earlier version', earlier)] : []),
    row('A new export of the same records', again),
  ]);
  await benchRestart(site);
  await benchLoad(site, scratch);

  const { seconds } = median(await timeUpdates(site, scratch, newExport, records, CHANGED));
  const share = `1/${figure(first.seconds / seconds)} of the first publish`;
  console.log(
    `${CHANGED} changed records show in ARKs, search, OAI-PMH and SPARQL after ${figure(seconds, 1)} s, ${share}.\n`,
  );
  benchUpkeep(site, scratch, records);
}

async function publishWith(program: string[], site: string, file: string, scratch: string): Promise<Run> {
  run([...program, 'init', site], scratch);
  const published = await watchedPublish(program, site, [file]);
  rmSync(site, { recursive: true });
  return published;
}

async function benchRestart(site: string): Promise<void> {
  const restarts: { seconds: number }[] = [];
  while (restarts.length < RESTARTS) {
    await serving(site, async (url) => {
      const started = performance.now();
      await waitForAsk(url, '?record a <http://www.europeana.eu/schemas/edm/ProvidedCHO>');
      restarts.push({ seconds: secondsSince(started) });
    });
  }
  console.log(`A restarted \`serve\` answers SPARQL after ${figure(median(restarts).seconds, 1)} s.\n`);
}

function benchUpkeep(site: string, scratch: string, records: number): void {
  const row = (name: string, ...args: string[]): string[] => {
    const { seconds } = run([...PRESSMARK, ...args, '--site', site], scratch);
    return [name, figure(seconds, 1), figure(records / seconds)];
  };
  const rows = [
    row('`backup`', 'backup', join(scratch, 'backup.tar.gz')),
    row('`withdraw --erase`', 'withdraw', '--erase', 'ark:99999/b1990000000010205131'),
  ];
  writeFileSync(join(site, 'note.fix'), 'add_field(description.$append, "Mapped again.")');
  const settings = join(site, 'pressmark.yaml');
  writeFileSync(settings, readFileSync(settings, 'utf8').replace(/# fix: .*/, 'fix: [marc-to-edm.fix, note.fix]'));
  rows.push(row('A remap that changes every record', 'publish'));
  printTable([[`On the site of ${figure(records)} records`, 'Seconds', 'Records/s'], ...rows]);
}
