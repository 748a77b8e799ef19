import { randomBytes } from 'node:crypto';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { LRUCache } from 'lru-cache';
import { UserError } from '../../support/errors.ts';
import type { Web } from '../context.ts';
import { refuse } from '../http/responses.ts';
import { isSame, tokenCheck } from '../http/token.ts';
import type { Page } from '../pages/layout.tsx';
import { pageHead } from '../pages/parts/frame.tsx';
import { type AdminContext, type AdminEnv, adminPath, sendAdminPage } from './context.ts';
import { datasetEditorRoutes } from './datasets.tsx';
import { type AdminView, adminPage, adminProblemPage, FORM_TOKEN, postForm } from './frame.tsx';
import { runRoutes } from './overview.tsx';
import { Tasks } from './tasks.tsx';

const MAX_FORM_KB = 256;
const POLICY = [
  "default-src 'none'",
  ...['script-src', 'style-src', 'font-src', 'img-src', 'connect-src', 'form-action'].map((name) => `${name} 'self'`),
  "base-uri 'none'",
  "frame-ancestors 'none'",
];

/** These headers keep other sites from reading or framing the admin pages. */
const HEADERS = Object.entries({
  'Cache-Control': 'no-store',
  'Content-Security-Policy': POLICY.join('; '),
  'Cross-Origin-Resource-Policy': 'same-origin',
  // With no-referrer, a browser would send "Origin: null" for our own forms.
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'X-Frame-Options': 'DENY',
});

export function adminApp(web: Web, token: string, log: (message: string) => void): Hono<AdminEnv> {
  const tasks = new Tasks(web);
  const problem = (c: AdminContext, status: ContentfulStatusCode, message: string): Response =>
    sendAdminPage(c, web, (view) => adminProblemPage(view, status, message), status);
  const limit = bodyLimit({
    maxSize: MAX_FORM_KB * 1024,
    onError: (c) => problem(c, 413, `The form is over the limit of ${MAX_FORM_KB} kB.`),
  });

  return new Hono<AdminEnv>({ getPath: (_, options) => options?.env?.path ?? '' })
    .use((c, next) => {
      for (const [name, value] of HEADERS) c.header(name, value);
      if (/^(GET|HEAD)$/.test(c.req.method) || isSameOrigin(c.req.raw, web.live.site.baseUrl)) return next();
      refuse(403, 'This request came from another site, so nothing was done.');
    })
    .use(limit)
    .route('/', sessionRoutes(web, token))
    .on('GET', ['/admin/', '/admin/sign-in'], (c) => c.redirect(adminPath(web), 303))
    .route('/', runRoutes(web, tasks))
    .route('/', datasetEditorRoutes(web, tasks))
    .notFound((c) => problem(c, 404, 'There is no such page.'))
    .onError((error, c) => {
      if (error instanceof HTTPException) return problem(c, error.status, error.message);
      // A UserError, such as a mistake in the settings, may name files, so only those who are signed in see it.
      if (error instanceof UserError && c.var.isSignedIn) return problem(c, 500, error.message);
      log(`${c.req.method} ${c.req.path} failed: ${error.stack}`);
      return problem(c, 500, 'The server failed to answer. Its log says why.');
    });
}

/** Whether a request is from our own pages. Another port or sister domain would send a SameSite cookie too. */
function isSameOrigin({ headers, url }: Request, baseUrl: string): boolean {
  // Sec-Fetch-Site is right behind any proxy, but browsers send it only over TLS and to localhost.
  const verdict = headers.get('Sec-Fetch-Site');
  if (verdict) return verdict === 'same-origin';
  const origin = headers.get('Origin');
  // If neither header is sent, only the form's token protects the request.
  return origin === null || origin === new URL(baseUrl).origin || origin === new URL(url).origin;
}

// These routes sign in and out. No later route is reached without a session, and no POST without its form's token.
const SESSION = 'pressmark-session';
/** This cookie has the token of the sign-in form. */
const VISITOR = 'pressmark-sign-in';
const SESSION_SECONDS = 8 * 3600;
const MAX_SESSIONS = 100;

const random = (): string => randomBytes(32).toString('base64url');

type SignInProblem = 'wrong' | 'limited' | 'ended' | 'noCookie';

function sessionRoutes(web: Web, token: string): Hono<AdminEnv> {
  const { baseUrl, proxies } = web.live.site;
  const path = adminPath(web);
  const cookie = { path, httpOnly: true, sameSite: 'Strict', secure: baseUrl.startsWith('https:') } as const;
  const check = tokenCheck(token, proxies);
  // Sessions are kept only in memory, so a restart with a new token ends them all.
  const sessions = new LRUCache<string, { formToken: string; endsAt: number }>({ max: MAX_SESSIONS });

  const askToSignIn = (c: AdminContext, status: ContentfulStatusCode, problem?: SignInProblem): Response => {
    const formToken = getCookie(c, VISITOR) || random();
    setCookie(c, VISITOR, formToken, cookie);
    c.set('formToken', formToken);
    return sendAdminPage(c, web, (view) => signInPage(view, problem), status);
  };

  return new Hono<AdminEnv>()
    .post('*', async (c, next) => {
      c.set('form', new URLSearchParams(await c.req.text()));
      return next();
    })
    .post('/admin/sign-in', (c) => {
      const expected = getCookie(c, VISITOR);
      if (!expected || !isSame(c.var.form.get(FORM_TOKEN) ?? '', expected)) return askToSignIn(c, 403, 'noCookie');
      const verdict = check(c, c.var.form.get('token')?.trim() ?? '');
      if (verdict !== 'right') return askToSignIn(c, verdict === 'limited' ? 429 : 403, verdict);
      const id = random();
      sessions.set(id, { formToken: random(), endsAt: Date.now() + SESSION_SECONDS * 1000 });
      setCookie(c, SESSION, id, { ...cookie, maxAge: SESSION_SECONDS });
      return c.redirect(path, 303);
    })
    .use(async (c, next) => {
      const session = sessions.get(getCookie(c, SESSION) ?? '');
      const isReading = c.req.method === 'GET' || c.req.method === 'HEAD';
      if (!session || session.endsAt <= Date.now()) {
        if (!isReading) return askToSignIn(c, 403, 'ended');
        return c.req.path === '/admin' ? askToSignIn(c, 200) : c.redirect(path, 303);
      }
      c.set('formToken', session.formToken);
      c.set('isSignedIn', true);
      if (isReading || isSame(c.var.form?.get(FORM_TOKEN) ?? '', session.formToken)) return next();
      refuse(403, 'This form is out of date, so nothing was done. Load its page again.');
    })
    .post('/admin/sign-out', (c) => {
      sessions.delete(deleteCookie(c, SESSION, cookie) ?? '');
      return c.redirect(path, 303);
    });
}

function signInPage(view: AdminView, problem: SignInProblem | undefined): Page {
  const { title, signIn } = view.a;
  const fields = [
    <label class="field">
      {signIn.token}
      <input type="password" name="token" autocomplete="current-password" required autofocus />
    </label>,
    <button type="submit">{signIn.title}</button>,
  ];
  const content = (
    <div class="sign-in">
      {pageHead(signIn.title, { kind: title, lead: signIn.lead })}
      {problem && (
        <p class="notice" role="alert">
          {signIn[problem]}
        </p>
      )}
      {postForm(view, '/sign-in', fields)}
    </div>
  );
  return adminPage(view, signIn.title, content);
}
