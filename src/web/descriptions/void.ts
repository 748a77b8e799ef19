// Describes datasets in VoID, apart from the titles, licences and dates that DCAT gives. It has no number of triples,
// which only the SPARQL index could count.
import { ALL, datasetIri } from '../../catalogue/setup.ts';
import type { Triple } from '../../rdf/terms.ts';
import type { LiveSite } from '../../server/live-site.ts';
import type { Site } from '../../site/site.ts';
import type { DescribedDataset } from '../api/responses.ts';
import { isInSparql } from './dataset-description.ts';
import { about, typed } from './statements.ts';

export function voidTriples({ site, catalogue }: LiveSite, dataset: DescribedDataset): Triple[] {
  const { id, name, records, dumps } = dataset;
  const setup = catalogue.setup();
  const subsets = setup.datasets.flatMap((other) => (other.name === ALL ? [] : datasetIri(setup, other.name)));
  return about(id, 'void:Dataset', {
    'void:entities': typed(records, 'integer'),
    'void:dataDump': dumps.filter((dump) => !dump.name.endsWith('.xml.gz')).map(({ url }) => url),
    'void:sparqlEndpoint': isInSparql(dataset) ? `${site.baseUrl}/sparql` : undefined,
    'void:uriLookupEndpoint': `${site.baseUrl}/records?id=`,
    // Only the dataset `all` has an example, since finding a member of a small dataset would take a search.
    ...(name === ALL && {
      'void:subset': subsets,
      'void:exampleResource': records > 0 ? catalogue.sample(1)[0]?.iri : undefined,
    }),
  });
}

/** Describes the document /.well-known/void itself. */
export function voidDocument({ baseUrl, name, language }: Site, datasets: DescribedDataset[]): Triple[] {
  return about(`${baseUrl}/.well-known/void`, 'void:DatasetDescription', {
    'dct:title': { text: name, language },
    'foaf:primaryTopic': datasets.find((dataset) => dataset.name === ALL)?.id,
    'foaf:topic': datasets.map(({ id }) => id),
  });
}
