// The DCAT and schema.org descriptions share these values. The Dutch dataset register merges the two by IRI, so they
// must agree.
import { ALL } from '../../catalogue/setup.ts';
import { PARQUET } from '../../channels/dumps/parquet/files.ts';
import type { Language } from '../../model/model.ts';
import type { Site } from '../../site/site.ts';
import { plural } from '../../support/plural.ts';
import type { DescribedDataset } from '../api/responses.ts';
import { isInSparql } from './datasets.ts';

/** Google Dataset Search accepts descriptions of these lengths. */
const DESCRIPTION = { least: 50, most: 5000 };

export interface Api {
  name: 'sparql' | 'oai' | 'fragments';
  title: string;
  protocol: string;
  /** This is one of the media types in which the API answers. */
  mediaType: string;
}

export const APIS: Api[] = [
  {
    name: 'sparql',
    title: 'SPARQL',
    protocol: 'https://www.w3.org/TR/sparql11-protocol/',
    mediaType: 'application/sparql-results+json',
  },
  { name: 'oai', title: 'OAI-PMH', protocol: 'http://www.openarchives.org/pmh/', mediaType: 'text/xml' },
  {
    name: 'fragments',
    title: 'Triple Pattern Fragments',
    protocol: 'https://linkeddatafragments.org/specification/triple-pattern-fragments/',
    mediaType: 'text/turtle',
  },
];

export type Distribution = { id: string; title: string; description: string; url: string } & (
  | { dump: DescribedDataset['dumps'][number] }
  // The size and checksum of a file that is made on request are not known beforehand.
  | { mediaType: string }
  | { api: Api }
);

interface Sentences {
  /** `dataset` and `catalogue` need 50 characters even without the names, as Google Dataset Search demands. */
  dataset(title: string, records: number, publisher: string): string;
  catalogue(publisher: string): string;
  dump(format: string): string;
  parquet: string;
  set(name: string): string;
  /** `whole` describes an endpoint for the dataset `all`, and `part` an endpoint for one of the smaller datasets. */
  whole: string;
  part(dataset: string): string;
  /** `among` describes an endpoint that has only some datasets. */
  among(dataset: string): string;
}

/** Generated descriptions are in the site's language, since they carry its language tag. */
const SENTENCES: Record<Language, Sentences> = {
  en: {
    dataset: (title, records, publisher) =>
      `The dataset “${title}” has ${plural(records, 'catalogue record')}, published as linked data by ${publisher}.`,
    catalogue: (publisher) => `The datasets of catalogue records that are published as linked data by ${publisher}.`,
    dump: (format) => `The records as ${format}, compressed with gzip.`,
    parquet: 'The records as a table, with a row for each.',
    set: (name) => `The records are the set “${name}” of this repository.`,
    whole: 'This endpoint answers queries over all the records.',
    part: (dataset) =>
      `This endpoint has all the site’s records. Those of this dataset have void:inDataset <${dataset}>.`,
    among: (dataset) =>
      `This endpoint has a part of the site’s records. Those of this dataset have void:inDataset <${dataset}>.`,
  },
  nl: {
    dataset: (title, records, publisher) =>
      `De dataset ‘${title}’ bevat ${records.toLocaleString('nl')} catalogusrecord${records === 1 ? '' : 's'}, als linked data gepubliceerd door ${publisher}.`,
    catalogue: (publisher) => `De datasets met catalogusrecords die ${publisher} als linked data publiceert.`,
    dump: (format) => `De records als ${format}, gecomprimeerd met gzip.`,
    parquet: 'De records als tabel, met een rij per record.',
    set: (name) => `De records vormen de set ‘${name}’ van deze repository.`,
    whole: 'Dit endpoint beantwoordt zoekvragen over alle records.',
    part: (dataset) =>
      `Dit endpoint bevat alle records van de site. Die van deze dataset hebben void:inDataset <${dataset}>.`,
    among: (dataset) =>
      `Dit endpoint bevat een deel van de records van de site. Die van deze dataset hebben void:inDataset <${dataset}>.`,
  },
};

export function catalogueIri({ baseUrl }: Site): string {
  return `${baseUrl}/datasets`;
}

export function publisherOf(site: Site): { id: string; name: string; contact?: { id: string; email: string } } {
  const { name = site.name, url = site.baseUrl } = site.publisher;
  const contact = site.contact ? { id: `${catalogueIri(site)}#contact`, email: site.contact } : undefined;
  return { id: url, name, contact };
}

export function serves({ name }: Api, dataset: DescribedDataset): boolean {
  return name === 'oai' || isInSparql(dataset);
}

export function distributionsOf(site: Site, dataset: DescribedDataset): Distribution[] {
  const { id, name, dumps } = dataset;
  const say = SENTENCES[site.language];
  const downloads = dumps.map((dump) => ({
    id: `${id}#${dump.name}`,
    title: dump.format,
    description: say.dump(dump.format),
    url: dump.url,
    dump,
  }));
  const { title, extension, mediaType } = PARQUET;
  const table = { id: `${id}#${name}.${extension}`, title, description: say.parquet, url: dataset.parquet, mediaType };
  const part = dataset.sparqlDatasets ? say.among(id) : say.part(id);
  const services = APIS.filter((api) => serves(api, dataset)).map((api) => ({
    id: `${id}#${api.name}`,
    title: api.title,
    description: api.name === 'oai' ? say.set(name) : name === ALL ? say.whole : part,
    url: `${site.baseUrl}/${api.name}`,
    api,
  }));
  return [...downloads, table, ...services];
}

/** Returns the description of a dataset, or else of the whole catalogue. */
export function summaryOf(site: Site, dataset?: DescribedDataset): string {
  const [say, { name }] = [SENTENCES[site.language], publisherOf(site)];
  if (!dataset) return fitted(site.description, say.catalogue(name));
  return fitted(dataset.description, say.dataset(dataset.title, dataset.records, name));
}

/** Returns the library's own description, followed by the generated one if it is too short, or cut if too long. */
function fitted(own: string | undefined, generated: string): string {
  const given = own?.trim() ?? '';
  const isEnough = [...given].length >= DESCRIPTION.least;
  const text = isEnough ? given : `${given}${/[\p{L}\p{N})]$/u.test(given) ? '.' : ''} ${generated}`.trim();
  if (text.length <= DESCRIPTION.most) return text;
  return `${text.slice(0, DESCRIPTION.most - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}
