import { type Context, Hono } from 'hono';
import type { Child } from 'hono/jsx';
import { ALL } from '../../catalogue/setup.ts';
import type { Triple } from '../../rdf/terms.ts';
import type { LiveSite } from '../../server/live-site.ts';
import { FACET } from '../api/parameters.ts';
import type { DescribedDataset } from '../api/responses.ts';
import { datasetOverview } from '../backends/search.ts';
import type { Web } from '../context.ts';
import { describeDatasets, isInSparql } from '../descriptions/datasets.ts';
import { dcatTriples, voidDocument, voidTriples } from '../descriptions/dcat.ts';
import { catalogueJsonLd, datasetJsonLd, schemaTriples } from '../descriptions/schema-org.ts';
import { groupedBySubject } from '../descriptions/statements.ts';
import { HTML_OFFER, JSON_OFFER, negotiate, RDF_OFFERS } from '../http/negotiate.ts';
import { refuse, sendJson, sendTriples } from '../http/responses.ts';
import { type Page, sectionPage, sendPage } from '../pages/layout.tsx';
import { overviewOf } from '../pages/parts/facets.tsx';
import { card, facts, pageHead, table } from '../pages/parts/frame.tsx';
import { buttonLink, licenceLinks, linkList } from '../pages/parts/links.tsx';
import { dateName, nameOfLink } from '../pages/parts/names.ts';
import { examplesFor } from '../pages/parts/sparql.tsx';
import { type View, viewOf } from '../pages/view.ts';

type Described = DescribedDataset | DescribedDataset[];

export function datasetRoutes(web: Web): Hono {
  const { live } = web;
  return new Hono()
    .get('/datasets', (c) => send(c, web, describeDatasets(live)))
    .get('/datasets/:name', (c) => {
      const dataset = describeDatasets(live).find(({ name }) => name === c.req.param('name'));
      if (!dataset) refuse(404, 'There is no such dataset.');
      return send(c, web, dataset);
    })
    .get('/.well-known/void', (c) => {
      const syntax = negotiate(c, RDF_OFFERS);
      const datasets = describeDatasets(live);
      const triples = [...voidDocument(live.site, datasets), ...triplesOf(live, datasets, 'dcat')];
      return sendTriples(c, syntax, groupedBySubject(triples));
    });
}

async function send(c: Context, web: Web, described: Described): Promise<Response> {
  const form = negotiate(c, [HTML_OFFER, JSON_OFFER, ...RDF_OFFERS]);
  if ('serialiser' in form)
    return sendTriples(c, form, groupedBySubject(triplesOf(web.live, described, c.req.query('vocabulary'))));
  if (form === JSON_OFFER) return sendJson(c, described);
  const view = viewOf(c, web);
  const page = Array.isArray(described) ? datasetsPage(view, described) : await datasetPage(view, described);
  return sendPage(c, view, page);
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

function datasetsPage(view: View, datasets: DescribedDataset[]): Page {
  const { t, links, live } = view;
  const registry = <a href={`${links.root}/registry`}>{t.registry.title}</a>;
  const page = sectionPage(view, '/datasets', t.datasets, [
    datasetCards(view, datasets),
    <p class="band">{registry}</p>,
  ]);
  return { ...page, data: catalogueJsonLd(live.site, datasets) };
}

export function datasetCards({ t, links }: View, datasets: DescribedDataset[]): Child {
  const cards = datasets.map(({ name, title, description, records, licenses }) => {
    const foot = `${t.records(records)} · ${licenses.map(nameOfLink).join(', ')}`;
    return card(`${links.root}/datasets/${name}`, name === ALL ? t.datasets.whole : title, description, foot);
  });
  return <ul class="cards">{cards}</ul>;
}

async function datasetPage(view: View, dataset: DescribedDataset): Promise<Page> {
  const { t, links, live } = view;
  const overview = await datasetOverview(view, dataset.name);
  const { id, name, title, description, licenses, query, records, modified, dumps } = dataset;
  const path = `${links.root}/datasets/${name}`;
  const forms = RDF_OFFERS.filter((form) => form.name !== 'n3');
  const formats = forms.map((form) => ({ href: `${path}?format=${form.name}`, title: form.title }));
  const harvest = `${links.root}/oai?verb=ListRecords&metadataPrefix=oai_dc&set=${name}`;
  const main = (
    <>
      {pageHead(title, { kind: t.datasets.dataset, lead: description })}
      <div class="with-aside">
        <div>
          {overview.sample.length > 0 && [<h2>{t.datasets.overview}</h2>, overviewOf(view, name, overview, 4)]}
          <h2 id="downloads">{t.datasets.downloads}</h2>
          {dumps.length > 0 ? downloads(view, dataset) : <p>{t.datasets.notReady}</p>}
          {isInSparql(dataset) && [<h2>{t.datasets.examples}</h2>, linkList(examplesFor(view, id), 'plain')]}
        </div>
        <aside aria-label={t.datasets.about}>
          {buttonLink(links.search({ [`${FACET}dataset`]: name === ALL ? undefined : name }), t.datasets.browse)}
          {facts([
            [t.datasets.size, t.records(records)],
            [t.home.updated, modified && dateName(view, modified)],
            [t.licence, licenceLinks(licenses)],
            [t.datasets.savedSearch, query && <code>{query}</code>],
            [t.datasets.set, <a href={harvest}>{name}</a>],
            [t.datasets.inSparql, isInSparql(dataset) && <code>{`?record void:inDataset <${id}>`}</code>],
            [t.datasets.description, linkList(formats)],
          ])}
        </aside>
      </div>
    </>
  );
  return { title, description, canonical: path, data: datasetJsonLd(live.site, dataset), main };
}

function downloads({ t, links }: View, { dumps }: DescribedDataset): Child {
  const size = (bytes: number): string =>
    bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${t.number(Math.round(bytes / 1e5) / 10)} MB`;
  const rows = dumps.map(({ name, format, bytes, sha256 }) => (
    <tr>
      <td>
        <a href={`${links.root}/dumps/${name}`}>{name}</a>
      </td>
      <td class="short">{format}</td>
      <td class="short">{size(bytes)}</td>
      <td>
        <code class="checksum">{sha256}</code>
      </td>
    </tr>
  ));
  return table(t.datasets.downloads, [t.datasets.file, t.datasets.format, t.datasets.size, 'SHA-256'], rows);
}
