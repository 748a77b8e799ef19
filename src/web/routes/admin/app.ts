import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { UserError } from '../../../support/errors.ts';
import { Tasks } from '../../admin/tasks.ts';
import type { Web } from '../../context.ts';
import { privateHeaders, sameOriginOnly } from '../../http/admin-guards.ts';
import { adminProblemPage } from '../../pages/admin/frame.tsx';
import { type AdminContext, type AdminEnv, adminPath, sendAdminPage } from './context.ts';
import { datasetEditorRoutes } from './datasets.ts';
import { runRoutes } from './runs.ts';
import { sessionRoutes } from './session.ts';

const MAX_FORM_KB = 256;

export function adminApp(web: Web, token: string, log: (message: string) => void): Hono<AdminEnv> {
  const tasks = new Tasks(web);
  const problem = (c: AdminContext, status: ContentfulStatusCode, message: string): Response =>
    sendAdminPage(c, web, (view) => adminProblemPage(view, status, message), status);
  const limit = bodyLimit({
    maxSize: MAX_FORM_KB * 1024,
    onError: (c) => problem(c, 413, `The form is over the limit of ${MAX_FORM_KB} kB.`),
  });

  return new Hono<AdminEnv>({ getPath: (_, options) => options?.env?.path ?? '' })
    .use(privateHeaders, sameOriginOnly(web.live.site.baseUrl), limit)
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
