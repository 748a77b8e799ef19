import { once } from 'node:events';
import { createServer } from 'node:net';
import { atEnd } from './site.ts';

async function portOf(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

/** Opens an HTTP server on a free loopback port, until the test file is done. Gives its address. */
export async function onLoopback(server) {
  const port = await portOf(server);
  atEnd(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${port}`;
}

/** For a program that cannot choose one itself. */
export async function freePort() {
  const server = createServer();
  const port = await portOf(server);
  await once(server.close(), 'close');
  return port;
}
