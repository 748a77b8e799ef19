import { ALL, datasetIri } from '../../catalogue/setup.ts';
import type { Triple } from '../../rdf/terms.ts';
import type { LiveSite } from '../../server/live-site.ts';
import type { Site } from '../../site/site.ts';
import type { DescribedDataset } from '../api/responses.ts';
import { isInSparql } from './datasets.ts';
import {
  APIS,
  type Api,
  catalogueIri,
  type Distribution,
  distributionsOf,
  publisherOf,
  serves,
  summaryOf,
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
    'dct:description': { text: summaryOf(site), language },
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
      'dct:description': { text: summaryOf(site, dataset), language },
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

/** Describes a dataset in VoID, which adds to DCAT. It has no number of triples, which only SPARQL could count. */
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

export function voidDocument({ baseUrl, name, language }: Site, datasets: DescribedDataset[]): Triple[] {
  return about(`${baseUrl}/.well-known/void`, 'void:DatasetDescription', {
    'dct:title': { text: name, language },
    'foaf:primaryTopic': datasets.find((dataset) => dataset.name === ALL)?.id,
    'foaf:topic': datasets.map(({ id }) => id),
  });
}
