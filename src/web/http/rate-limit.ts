import { isIP } from 'node:net';
import type { HttpBindings } from '@hono/node-server';
import type { MiddlewareHandler } from 'hono';
import ipaddr from 'ipaddr.js';
import { LRUCache } from 'lru-cache';
import type { Site } from '../../site/site.ts';
import { plural } from '../../support/plural.ts';
import { refuse } from './responses.ts';

const MINUTE_MS = 60_000;
/** With more clients than this, the one that has been quiet longest is forgotten. */
export const MAX_CLIENTS = 50_000;
const HINT =
  'A client on this machine or network has reached the rate limit, and sent no X-Forwarded-For. ' +
  'If it is a proxy, have it set that header: until then all its users count as one client.';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const LOCAL_RANGES = ['loopback', 'private', 'uniqueLocal', 'linkLocal'];
const WITH_PORT = /^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/;

/** Makes middleware for requests of a given cost. Each client has one allowance for all routes. */
export function rateLimiter(
  { rateLimit, proxies }: Pick<Site, 'rateLimit' | 'proxies'>,
  log: (message: string) => void,
): (cost?: number) => MiddlewareHandler {
  const fullAt = new LRUCache<string, number>({ max: MAX_CLIENTS });
  let hasHinted = false;
  return (cost = 1) =>
    async (c, next) => {
      const socket = (c.env as Partial<HttpBindings> | undefined)?.incoming?.socket;
      if (rateLimit === 0 || !socket) return next();
      // A client that has hung up has no address any more, but its request must still count.
      const peer = socket.remoteAddress ?? '';
      const forwardedFor = c.req.header('X-Forwarded-For');
      const client = clientOf(peer, forwardedFor, proxies);

      // An allowance refills in a minute, so what a client has used is the time until it is full again.
      const now = performance.now();
      const used = Math.max((fullAt.get(client) ?? 0) - now, 0) + MINUTE_MS * Math.min(cost / rateLimit, 1);
      if (used <= MINUTE_MS) {
        fullAt.set(client, now + used);
        return next();
      }
      if (!hasHinted && !forwardedFor && proxies !== 0 && isLocal(peer)) {
        hasHinted = true;
        log(HINT);
      }
      const seconds = Math.ceil((used - MINUTE_MS) / 1000);
      c.header('Retry-After', String(seconds));
      refuse(
        429,
        `You have passed the limit of ${plural(rateLimit, 'request')} a minute. Try again in ${plural(seconds, 'second')}.`,
      );
    };
}

/** Returns a key that is the same for all requests of one client. `proxies` is how many stand before the server. */
export function clientOf(peer: string, forwardedFor: string | undefined, proxies: number | undefined): string {
  const hops = proxies ?? (isLocal(peer) ? 1 : 0);
  // Each proxy adds its own peer at the end. What stands before those entries is the client's own claim.
  const entry = hops > 0 ? forwardedFor?.split(',').slice(-hops)[0] : undefined;
  const address = addressIn(entry ?? '') ?? addressIn(peer);
  if (!address) return 'unknown';
  // One household or machine has a whole /64 to choose from.
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(':') : address.toString();
}

function isLocal(peer: string): boolean {
  return LOCAL_RANGES.includes(addressIn(peer)?.range() ?? '');
}

function addressIn(entry: string): Address | undefined {
  const text = entry.trim().replace(WITH_PORT, '$1$2').split('%')[0] ?? '';
  // The library alone would take "12" and "0x7f.1" for addresses.
  return isIP(text) && ipaddr.isValid(text) ? ipaddr.process(text) : undefined;
}
