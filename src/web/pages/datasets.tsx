import type { Child } from 'hono/jsx';
import { ALL } from '../../catalogue/setup.ts';
import type { Overview } from '../../channels/search/search.ts';
import { FACET } from '../api/parameters.ts';
import type { DescribedDataset } from '../api/responses.ts';
import { isInSparql } from '../descriptions/dataset-description.ts';
import { RDF_OFFERS } from '../links.ts';
import type { Page } from './layout.tsx';
import { examplesFor } from './parts/examples.ts';
import { card, facts, pageHead, table } from './parts/frame.tsx';
import { licenceLinks, linkList, nameOfLink } from './parts/links.tsx';
import { dateName } from './parts/names.ts';
import { overviewOf } from './parts/overview.tsx';
import { registryLink } from './registry.tsx';
import type { View } from './view.ts';

export function datasetsPage(view: View, datasets: DescribedDataset[], data: object): Page {
  const { t, links } = view;
  const main = [
    pageHead(t.datasets.title, { lead: t.datasets.lead }),
    datasetCards(view, datasets),
    <p class="band">{registryLink(view)}</p>,
  ];
  return { title: t.datasets.title, description: t.datasets.lead, canonical: `${links.root}/datasets`, data, main };
}

export function datasetCards({ t, links }: View, datasets: DescribedDataset[]): Child {
  return (
    <ul class="cards">
      {datasets.map(({ name, title, description, records, licenses }) =>
        card(
          `${links.root}/datasets/${name}`,
          name === ALL ? t.datasets.whole : title,
          description,
          `${t.records(records)} · ${licenses.map(nameOfLink).join(', ')}`,
        ),
      )}
    </ul>
  );
}

export function datasetPage(view: View, dataset: DescribedDataset, overview: Overview, data: object): Page {
  const { t, links } = view;
  const { id, name, title, description, licenses, query, records, modified, dumps } = dataset;
  const path = `${links.root}/datasets/${name}`;
  const formats = RDF_OFFERS.filter((form) => form.name !== 'n3');
  const main = (
    <>
      {pageHead(title, { kind: t.datasets.dataset, lead: description })}
      <div class="with-aside">
        <div>
          {overview.sample.length > 0 && [<h2>{t.datasets.overview}</h2>, overviewOf(view, name, overview, 4)]}
          <h2 id="downloads">{t.datasets.downloads}</h2>
          {dumps.length > 0 ? downloads(view, dataset) : <p>{t.datasets.notReady}</p>}
          {isInSparql(dataset) && (
            <>
              <h2>{t.datasets.examples}</h2>
              {linkList(examplesFor(view, id), 'plain')}
            </>
          )}
        </div>
        <aside aria-label={t.datasets.about}>
          <a class="button" href={links.search({ [`${FACET}dataset`]: name === ALL ? undefined : name })}>
            {t.datasets.browse}
          </a>
          {facts([
            [t.datasets.size, t.records(records)],
            [t.home.updated, modified && dateName(view, modified)],
            [t.licence, licenceLinks(licenses)],
            [t.datasets.savedSearch, query && <code>{query}</code>],
            [
              t.datasets.set,
              <a href={`${links.root}/oai?verb=ListRecords&metadataPrefix=oai_dc&set=${name}`}>{name}</a>,
            ],
            [t.datasets.inSparql, isInSparql(dataset) && <code>{`?record void:inDataset <${id}>`}</code>],
            [
              t.datasets.description,
              linkList(formats.map((form) => ({ href: `${path}?format=${form.name}`, title: form.title }))),
            ],
          ])}
        </aside>
      </div>
    </>
  );
  return { title, description, canonical: path, data, main };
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
