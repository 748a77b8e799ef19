import { execFile, spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';

export const ROOT = resolve(import.meta.dirname, '../../..');
export const SHARED = resolve(ROOT, '../shared/bench');
export const PRESSMARK = [process.execPath, join(ROOT, 'dist/cli/main.js')];

export interface Bench {
  /** A folder that is removed afterwards. */
  scratch: string;
  records: number;
  /** A MARC-XML file of so many records. A smaller one is the start of a larger. */
  fileOf(count: number): string;
  /** The command of an earlier version, to be timed beside this one. */
  before?: string[];
  /** Records a second, with `bench.fix` to N-Triples. */
  catmanduRate: number;
}

export interface Run {
  seconds: number;
  megabytes: number;
}

/** Runs a whole process under GNU time. */
export function run(command: string[], scratch: string, files: { input?: string; output?: string } = {}): Run {
  const input = openSync(files.input ?? '/dev/null', 'r');
  const output = openSync(files.output ?? '/dev/null', 'w');
  const usage = join(scratch, 'usage');
  const started = performance.now();
  const result = spawnSync('time', ['-f', '%M', '-o', usage, ...command], {
    stdio: [input, output, 'pipe'],
    maxBuffer: Infinity,
  });
  const seconds = secondsSince(started);
  closeSync(input);
  closeSync(output);
  if (result.status !== 0) throw new Error(`${command.join(' ')} failed: ${result.error ?? result.stderr}`);
  return { seconds, megabytes: Number(readFileSync(usage, 'utf8')) / 1024 };
}

/** As `run`, while this process goes on reading from a server that it has started. A warning is a failure. */
export async function runBeside(command: string[], scratch: string): Promise<Run> {
  const usage = join(scratch, 'usage');
  const started = performance.now();
  const { stderr } = await promisify(execFile)('time', ['-f', '%M', '-o', usage, ...command]);
  if (stderr.includes('Warning')) throw new Error(`${command.join(' ')} failed: ${stderr}`);
  return { seconds: secondsSince(started), megabytes: Number(readFileSync(usage, 'utf8')) / 1024 };
}

export function secondsSince(started: number): number {
  return (performance.now() - started) / 1000;
}

export function median<Item extends { seconds: number }>(runs: Item[]): Item {
  return runs.toSorted((a, b) => a.seconds - b.seconds)[Math.floor(runs.length / 2)] as Item;
}

export function figure(value: number, decimals: number = 0): string {
  return value.toLocaleString('en', { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

/** Prints Markdown, so that the figures go into the manual as they are. */
export function printTable([head = [], ...rows]: string[][]): void {
  const rule = head.map((_, column) => (column === 0 ? '---' : '--:'));
  console.log(`${[head, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n`);
}
