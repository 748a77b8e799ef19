import { Hono } from 'hono';
import { ALL } from '../../catalogue/setup.ts';
import { openApiOf } from '../api/openapi.ts';
import { overviewAt } from '../backends/search.ts';
import type { Web } from '../context.ts';
import { describeDatasets } from '../descriptions/dataset-description.ts';
import { catalogueJsonLd } from '../descriptions/schema-org.ts';
import { sendJson } from '../http/documents.ts';
import { apiPage } from '../pages/api.tsx';
import { homePage } from '../pages/home.tsx';
import { sendPage } from '../pages/send-page.ts';
import { viewOf } from '../pages/view.ts';

/** The ways into the site, for visitors and for programs. */
export function homeRoutes(web: Web, hasToken: boolean): Hono {
  const { live } = web;
  return new Hono()
    .get('/', async (c) => {
      const [view, overview] = [viewOf(c, web), await overviewAt(web, ALL)];
      return sendPage(c, view, homePage(view, overview, catalogueJsonLd(live.site, describeDatasets(live))));
    })
    .get('/.well-known/ark', (c) => c.text(`${web.links.root}/\n`))
    .get('/api', (c) => {
      const view = viewOf(c, web);
      return sendPage(c, view, apiPage(view));
    })
    .get('/openapi.json', (c) => sendJson(c, openApiOf(web, hasToken)));
}
