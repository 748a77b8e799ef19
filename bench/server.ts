import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { PRESSMARK } from './measure.ts';

const PATIENCE_MS = 600_000;

type Use<Result> = (url: string, pid: number) => Promise<Result>;

/** Runs `use` as soon as a server's process has started, which is before it answers. */
export function serving<Result>(site: string, use: Use<Result>): Promise<Result> {
  return running((port) => [...PRESSMARK, 'serve', '--site', site, '--port', port], use);
}

export async function running<Result>(commandFor: (port: string) => string[], use: Use<Result>): Promise<Result> {
  const port = await freePort();
  const [program = '', ...rest] = commandFor(String(port));
  const server = spawn(program, rest, { stdio: ['ignore', 'ignore', 'pipe'] });
  // A channel that fails would otherwise show only as a long wait.
  createInterface(server.stderr).on('line', (line) => line.startsWith('Serving ') || console.error(line));
  const ended = once(server, 'exit');
  try {
    return await use(`http://127.0.0.1:${port}`, server.pid as number);
  } finally {
    server.kill();
    await ended;
  }
}

/** Asks until the answer is a success that has this text. */
export async function waitFor(url: string, text: string, accept: string = '*/*'): Promise<void> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(20)) {
    const response = await fetch(url, { headers: { accept } }).catch(() => undefined);
    if ((await response?.text())?.includes(text) && response?.ok) return;
  }
  throw new Error(`${url} never answered with ${text}`);
}

export function waitForAsk(url: string, pattern: string): Promise<void> {
  return waitFor(`${url}/sparql?query=${encodeURIComponent(`ASK { ${pattern} }`)}`, 'true');
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
