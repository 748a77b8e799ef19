import type { Context } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Web } from '../context.ts';
import { sendDocument } from '../http/documents.ts';
import { type Page, renderPage } from './layout.tsx';
import { type View, viewOf } from './view.ts';

const POLICY = {
  // This allows the base map, which some browsers fetch under no directive of its own.
  'default-src': "'self'",
  'script-src': "'none'",
  'object-src': "'none'",
  'style-src': "'self'",
  // Records link to their images, wherever those are kept.
  'img-src': "'self' https: http:",
  'form-action': "'self'",
  'base-uri': "'none'",
};
/** The query editor sets styles from its script, and has its icons within its stylesheet. */
const WITH_SCRIPT = {
  ...POLICY,
  'script-src': "'self'",
  'style-src': "'self' 'unsafe-inline'",
  'img-src': "'self' data:",
};
/** The playground may make no connections. It starts its worker from a blob. */
const SEALED = {
  ...POLICY,
  'script-src': "'self'",
  'worker-src': 'blob:',
  'connect-src': "'none'",
  'img-src': "'self'",
  'form-action': "'none'",
};

/** Builds a page in the visitor's language, and sends it. */
export function showPage(c: Context, web: Web, pageOf: (view: View) => Page, status?: ContentfulStatusCode): Response {
  const view = viewOf(c, web);
  return sendPage(c, view, pageOf(view), status);
}

export function sendPage(c: Context, view: View, page: Page, status: ContentfulStatusCode = 200): Response {
  const policy = Object.entries(page.isSealed ? SEALED : page.hasScript ? WITH_SCRIPT : POLICY);
  c.header('Content-Security-Policy', policy.map((directive) => directive.join(' ')).join('; '));
  // Other hosts need not learn what a visitor was looking at.
  c.header('Referrer-Policy', 'same-origin');
  c.header('Content-Language', view.language);
  c.header('Vary', 'Accept, Accept-Language, Cookie');
  const html = renderPage(view, page);
  return status === 200 && c.req.method !== 'POST' ? sendDocument(c, html, 'text/html') : c.html(html, status);
}
