// It has types and imports nothing of Vitest's, since the benchmark uses it too.
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';

const BUFFERS_PER_MEGABYTE = 115;
const [USERNAME, PASSWORD] = ['pressmark', 'zq9 p@ss:word'];

async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

const iniOf = ({
  sqlPort,
  httpPort,
  buffers,
  maxRows,
}: Record<'sqlPort' | 'httpPort' | 'buffers' | 'maxRows', number>) => `[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
LockFile = virtuoso.lck
TransactionFile = virtuoso.trx
xa_persistent_file = virtuoso.pxa
TempStorage = TempDatabase
[TempDatabase]
DatabaseFile = virtuoso-temp.db
TransactionFile = virtuoso-temp.trx
[Parameters]
ServerPort = 127.0.0.1:${sqlPort}
DisableUnixSocket = 1
NumberOfBuffers = ${buffers}
MaxDirtyBuffers = ${Math.floor(buffers * 0.75)}
CaseMode = 2
DirsAllowed = .
[HTTPServer]
ServerPort = 127.0.0.1:${httpPort}
ServerThreads = 20
MaxKeepAlives = 20
[SPARQL]
ResultSetMaxRows = ${maxRows}
`;

/**
 * Starts Debian's Virtuoso on free loopback ports, with a new database in `folder` and `megabytes` of buffers. It gives
 * `settings` for `sparql.store`, the `env` that those name, `url`, `sql(text)`, `kill()`, `restart()` and `stop()`.
 */
export async function startVirtuoso(folder: string, megabytes = 128, { maxRows = 2_000_000 } = {}) {
  const [sqlPort = 0, httpPort = 0] = await freePorts(2);
  mkdirSync(folder, { recursive: true });
  const buffers = megabytes * BUFFERS_PER_MEGABYTE;
  writeFileSync(join(folder, 'virtuoso.ini'), iniOf({ sqlPort, httpPort, buffers, maxRows }));

  let child: ChildProcess;
  const end = async (signal: NodeJS.Signals) => {
    if (child.exitCode === null && child.signalCode === null && child.kill(signal)) await once(child, 'exit');
  };
  const restart = () =>
    new Promise<void>((resolve, reject) => {
      rmSync(join(folder, 'virtuoso.lck'), { force: true });
      child = spawn('virtuoso-t', ['+foreground'], { cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] });
      let said = '';
      child.stderr?.on('data', (text) => {
        said = (said + text).slice(-4000);
        if (said.includes('Server online at')) resolve();
      });
      child.on('error', reject).on('exit', () => reject(new Error(`Virtuoso ended:\n${said}`)));
    });
  const sql = async (text: string) => {
    const { stdout, stderr } = await promisify(execFile)('isql-vt', [
      `127.0.0.1:${sqlPort}`,
      'dba',
      'dba',
      `exec=${text}`,
    ]);
    if ((stdout + stderr).includes('*** Error')) throw new Error(stdout + stderr);
    return stdout;
  };

  await restart();
  await sql(`USER_CREATE('${USERNAME}', '${PASSWORD}'); GRANT SPARQL_UPDATE TO "${USERNAME}"; checkpoint;`).catch(
    async (error) => {
      await end('SIGKILL');
      throw error;
    },
  );
  const url = `http://127.0.0.1:${httpPort}`;
  return {
    url,
    settings: {
      query: `${url}/sparql`,
      update: `${url}/sparql-auth`,
      graphStore: `${url}/sparql-graph-crud-auth`,
      username: USERNAME,
      password: 'env:VIRTUOSO_PASSWORD',
    },
    env: { VIRTUOSO_PASSWORD: PASSWORD },
    sql,
    restart,
    kill: () => end('SIGKILL'),
    stop: () => end('SIGINT'),
  };
}
