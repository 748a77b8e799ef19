// These routes sign in and out. No later route is reached without a session, and no POST without its form's token.
import { randomBytes } from 'node:crypto';
import { Hono } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { LRUCache } from 'lru-cache';
import type { Web } from '../context.ts';
import { refuse } from '../http/responses.ts';
import { isSame, tokenCheck } from '../http/token.ts';
import type { Page } from '../pages/layout.tsx';
import { pageHead } from '../pages/parts/frame.tsx';
import { type AdminContext, type AdminEnv, adminPath, sendAdminPage } from './context.ts';
import { type AdminView, adminPage, FORM_TOKEN, postForm } from './frame.tsx';

const SESSION = 'pressmark-session';
/** This cookie has the token of the sign-in form. */
const VISITOR = 'pressmark-sign-in';
const SESSION_SECONDS = 8 * 3600;
const MAX_SESSIONS = 100;

const random = (): string => randomBytes(32).toString('base64url');

type SignInProblem = 'wrong' | 'limited' | 'ended' | 'noCookie';

export function sessionRoutes(web: Web, token: string): Hono<AdminEnv> {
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
