import { hash } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import type { Context, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import type { Syntax } from '../../rdf/syntaxes.ts';
import type { Triple } from '../../rdf/terms.ts';
import { MAX_WAITING_JOBS } from '../../server/jobs.ts';
import type { LiveSite } from '../../server/live-site.ts';
import { UserError } from '../../support/errors.ts';
import { serialiseAll } from '../../support/serialiser.ts';

const MAX_REQUEST_MB = 1;
/** The headers of every public response. */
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

/** Ends the request with an error. The app sends the message as text, or as a page to a browser. */
export function refuse(status: HTTPException['status'], message: string): never {
  throw new HTTPException(status, { message });
}

/** Returns a UserError instead of throwing it, for a caller that shows it in its own way. */
export function orUserError<Value>(work: () => Value): Value | UserError {
  try {
    return work();
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}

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
  return new Response(body, { status, headers: Object.assign(headers, COMMON_HEADERS) });
}

/** Reads a request's header from Node if it can, since `c.req.header` builds a `Headers` object too. */
export function requestHeader(c: Context, name: 'accept' | 'if-none-match'): string | undefined {
  const incoming = (c.env as Partial<HttpBindings> | undefined)?.incoming;
  return incoming ? incoming.headers[name] : c.req.header(name);
}

/** Makes headers that let a client keep a response but always check it, so that a withdrawn record is gone at once. */
function cacheHeaders(etag: string): Record<string, string> {
  return { ETag: etag, 'Cache-Control': 'no-cache' };
}

function clientHas(c: Context, etag: string): boolean {
  const cached = requestHeader(c, 'if-none-match');
  return cached !== undefined && (cached.trim() === '*' || cached.includes(etag));
}

/** Sets the response's ETag, and says whether the client has this version already. */
export function isFresh(c: Context, etag: string): boolean {
  for (const [name, value] of Object.entries(cacheHeaders(etag))) c.header(name, value);
  return clientHas(c, etag);
}

function etagOf(body: string | Buffer): string {
  return `"${hash('sha1', body, 'base64url')}"`;
}

export function sendDocument(c: Context, body: string, mediaType: string): Response {
  if (isFresh(c, etagOf(body))) return c.body(null, 304);
  return c.body(body, 200, { 'Content-Type': contentType(mediaType) });
}

export function sendJson(c: Context, value: object): Response {
  return sendDocument(c, JSON.stringify(value), 'application/json');
}

export function sendTriples(c: Context, { serialiser, mediaType }: Syntax, triples: Triple[]): Response {
  return sendDocument(c, serialiseAll(serialiser(new Map()), [triples]), mediaType);
}

/** Sends a document about the thing that `iri` names, as a `plainResponse`. */
export function sendDescription(c: Context, iri: string, text: string, mediaType: string): Response {
  const body = Buffer.from(text);
  const etag = etagOf(body);
  const headers = cacheHeaders(etag);
  headers.Link = describesLink(iri);
  if (clientHas(c, etag)) return plainResponse(304, headers, null);
  headers['Content-Type'] = contentType(mediaType);
  return plainResponse(200, headers, body);
}

export function describesLink(iri: string): string {
  return `<${encodeURI(iri).replaceAll('%25', '%')}>; rel="describes"`;
}

/** Returns the headers of a CSV download. `name` is not escaped, so it may have only letters, digits, _ and -. */
export function csvHeaders(name: string): Record<string, string> {
  return {
    'Content-Type': contentType('text/csv'),
    'Content-Disposition': `attachment; filename="${name}.csv"`,
  };
}

export function contentType(mediaType: string): string {
  return mediaType.startsWith('text/') ? `${mediaType}; charset=utf-8` : mediaType;
}
