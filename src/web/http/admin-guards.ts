// This middleware keeps other sites from reading, framing or posting to the admin pages.
import type { MiddlewareHandler } from 'hono';
import { refuse } from './errors.ts';

const POLICY = [
  "default-src 'none'",
  ...['script-src', 'style-src', 'font-src', 'img-src', 'connect-src', 'form-action'].map((name) => `${name} 'self'`),
  "base-uri 'none'",
  "frame-ancestors 'none'",
];

const HEADERS = Object.entries({
  'Cache-Control': 'no-store',
  'Content-Security-Policy': POLICY.join('; '),
  'Cross-Origin-Resource-Policy': 'same-origin',
  // With no-referrer, a browser would send "Origin: null" for our own forms.
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'X-Frame-Options': 'DENY',
});

export const privateHeaders: MiddlewareHandler = (c, next) => {
  for (const [name, value] of HEADERS) c.header(name, value);
  return next();
};

/** Refuses posts from other sites. A SameSite cookie is not enough: another port or sister domain sends it too. */
export function sameOriginOnly(baseUrl: string): MiddlewareHandler {
  return ({ req }, next) => {
    if (req.method === 'GET' || req.method === 'HEAD' || isSameOrigin(req.raw, baseUrl)) return next();
    refuse(403, 'This request came from another site, so nothing was done.');
  };
}

function isSameOrigin({ headers, url }: Request, baseUrl: string): boolean {
  // Sec-Fetch-Site is right behind any proxy, but browsers send it only over TLS and to localhost.
  const verdict = headers.get('Sec-Fetch-Site');
  if (verdict) return verdict === 'same-origin';
  const origin = headers.get('Origin');
  // If neither header is sent, only the form's token protects the request.
  return origin === null || origin === new URL(baseUrl).origin || origin === new URL(url).origin;
}
