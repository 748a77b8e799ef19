import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { messageOf, UserError } from '../support/errors.ts';
import type { App } from './app.ts';
import { Outbox, SENDING_LIMITS, type SendingLimits } from './http/slow-readers.ts';

// This leaves room for a long SPARQL query in a GET request.
const MAX_HEADER_BYTES = 64 * 1024;

interface Listener {
  url: string;
  /** Starts serving the app. Until then, every request is asked to come back later. */
  serve(app: App): void;
  /** Takes no more requests, and resolves when those in progress are answered. */
  drain(): Promise<void>;
  close(): void;
}

/** Takes the port before there is anything to serve, so that a port in use is reported at once. */
export async function listen(host: string, port: number, limits: Partial<SendingLimits> = {}): Promise<Listener> {
  let handle: RequestListener = (_, response) => {
    response.writeHead(503, { 'Content-Type': 'application/json', 'Retry-After': '5' }).end('{"status":"starting"}');
  };
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES }, (request, response) => handle(request, response));
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const inUse = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    const reason = inUse ? 'it is in use' : messageOf(error);
    throw new UserError(`Cannot listen on ${host}:${port}: ${reason}. Choose another --port or --host.`);
  }
  const name = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host.includes(':') ? `[${host}]` : host;
  return {
    url: `http://${name}:${(server.address() as AddressInfo).port}`,
    serve({ fetch }: App): void {
      const outbox = new Outbox({ ...SENDING_LIMITS, ...limits });
      const listener = getRequestListener((request, bindings) => fetch(request, Object.assign(bindings, { outbox })));
      handle = (request, response) => {
        outbox.watch(response);
        return listener(request, response);
      };
    },
    async drain(): Promise<void> {
      // The server waits for every keep-alive connection too, so each is closed as soon as it is idle.
      server.prependListener('request', (_, response) => response.setHeader('Connection', 'close'));
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      await once(server.close(), 'close');
      clearInterval(sweep);
    },
    close(): void {
      server.close().closeAllConnections();
    },
  };
}
