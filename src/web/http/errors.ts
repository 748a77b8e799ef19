import type { Context, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';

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
