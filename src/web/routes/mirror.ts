import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { feedProgress } from '../../catalogue/feed.ts';
import { Feeds, MAX_FEEDS } from '../../server/mirror/feeds.ts';
import type { Mirror } from '../../server/mirror/mirror.ts';
import type { Web } from '../context.ts';
import { allowLongPauses } from '../http/slow-readers.ts';
import { bearerOnly } from '../http/token.ts';

const NOTHING_YET = { error: 'Nothing is published yet.' };

export function feedRoutes({ live }: Web, token: string, log: (message: string) => void): Hono {
  const { site, catalogue } = live;
  const feeds = new Feeds(site.data, log);
  return new Hono()
    .use('/feed/*', bearerOnly(token, site.proxies))
    .get('/feed/position', (c) => {
      const progress = feedProgress(catalogue);
      return progress ? c.json(progress) : c.json(NOTHING_YET, 409);
    })
    .get('/feed', (c) => {
      if (!feedProgress(catalogue)) return c.json(NOTHING_YET, 409);
      if (feeds.isFull)
        return c.json({ error: `The limit is ${MAX_FEEDS} feeds at once.` }, 503, { 'Retry-After': '1' });
      allowLongPauses(c);
      const feed = feeds.open(c.req.query('from'), (c.env as Partial<HttpBindings> | undefined)?.outgoing);
      return c.body(feed, 200, { 'Content-Type': 'application/octet-stream' });
    });
}

/** Reports a mirror's lag. This is apart from `/health`, since a mirror still serves while it cannot follow. */
export function lagRoutes({ live }: Web, mirror: Mirror): Hono {
  return new Hono().get('/health/mirror', (c) => {
    const { isFollowing, currentAt = '' } = mirror;
    const lagSeconds = Math.max(0, Math.round((Date.now() - Date.parse(currentAt)) / 1000));
    const body = { following: isFollowing, generation: live.catalogue.generation().number, currentAt, lagSeconds };
    return c.json(body, isFollowing ? 200 : 503, { 'Cache-Control': 'no-store' });
  });
}
