import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { UserError } from '../../../support/errors.ts';
import { Tasks } from '../../admin/tasks.ts';
import type { Web } from '../../context.ts';
import { privateHeaders, sameOriginOnly } from '../../http/admin-guards.ts';
import { troublePage } from '../../pages/admin/frame.tsx';
import { type AdminContext, type AdminEnv, adminPath, sendAdminPage } from './context.ts';
import { datasetEditorRoutes } from './datasets.ts';
import { sessionRoutes } from './session.ts';
import { workRoutes } from './work.ts';

const MAX_FORM_KB = 256;

export function adminApp(web: Web, token: string, log: (message: string) => void): Hono<AdminEnv> {
  const tasks = new Tasks(web);
  const trouble = (c: AdminContext, status: ContentfulStatusCode, message: string): Response =>
    sendAdminPage(c, web, (view) => troublePage(view, status, message), status);
  const limit = bodyLimit({
    maxSize: MAX_FORM_KB * 1024,
    onError: (c) => trouble(c, 413, `The form is over the limit of ${MAX_FORM_KB} kB.`),
  });

  return new Hono<AdminEnv>({ getPath: (_, options) => options?.env?.path ?? '' })
    .use(privateHeaders, sameOriginOnly(web.live.site.baseUrl), limit)
    .route('/', sessionRoutes(web, token))
    .on('GET', ['/admin/', '/admin/sign-in'], (c) => c.redirect(adminPath(web), 303))
    .route('/', workRoutes(web, tasks))
    .route('/', datasetEditorRoutes(web, tasks))
    .notFound((c) => trouble(c, 404, 'There is no such page.'))
    .onError((error, c) => {
      if (error instanceof HTTPException) return trouble(c, error.status, error.message);
      // Such as a mistake in the settings. It names files, so it is not for everyone.
      if (error instanceof UserError && c.var.isSignedIn) return trouble(c, 500, error.message);
      log(`${c.req.method} ${c.req.path} failed: ${error.stack}`);
      return trouble(c, 500, 'The server failed to answer. Its log says why.');
    });
}
