import type { Context, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { MAX_WAITING_JOBS } from '../../server/jobs.ts';
import type { LiveSite } from '../../server/live-site.ts';

const MAX_REQUEST_MB = 1;

/** Ends the request with an error. The app sends the message as text, or as a page to a browser. */
export function refuse(status: HTTPException['status'], message: string): never {
  throw new HTTPException(status, { message });
}

/** Answers 503, and says after how many seconds to come back. */
export function unavailable(c: Context, seconds: number, message: string): never {
  c.header('Retry-After', String(seconds));
  refuse(503, message);
}

/** Limits the size of a posted SPARQL query or reconciliation batch. */
export const queryBodyLimit: MiddlewareHandler = bodyLimit({
  maxSize: MAX_REQUEST_MB * 2 ** 20,
  onError: () => refuse(413, `The request is larger than the limit of ${MAX_REQUEST_MB} MB.`),
});

export function refuseIfFull(c: Context, { jobs }: LiveSite): void {
  if (jobs.isFull) unavailable(c, 30, `The queue is at its limit of ${MAX_WAITING_JOBS} changes.`);
}
