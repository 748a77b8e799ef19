import { hash } from 'node:crypto';
import type { Context } from 'hono';
import { contentType } from './negotiate.ts';

/** Labels the answer, and says whether the client has this version already. */
export function isFresh(c: Context, etag: string): boolean {
  c.header('ETag', etag);
  // Kept but always checked, so that a withdrawn record is gone at once.
  c.header('Cache-Control', 'no-cache');
  const held = c.req.header('If-None-Match');
  return held !== undefined && (held.trim() === '*' || held.includes(etag));
}

export function etagOf(body: string | Buffer): string {
  return `"${hash('sha1', body, 'base64url')}"`;
}

export function sendDocument(c: Context, body: string, mediaType: string): Response {
  if (isFresh(c, etagOf(body))) return c.body(null, 304);
  return c.body(body, 200, { 'Content-Type': contentType(mediaType) });
}
