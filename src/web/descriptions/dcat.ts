import type { Triple } from '../../rdf/terms.ts';
import type { Site } from '../../site/site.ts';
import type { DescribedDataset } from '../api/responses.ts';
import {
  APIS,
  type Api,
  catalogueIri,
  catalogueSummary,
  type Distribution,
  datasetSummary,
  distributionsOf,
  publisherOf,
  serves,
} from './facts.ts';
import { about, typed } from './statements.ts';

const MEDIA_TYPES = 'https://www.iana.org/assignments/media-types/';

/** Describes one dataset in DCAT, or a catalogue of several. */
export function dcatTriples(site: Site, described: DescribedDataset | DescribedDataset[]): Triple[] {
  const datasets = [described].flat();
  return [
    ...(Array.isArray(described) ? catalogueTriples(site, datasets) : []),
    ...datasets.flatMap((dataset) => datasetTriples(site, dataset)),
    ...APIS.flatMap((api) => serviceTriples(site, api, datasets)),
    ...publisherTriples(site),
  ];
}

function catalogueTriples(site: Site, datasets: DescribedDataset[]): Triple[] {
  const { language } = site;
  const publisher = publisherOf(site);
  return about(catalogueIri(site), 'dcat:Catalog', {
    'dct:title': { text: site.name, language },
    'dct:description': { text: catalogueSummary(site), language },
    'dct:language': `http://id.loc.gov/vocabulary/iso639-1/${language}`,
    'dct:publisher': publisher.id,
    'dcat:contactPoint': publisher.contact?.id,
    'dcat:dataset': datasets.map(({ id }) => id),
    'dcat:service': APIS.map((api) => serviceIri(site, api)),
  });
}

function datasetTriples(site: Site, dataset: DescribedDataset): Triple[] {
  const { language } = site;
  const publisher = publisherOf(site);
  const distributions = distributionsOf(site, dataset);
  return [
    ...about(dataset.id, 'dcat:Dataset', {
      'dct:title': { text: dataset.title, language },
      'dct:description': { text: datasetSummary(site, dataset), language },
      'dct:license': dataset.licenses,
      'dct:publisher': publisher.id,
      'dct:creator': publisher.id,
      'dct:created': typed(dataset.issued, 'dateTime'),
      'dct:issued': typed(dataset.issued, 'dateTime'),
      'dct:modified': typed(dataset.modified, 'dateTime'),
      'dcat:contactPoint': publisher.contact?.id,
      'dcat:landingPage': dataset.id,
      'dcat:distribution': distributions.map(({ id }) => id),
    }),
    ...distributions.flatMap((distribution) => distributionTriples(site, distribution, dataset.licenses)),
  ];
}

function distributionTriples(site: Site, distribution: Distribution, licenses: string[]): Triple[] {
  const { language } = site;
  const { id, title, description, url } = distribution;
  return about(id, 'dcat:Distribution', {
    'dct:title': { text: title, language },
    'dct:description': { text: description, language },
    'dct:license': licenses,
    'dcat:accessURL': url,
    ...('api' in distribution
      ? {
          'dcat:accessService': serviceIri(site, distribution.api),
          'dct:conformsTo': distribution.api.protocol,
          // The Dutch dataset register wants a format, and takes dcat:mediaType to be that of a download.
          'dct:format': MEDIA_TYPES + distribution.api.mediaType,
        }
      : {
          'dcat:downloadURL': url,
          'dcat:mediaType': MEDIA_TYPES + distribution.dump.mediaType,
          'dcat:compressFormat': `${MEDIA_TYPES}application/gzip`,
          'dcat:byteSize': typed(distribution.dump.bytes, 'nonNegativeInteger'),
          'dct:modified': typed(distribution.dump.modified, 'dateTime'),
        }),
  });
}

/** SPARQL's own service description uses this IRI too. */
function serviceIri({ baseUrl }: Site, { name }: Api): string {
  return `${baseUrl}/${name}#service`;
}

function serviceTriples(site: Site, api: Api, datasets: DescribedDataset[]): Triple[] {
  return about(serviceIri(site, api), 'dcat:DataService', {
    'dct:title': { text: api.title, language: site.language },
    'dct:conformsTo': api.protocol,
    'dcat:endpointURL': `${site.baseUrl}/${api.name}`,
    'dcat:servesDataset': datasets.filter((dataset) => serves(api, dataset)).map(({ id }) => id),
  });
}

function publisherTriples(site: Site): Triple[] {
  const { id, name, contact } = publisherOf(site);
  const text = { text: name, language: site.language };
  return [
    ...about(id, 'foaf:Organization', { 'foaf:name': text }),
    ...(contact
      ? about(contact.id, 'vcard:Kind', { 'vcard:fn': text, 'vcard:hasEmail': `mailto:${contact.email}` })
      : []),
  ];
}
