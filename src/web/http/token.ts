import { hash, timingSafeEqual } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import type { Context, MiddlewareHandler } from 'hono';
import { LRUCache } from 'lru-cache';
import { clientOf, MAX_CLIENTS } from './rate-limit.ts';

const MINUTE_MS = 60_000;
const GUESSES_A_MINUTE = 10;

/** Compares in constant time, whatever the lengths, so that timing gives nothing of the secret away. */
export function isSame(given: string, secret: string): boolean {
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', secret, 'buffer'));
}

type TokenCheck = (c: Context, given: string) => 'right' | 'wrong' | 'limited';

/** Limits a client's wrong tokens. Past the limit the right one is refused too, or guessing could go on. */
export function tokenCheck(token: string, proxies: number | undefined): TokenCheck {
  const guessers = new LRUCache<string, { count: number }>({ max: MAX_CLIENTS, ttl: MINUTE_MS });
  return (c, given) => {
    if (!given) return 'wrong';
    const socket = (c.env as Partial<HttpBindings> | undefined)?.incoming?.socket;
    if (!socket) return isSame(given, token) ? 'right' : 'wrong';
    const client = clientOf(socket.remoteAddress ?? '', c.req.header('X-Forwarded-For'), proxies);
    const guesses = guessers.get(client);
    if (guesses && guesses.count >= GUESSES_A_MINUTE) {
      c.header('Retry-After', String(Math.ceil(guessers.getRemainingTTL(client) / 1000)));
      return 'limited';
    }
    if (isSame(given, token)) return 'right';
    if (guesses) guesses.count++;
    else guessers.set(client, { count: 1 });
    return 'wrong';
  };
}

/** Lets only the bearer of the token through. */
export function bearerOnly(token: string, proxies: number | undefined): MiddlewareHandler {
  const check = tokenCheck(token, proxies);
  return async (c, next) => {
    const given = /^Bearer +(.*)$/i.exec(c.req.header('Authorization') ?? '')?.[1] ?? '';
    c.header('Cache-Control', 'no-store');
    const verdict = check(c, given);
    if (verdict === 'right') return next();
    if (verdict === 'limited') return c.json({ error: `The limit is ${GUESSES_A_MINUTE} wrong tokens a minute.` }, 429);
    return c.json({ error: 'Send the token as "Authorization: Bearer TOKEN".' }, 401, { 'WWW-Authenticate': 'Bearer' });
  };
}
