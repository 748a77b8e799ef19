import { Hono } from 'hono';
import type { Web } from '../../context.ts';
import type { AdminEnv } from './context.ts';

/** The admin pages are an app of their own, which shares no header with the public site, and loads when first asked for. */
export function adminRoutes(web: Web, token: string, log: (message: string) => void): Hono {
  let loading: Promise<Hono<AdminEnv>> | undefined;
  return new Hono().all('/admin/*', async (c) => {
    loading ??= import('./app.ts').then(({ adminApp }) => adminApp(web, token, log));
    return (await loading).fetch(c.req.raw, { ...(c.env as object), path: c.req.path });
  });
}
