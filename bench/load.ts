import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { figure, PRESSMARK, printTable, ROOT } from './measure.ts';
import { running, serving, waitFor } from './server.ts';

const ROUNDS = 3;
const SECONDS = 5;
const WARM_UP_SECONDS = 2;
const CONNECTIONS = 32;

/** Asks for every record of a site in a shuffled order, so that no few stay in a cache. */
export async function benchLoad(site: string, scratch: string): Promise<void> {
  const arks = shuffled(arksOf(site));
  const [redirects, documents] = [join(scratch, 'arks'), join(scratch, 'documents')];
  writeFileSync(redirects, arks.join('\n'));
  writeFileSync(documents, arks.map((ark) => `${ark}.ttl`).join('\n'));

  const bare = (port: string): string[] => [process.execPath, join(import.meta.dirname, 'bare-hono.js'), port];
  await running(bare, (peer) =>
    serving(site, async (url) => {
      await Promise.all([waitFor(peer, ''), waitFor(`${url}/health`, '')]);
      const loads: [name: string, url: string, paths: string][] = [
        ['A bare Hono route', peer, redirects],
        ['ARK redirects', url, redirects],
        ['Turtle documents', url, documents],
      ];
      for (const [, target, paths] of loads) rateOf(target, paths, WARM_UP_SECONDS);
      // In turn, so that a slow spell of the machine falls on all three.
      const rounds = Array.from({ length: ROUNDS }, () =>
        loads.map(([, target, paths]) => rateOf(target, paths, SECONDS)),
      );
      const middle = (column: number): number =>
        rounds.map((rates) => rates[column] as number).sort((a, b) => a - b)[Math.floor(ROUNDS / 2)] as number;
      printTable([
        [`${figure(arks.length)} ARKs under \`wrk\``, 'Requests/s', 'Share of the bare route'],
        ...loads.map(([name], column) => [name, figure(middle(column)), figure(middle(column) / middle(0), 2)]),
      ]);
    }),
  );
}

function arksOf(site: string): string[] {
  const [node = '', ...main] = PRESSMARK;
  const { stdout } = spawnSync(node, [...main, 'ids', 'export', '--site', site], {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  return stdout.match(/\/ark:[^,\s]+/g) ?? [];
}

function shuffled(items: string[]): string[] {
  const place = (index: number): number => (index * 0.618_033_988_75) % 1;
  return [...items.keys()].sort((a, b) => place(a) - place(b)).map((index) => items[index] as string);
}

function rateOf(url: string, paths: string, seconds: number): number {
  const options = ['-t1', `-c${CONNECTIONS}`, `-d${seconds}s`, '-s', join(ROOT, 'bench/paths.lua')];
  const { stdout, stderr, error } = spawnSync('wrk', [...options, url, '--', paths], { encoding: 'utf8' });
  const rate = /Requests\/sec:\s*([\d.]+)/.exec(stdout)?.[1];
  if (!rate || /Non-2xx|Socket errors/.test(stdout)) throw new Error(`wrk failed: ${error ?? stdout + stderr}`);
  return Number(rate);
}
