import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { type Run, secondsSince } from './measure.ts';

const SAMPLE_MS = 200;
/** Each stage, and how the line begins that the command says after it. */
const STAGES: [name: string, end?: string][] = [
  ['Read, map and store', 'Indexing '],
  ['Register, search index, commit', 'Generation '],
  ['Dumps and SPARQL, side by side'],
];

export interface Stage extends Run {
  name: string;
  /** The most that `data/` held in it, and what that held at its end. */
  disk: { peak: number; end: number };
}

/** Runs `pressmark publish`, and gives the whole of its stages. */
export async function watchedPublish(program: string[], site: string, args: string[]): Promise<Stage> {
  return wholeOf(await stagesOf(program, site, args));
}

export function wholeOf(stages: Stage[]): Stage {
  return {
    name: '**All**',
    seconds: stages.reduce((sum, { seconds }) => sum + seconds, 0),
    megabytes: Math.max(...stages.map(({ megabytes }) => megabytes)),
    disk: { peak: Math.max(...stages.map(({ disk }) => disk.peak)), end: (stages.at(-1) as Stage).disk.end },
  };
}

/** Runs `pressmark publish`, and watches it from outside. */
export async function stagesOf([node = '', ...main]: string[], site: string, args: string[]): Promise<Stage[]> {
  const publisher = spawn(node, [...main, 'publish', '--site', site, ...args], { stdio: ['ignore', 'ignore', 'pipe'] });
  const stages: Stage[] = [];
  let [started, megabytes, peak] = [performance.now(), 0, 0];
  const sample = (): number => {
    const disk = megabytesIn(join(site, 'data'));
    peak = Math.max(peak, disk);
    megabytes = Math.max(megabytes, residentMegabytes(publisher.pid as number));
    return disk;
  };
  const finish = (): void => {
    const [seconds, end] = [secondsSince(started), sample()];
    stages.push({ name: STAGES[stages.length]?.[0] as string, seconds, megabytes, disk: { peak, end } });
    [started, megabytes, peak] = [performance.now(), 0, 0];
  };
  const timer = setInterval(sample, SAMPLE_MS);
  const ended = once(publisher, 'close');
  let said = '';
  for await (const line of createInterface(publisher.stderr)) {
    said += `${line}\n`;
    if (line.startsWith(STAGES[stages.length]?.[1] ?? '\n')) finish();
  }
  const [status] = await ended;
  clearInterval(timer);
  finish();
  if (status !== 0 || /could not be built/.test(said)) {
    throw new Error(`The publish failed:\n${said}`);
  }
  return stages;
}

export function megabytesIn(folder: string): number {
  try {
    const sizeOf = (name: string): number => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0;
    return (
      readdirSync(folder, { recursive: true, encoding: 'utf8' }).reduce((sum, name) => sum + sizeOf(name), 0) / 2 ** 20
    );
  } catch {
    // It is not there yet.
    return 0;
  }
}

/** The memory of a process and its children, or 0 once it has ended. */
export function residentMegabytes(pid: number): number {
  try {
    const own = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
    return children.reduce((sum, child) => sum + residentMegabytes(Number(child)), own);
  } catch {
    return 0;
  }
}
