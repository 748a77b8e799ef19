// Responses that a client can cache, and check again with If-None-Match.
import { hash } from 'node:crypto';
import type { Context } from 'hono';
import type { Syntax } from '../../rdf/syntaxes.ts';
import type { Triple } from '../../rdf/terms.ts';
import { serialiseAll } from '../../support/serialiser.ts';
import { plainResponse, requestHeader } from './headers.ts';
import { contentType } from './negotiate.ts';

/** A client may keep the response but must always check it, so that a withdrawn record is gone at once. */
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
