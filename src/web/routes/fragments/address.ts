import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { Web } from '../../context.ts';

const PROXY_HEADERS = ['Forwarded', 'X-Forwarded-For', 'X-Forwarded-Host', 'X-Forwarded-Proto', 'X-Real-IP', 'Via'];
const PLAIN_HOST = /^([\w.-]+|\[[\da-f:]+\])(:\d+)?$/;
/** What no RDF syntax allows in an IRI. */
const UNWRITABLE = /[^!-~]|[<>"{}|^`\\#]/gu;

export interface Address {
  /** The address of `/fragments` as the client knows it. */
  endpoint: string;
  /** The whole of what the client asked for. It finds a page's links only under exactly this. */
  requested: string;
}

export function addressOf(c: Context, web: Web): Address {
  const url = new URL(c.req.url);
  // `c.req.url` has been normalised: an apostrophe has become %27.
  const target = (c.env as HttpBindings | undefined)?.incoming?.url ?? c.req.url;
  const query = (/\?.*/s.exec(target)?.[0] ?? '').replace(UNWRITABLE, encodeURIComponent);
  try {
    decodeURIComponent(query);
  } catch {
    throw new HTTPException(400, { message: 'The parameters must be percent-encoded UTF-8.' });
  }
  const { baseUrl } = web.live.site;
  const endpoint = isDirect(c, url, new URL(baseUrl)) ? url.origin + url.pathname : `${baseUrl}/fragments`;
  return { endpoint, requested: endpoint + query };
}

/**
 * Whether the client came to this server under another name than `baseUrl`, as on a trial. What a proxy's headers say
 * is never used, since a client could put anything in them, and a cache would not tell the answers apart.
 */
function isDirect(c: Context, { host, hostname, port }: URL, base: URL): boolean {
  if (PROXY_HEADERS.some((name) => c.req.header(name) !== undefined) || !PLAIN_HOST.test(host)) return false;
  // A proxy that keeps the host may drop its port, or spell it out.
  return hostname !== base.hostname || !['', base.port || '443'].includes(port);
}
