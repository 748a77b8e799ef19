// Where searches run: a process or a thread with src/channels/search/worker.ts in it.
import { type ChildProcess, fork } from 'node:child_process';
import { packageFile } from '../../support/package.ts';
import { startThread } from '../../support/threads.ts';
import type { Reply, Request, Start } from './worker.ts';

export interface Runner {
  send(request: Request): void;
  end(): void;
}

export interface Listeners {
  onMessage(message: Reply | 'ready'): void;
  onFailure(error: Error): void;
}

const children = new Set<ChildProcess>();
// A process that is in the middle of a statement cannot notice that the server has gone.
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
});

/** For the embedded index. One SQLite statement can take minutes, and only the end of its process stops it. */
export function startProcess(data: string, { onMessage, onFailure }: Listeners): Runner {
  const child = fork(packageFile('dist/channels/search/worker.js'), [data], {
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  })
    .on('message', onMessage)
    .on('error', onFailure)
    .on('exit', (code, signal) => onFailure(new Error(`The search process ended (${signal ?? code}).`)));
  children.add(child);
  const end = (): void => {
    children.delete(child);
    child.kill('SIGKILL');
  };
  return { send: (request) => void (child.connected && child.send(request)), end };
}

/** For OpenSearch. The thread only waits for the engine, so it takes many searches at once. */
export function startRemoteThread(workerData: Start, { onMessage, onFailure }: Listeners): Runner {
  const thread = startThread('channels/search/worker', { workerData }).on('message', onMessage).on('error', onFailure);
  return { send: (request) => thread.postMessage(request), end: () => void thread.terminate() };
}
