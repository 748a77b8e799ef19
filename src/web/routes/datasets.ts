import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { Syntax } from '../../rdf/syntaxes.ts';
import type { Triple } from '../../rdf/terms.ts';
import type { LiveSite } from '../../server/live-site.ts';
import { serialiseAll } from '../../support/serialiser.ts';
import { overviewAt } from '../backends/search.ts';
import type { Web } from '../context.ts';
import { type DescribedDataset, describeDatasets } from '../descriptions/dataset-description.ts';
import { dcatTriples } from '../descriptions/dcat.ts';
import { catalogueJsonLd, datasetJsonLd, schemaTriples } from '../descriptions/schema-org.ts';
import { tidied } from '../descriptions/statements.ts';
import { voidDocument, voidTriples } from '../descriptions/void.ts';
import { sendDocument } from '../http/caching.ts';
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
      if (!dataset) throw new HTTPException(404, { message: 'There is no such dataset.' });
      return send(c, web, dataset, async (view) =>
        datasetPage(view, dataset, await overviewAt(web, dataset.name), datasetJsonLd(live.site, dataset)),
      );
    })
    .get('/.well-known/void', (c) => {
      const syntax = negotiate(c, RDF_OFFERS, c.req.query('format'));
      const datasets = describeDatasets(live);
      return sendTriples(c, syntax, [...voidDocument(live.site, datasets), ...triplesOf(live, datasets, 'dcat')]);
    });
}

async function send(
  c: Context,
  web: Web,
  described: Described,
  pageOf: (view: View) => Promise<Page>,
): Promise<Response> {
  const form = negotiate(c, [HTML_OFFER, JSON_OFFER, ...RDF_OFFERS], c.req.query('format'));
  if ('serialiser' in form) return sendTriples(c, form, triplesOf(web.live, described, c.req.query('vocabulary')));
  if (form === JSON_OFFER) return sendDocument(c, JSON.stringify(described), form.mediaType);
  const view = viewOf(c, web);
  return sendPage(c, view, await pageOf(view));
}

/** One vocabulary can be had alone, because the Dutch register reads a dataset once for each that describes it. */
function triplesOf(live: LiveSite, described: Described, vocabulary: string | undefined): Triple[] {
  if (vocabulary && vocabulary !== 'dcat' && vocabulary !== 'schema') {
    throw new HTTPException(400, { message: 'vocabulary must be dcat or schema.' });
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

function sendTriples(c: Context, { serialiser, mediaType }: Syntax, triples: Triple[]): Response {
  return sendDocument(c, serialiseAll(serialiser(new Map()), [tidied(triples)]), mediaType);
}
