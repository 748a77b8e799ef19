import { Hono } from 'hono';
import type { Web } from '../context.ts';
import { negotiate } from '../negotiate.ts';
import { FRAGMENT_FORMATS } from './formats.ts';

/** Triple Pattern Fragments. */
export function fragmentRoutes(web: Web): Hono {
  return new Hono().get('/fragments', async (c) => {
    const format = negotiate(c, FRAGMENT_FORMATS, c.req.query('format'));
    return (await import('./fragment.ts')).sendFragment(c, web, format);
  });
}
