import { type Context, Hono } from 'hono';
import type { Triple } from '../../rdf/terms.ts';
import type { LiveSite } from '../../server/live-site.ts';
import type { DescribedDataset } from '../api/responses.ts';
import { datasetOverview } from '../backends/search.ts';
import type { Web } from '../context.ts';
import { describeDatasets } from '../descriptions/dataset-description.ts';
import { dcatTriples } from '../descriptions/dcat.ts';
import { catalogueJsonLd, datasetJsonLd, schemaTriples } from '../descriptions/schema-org.ts';
import { groupedBySubject } from '../descriptions/statements.ts';
import { voidDocument, voidTriples } from '../descriptions/void.ts';
import { sendJson, sendTriples } from '../http/documents.ts';
import { refuse } from '../http/errors.ts';
import { HTML_OFFER, JSON_OFFER, negotiate } from '../http/negotiate.ts';
import { RDF_OFFERS } from '../links.ts';
import { datasetPage, datasetsPage } from '../pages/datasets.tsx';
import type { Page } from '../pages/layout.tsx';
import { sendPage } from '../pages/send-page.ts';
import { type View, viewOf } from '../pages/view.ts';

type Described = DescribedDataset | DescribedDataset[];

export function datasetRoutes(web: Web): Hono {
  const { live } = web;
  return new Hono()
    .get('/datasets', (c) => {
      const datasets = describeDatasets(live);
      return send(c, web, datasets, async (view) => datasetsPage(view, datasets, catalogueJsonLd(live.site, datasets)));
    })
    .get('/datasets/:name', (c) => {
      const dataset = describeDatasets(live).find(({ name }) => name === c.req.param('name'));
      if (!dataset) refuse(404, 'There is no such dataset.');
      return send(c, web, dataset, async (view) =>
        datasetPage(view, dataset, await datasetOverview(web, dataset.name), datasetJsonLd(live.site, dataset)),
      );
    })
    .get('/.well-known/void', (c) => {
      const syntax = negotiate(c, RDF_OFFERS);
      const datasets = describeDatasets(live);
      return sendTriples(
        c,
        syntax,
        groupedBySubject([...voidDocument(live.site, datasets), ...triplesOf(live, datasets, 'dcat')]),
      );
    });
}

async function send(
  c: Context,
  web: Web,
  described: Described,
  pageOf: (view: View) => Promise<Page>,
): Promise<Response> {
  const form = negotiate(c, [HTML_OFFER, JSON_OFFER, ...RDF_OFFERS]);
  if ('serialiser' in form)
    return sendTriples(c, form, groupedBySubject(triplesOf(web.live, described, c.req.query('vocabulary'))));
  if (form === JSON_OFFER) return sendJson(c, described);
  const view = viewOf(c, web);
  return sendPage(c, view, await pageOf(view));
}

/**
 * Describes datasets in DCAT and schema.org. A client can ask for only one, because the Dutch dataset register reads a
 * dataset once for each vocabulary that describes it.
 */
function triplesOf(live: LiveSite, described: Described, vocabulary: string | undefined): Triple[] {
  if (vocabulary && vocabulary !== 'dcat' && vocabulary !== 'schema') {
    refuse(400, 'vocabulary must be dcat or schema.');
  }
  const inDcat = (): Triple[] => [
    ...dcatTriples(live.site, described),
    ...[described].flat().flatMap((dataset) => voidTriples(live, dataset)),
  ];
  return [
    ...(vocabulary === 'schema' ? [] : inDcat()),
    ...(vocabulary === 'dcat' ? [] : schemaTriples(live.site, described)),
  ];
}
