import type { HttpBindings } from '@hono/node-server';
import type { MiddlewareHandler } from 'hono';
import { LRUCache } from 'lru-cache';
import type { Site } from '../../site/site.ts';
import { plural } from '../../support/plural.ts';
import { clientOf, isLocal } from './client-address.ts';
import { refuse } from './errors.ts';

const MINUTE_MS = 60_000;
/** With more clients than this, the one that has been quiet longest is forgotten. */
export const MAX_CLIENTS = 50_000;
const HINT =
  'A client on this machine or network has reached the rate limit, and sent no X-Forwarded-For. ' +
  'If it is a proxy, have it set that header: until then all its users count as one client.';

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
