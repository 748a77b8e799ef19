// Starts the child processes in which DuckDB runs. Each has a folder for its temporary files, which goes when it ends.
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { startThread, type Thread } from '../../../support/threads.ts';

export interface Child {
  /** The id of the process that started this one. */
  parent: number;
  /** The folder for its temporary files, which it makes when it needs one. */
  scratch: string;
}

const SCRATCH = /^scratch-(\d+)-/;
const inUse = new Set<string>();

process.on('exit', () => inUse.forEach(remove));

/** Starts a worker of this folder, whose `setUp` is given a `Child` with `setup`, and must call `endWithParent`. */
export function startChild<Module>(worker: string, folder: string, setup: object = {}): Thread<Module> {
  for (const name of existsSync(folder) ? readdirSync(folder) : [])
    if (isAbandoned(folder, name)) remove(join(folder, name));
  const scratch = join(folder, `scratch-${process.pid}-${randomBytes(4).toString('hex')}`);
  const thread = startThread<{ setUp(child: Child): void }>(
    `channels/sparql/disk/${worker}`,
    { ...setup, parent: process.pid, scratch },
    { asProcess: true },
  );
  inUse.add(scratch);
  void thread.exited.then(() => remove(scratch));
  return thread as Thread<Module>;
}

/** Has a child process end even if its parent is killed. That takes a thread, since the main one may be busy. */
export function endWithParent({ parent, scratch }: Child): void {
  startThread<typeof import('./watchdog.ts')>('channels/sparql/disk/watchdog', { parent, scratch });
}

function remove(scratch: string): void {
  inUse.delete(scratch);
  try {
    rmSync(scratch, { recursive: true, force: true });
  } catch {
    // A later server finds it abandoned.
  }
}

/** Whether a folder is that of a parent which ended together with its children, as in a power cut. */
function isAbandoned(folder: string, name: string): boolean {
  const pid = Number(SCRATCH.exec(name)?.[1]);
  try {
    // In a container each new server has the same id.
    if (pid === process.pid) return statSync(join(folder, name)).mtimeMs < Date.now() - 1000 * process.uptime();
    return pid > 0 && !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
