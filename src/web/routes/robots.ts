import { Hono } from 'hono';
import type { Web } from '../context.ts';
import { sendDocument } from '../http/documents.ts';

/**
 * Crawlers would find endless links under these addresses. Each is a prefix, in which * stands for any text (RFC 9309).
 */
const ENDLESS = [
  '/search?',
  '/fragments',
  '/sparql?',
  '/registry?',
  '/reconcile',
  '/queries/*?',
  // The page of a person or subject has one parameter. Paging and facets add more.
  '/headings?*&',
  '/*?lang=',
  '/*&lang=',
];

export function robotsRoutes({ live, links: { root } }: Web): Hono {
  // In a rule, * and $ would be read as wildcards.
  const prefix = root.replaceAll('*', '%2A').replaceAll('$', '%24');
  // Under a path, the home page also answers without its final slash.
  const rules = [...ENDLESS, ...(root ? ['?lang='] : [])].map((path) => `Disallow: ${prefix}${path}\n`);
  const text = `User-agent: *\n${rules.join('')}\nSitemap: ${new URL(`${live.site.baseUrl}/sitemap.xml`)}\n`;
  return new Hono().get('/robots.txt', (c) => sendDocument(c, text, 'text/plain'));
}
