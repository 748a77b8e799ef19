// Runs a worker on a thread of its own. A worker is an ordinary module, whose exported functions take and return plain
// data. It may also export `setUp`, which runs before any call, and `tearDown`, which runs when the thread is ended.
import { type ChildProcess, fork } from 'node:child_process';
import { Worker } from 'node:worker_threads';
import { packageFile } from './package.ts';
import { connect, type ThreadFunctions } from './thread-messages.ts';

/** A worker's functions as another thread calls them. */
export type Calls<Module> = {
  [Name in keyof Module]: Module[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

export interface Thread<Module> {
  readonly call: Calls<Module>;
  /** Resolves when `setUp` has finished. If that fails, this rejects and the thread exits. */
  readonly ready: Promise<void>;
  /** Resolves with the reason when the thread is gone. Unanswered calls then reject with the same error. */
  readonly exited: Promise<Error>;
  /** Says whether the thread is ready and has fewer than `limit` unanswered calls. */
  hasRoom(limit: number): boolean;
  /** Runs `tearDown`, and lets the thread exit once it has nothing left to do. */
  end(): Promise<unknown>;
  /** Stops the thread in the middle of whatever it is doing. In a call to SQLite's driver, that aborts the process. */
  kill(): Promise<unknown>;
  /** Stops the thread once it has answered its calls. It is for a thread that may use SQLite. */
  killWhenIdle(): Promise<unknown>;
}

type SetupOf<Module> = Module extends { setUp(setup: infer Setup): unknown } ? Setup : undefined;

const MAIN = packageFile('dist/support/thread-main.js');

const children = new Set<ChildProcess>();
// A child that is busy in native code cannot notice that its parent has gone.
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
});

/** Starts the worker whose path under `src/` is `module`, without an extension. Threads run the compiled code. */
export function startThread<Module>(
  module: string,
  setup: SetupOf<Module>,
  // A thread cannot be killed while it is in native code, such as a long SQLite statement, but a child process can.
  { asProcess }: { asProcess?: boolean } = {},
): Thread<Module> {
  const host = asProcess ? startProcess() : new Worker(MAIN);
  const rpc = connect<ThreadFunctions>(host, {});
  let failure: Error | undefined;
  let isReady = false;
  const unanswered = new Set<Promise<unknown>>();

  const exited = new Promise<Error>((resolve) => {
    host.on('error', (error: Error) => {
      failure ??= error;
    });
    // A process that could not be spawned emits 'close' but no 'exit'.
    host.on(asProcess ? 'close' : 'exit', (code: number, signal?: string) => {
      failure ??= new Error(`The worker ${module} ended (${signal ?? code}).`);
      isReady = false;
      resolve(failure);
      rpc.$close(failure);
    });
  });
  const kill = (): Promise<unknown> => {
    if (host instanceof Worker) void host.terminate();
    else host.kill('SIGKILL');
    return exited;
  };
  const ready = rpc.load(module, setup).then(() => {
    isReady = true;
  });
  ready.catch((error) => {
    failure ??= error;
    void kill();
  });

  return {
    call: callsThrough((name, args) => {
      const answer: Promise<unknown> = rpc.call(name, ...args).finally(() => unanswered.delete(answer));
      unanswered.add(answer);
      return answer;
    }),
    ready,
    exited,
    hasRoom: (limit) => isReady && unanswered.size < limit,
    end: () => rpc.end().then(() => exited, kill),
    kill,
    killWhenIdle: () => Promise.allSettled(unanswered).then(kill),
  };
}

/** Gives each call a new thread. The call returns when that has exited, because only then is its memory free again. */
export function inNewThread<Module>(module: string): Calls<Module> {
  return callsThrough(async (name, args) => {
    const thread = startThread<object>(module, undefined);
    const result = Reflect.get(thread.call, name)(...args);
    await Promise.allSettled([result, thread.end()]);
    return result;
  });
}

function callsThrough<Module>(send: (name: string, args: unknown[]) => Promise<unknown>): Calls<Module> {
  return new Proxy({} as Calls<Module>, {
    get:
      (_, name: string) =>
      (...args: unknown[]) =>
        send(name, args),
  });
}

function startProcess(): ChildProcess {
  const child = fork(MAIN, { execArgv: [], serialization: 'advanced', stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
  children.add(child);
  return child.on('close', () => children.delete(child));
}
