import { Hono } from 'hono';
import { ALL } from '../../catalogue/setup.ts';
import { openApiOf } from '../api/openapi.ts';
import { datasetOverview } from '../backends/search.ts';
import type { Web } from '../context.ts';
import { describeDatasets } from '../descriptions/dataset-description.ts';
import { catalogueJsonLd } from '../descriptions/schema-org.ts';
import { sendJson } from '../http/documents.ts';
import { apiPage } from '../pages/api.tsx';
import { homePage } from '../pages/home.tsx';
import { sendPage, showPage } from '../pages/send-page.ts';
import { viewOf } from '../pages/view.ts';

/** Serves the home page, and the descriptions of the site's APIs. */
export function homeRoutes(web: Web, hasToken: boolean): Hono {
  const { live } = web;
  return new Hono()
    .get('/', async (c) => {
      const [view, overview] = [viewOf(c, web), await datasetOverview(web, ALL)];
      return sendPage(c, view, homePage(view, overview, catalogueJsonLd(live.site, describeDatasets(live))));
    })
    .get('/.well-known/ark', (c) => c.text(`${web.links.root}/\n`))
    .get('/api', (c) => showPage(c, web, apiPage))
    .get('/openapi.json', (c) => sendJson(c, openApiOf(web, hasToken)));
}
