import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';

/** Every public response has these. */
const COMMON_HEADERS = {
  // All that is served is public, so any page may read it.
  'Access-Control-Allow-Origin': '*',
  'Access-Control-Expose-Headers': '*',
  'X-Content-Type-Options': 'nosniff',
  // An HTML page replaces this policy with its own.
  'Content-Security-Policy': "default-src 'none'",
};
/** Unlike null, an empty body lets Hono's adapter for Node skip building a full `Response`. */
const NO_BODY = new Uint8Array();

export function addCommonHeaders(c: Context): void {
  for (const [name, value] of Object.entries(COMMON_HEADERS)) c.header(name, value);
}

/**
 * Makes a response with the common headers, and ignores any that were set with `c.header`. The resolver uses this
 * because Hono's own helpers build a `Headers` object, which takes longer than finding the record.
 */
export function plainResponse(
  status: number,
  headers: Record<string, string>,
  body: Uint8Array<ArrayBuffer> | null = NO_BODY,
): Response {
  return new Response(body, { status, headers: Object.assign({}, COMMON_HEADERS, headers) });
}

/** Reads a request's header from Node if it can, since `c.req.header` builds a `Headers` object too. */
export function requestHeader(c: Context, name: 'accept' | 'if-none-match'): string | undefined {
  const incoming = (c.env as Partial<HttpBindings> | undefined)?.incoming;
  return incoming ? incoming.headers[name] : c.req.header(name);
}
