// Limits the time and the memory that clients can take up by not reading their responses.
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { Readable } from 'node:stream';
import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { Result } from '../../channels/sparql/pool.ts';
import { unavailable } from './responses.ts';

export interface SendingLimits {
  /** A client that reads nothing for this long is cut off. */
  pauseSeconds: number;
  /** The large results that are being sent may take up this much memory, or disk, together. */
  megabytes: number;
}

/** The server gives these to the routes with each request. A request that is made in process has none. */
type Bindings = Partial<HttpBindings & { outbox: Outbox }>;

export const SENDING_LIMITS: SendingLimits = { pauseSeconds: 60, megabytes: 256 };

const MEGABYTE = 2 ** 20;
/** A download or a feed takes little memory, and its reader may pause to store what it has. */
const LONG_PAUSE_SECONDS = 600;
/** A client must read a large result at least this fast, so that it cannot keep one by reading a little at times. */
const MIN_BYTES_PER_SECOND = 100_000;

export class Outbox {
  readonly limits: SendingLimits;
  #bytes = 0;

  constructor(limits: SendingLimits) {
    this.limits = limits;
  }

  /** Cuts off a client that stops reading. A client that is still waiting for its response is left alone. */
  watch(response: ServerResponse): void {
    response.setTimeout(this.limits.pauseSeconds * 1000, () => {
      if (response.writableLength > 0) response.destroy();
    });
  }

  /** Reserves memory for a result until it is sent, if there is room. A small or lone result always fits. */
  admit(bytes: number, { socket }: IncomingMessage, response: ServerResponse): boolean {
    if (bytes < MEGABYTE || socket.destroyed) return true;
    if (this.#bytes > 0 && this.#bytes + bytes > this.limits.megabytes * MEGABYTE) return false;
    this.#bytes += bytes;
    const seconds = this.limits.pauseSeconds + bytes / MIN_BYTES_PER_SECOND;
    const deadline = setTimeout(() => socket.destroy(), seconds * 1000).unref();
    const release = (): void => {
      this.#bytes -= bytes;
      clearTimeout(deadline);
      socket.off('close', release);
      response.off('finish', release);
    };
    // A response that is queued behind another on its connection gets no event when the connection closes.
    socket.on('close', release);
    response.on('finish', release);
    return true;
  }
}

export function sendResult(c: Context, body: Result, headers: Record<string, string>): Response {
  const { outbox, incoming, outgoing } = (c.env ?? {}) as Bindings;
  if (outbox && incoming && outgoing && !outbox.admit(body.length, incoming, outgoing)) {
    if ('stream' in body) body.stream.destroy();
    const limit = `${outbox.limits.megabytes} MB`;
    unavailable(c, 30, `The results that are being sent are at their limit of ${limit}. Try again, or add a LIMIT.`);
  }
  if (!('stream' in body)) return c.body(body, 200, headers);
  const { stream, length } = body;
  const withLength = { ...headers, 'Content-Length': String(length) };
  const close = (): void => void stream.destroy();
  // Nothing reads the stream of a HEAD request, or of a client that has gone, and its file would stay open.
  if (c.req.method === 'HEAD' || incoming?.socket.destroyed) {
    close();
    return c.body(null, 200, withLength);
  }
  incoming?.socket.once('close', close);
  stream.once('close', () => incoming?.socket.off('close', close));
  return c.body(Readable.toWeb(stream) as ReadableStream, 200, withLength);
}

export function socketOf(c: Context): Socket | undefined {
  return (c.env as Bindings | undefined)?.incoming?.socket;
}

export function allowLongPauses(c: Context): void {
  (c.env as Bindings | undefined)?.outgoing?.setTimeout(LONG_PAUSE_SECONDS * 1000);
}
