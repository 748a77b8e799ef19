// The DCAT and schema.org descriptions share these values. The Dutch dataset register merges the two by IRI, so they
// must agree.
import { ALL } from '../../catalogue/setup.ts';
import type { Site } from '../../site/site.ts';
import type { DescribedDataset } from '../api/responses.ts';
import { isInSparql } from './dataset-description.ts';
import { SENTENCES } from './sentences.ts';

/** Google Dataset Search accepts descriptions of these lengths. */
const DESCRIPTION = { least: 50, most: 5000 };

export interface Publisher {
  id: string;
  name: string;
  contact?: { id: string; email: string };
}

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
  | { api: Api }
);

export function catalogueIri({ baseUrl }: Site): string {
  return `${baseUrl}/datasets`;
}

export function publisherOf(site: Site): Publisher {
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
  const part = dataset.sparqlDatasets ? say.among(id) : say.part(id);
  const services = APIS.filter((api) => serves(api, dataset)).map((api) => ({
    id: `${id}#${api.name}`,
    title: api.title,
    description: api.name === 'oai' ? say.set(name) : name === ALL ? say.whole : part,
    url: `${site.baseUrl}/${api.name}`,
    api,
  }));
  return [...downloads, ...services];
}

export function datasetSummary(site: Site, { title, description, records }: DescribedDataset): string {
  return fitted(description, SENTENCES[site.language].dataset(title, records, publisherOf(site).name));
}

export function catalogueSummary(site: Site): string {
  return fitted(site.description, SENTENCES[site.language].catalogue(publisherOf(site).name));
}

/** Returns the library's own description, followed by the generated one if it is too short, or cut if too long. */
function fitted(own: string | undefined, generated: string): string {
  const given = own?.trim() ?? '';
  const isEnough = [...given].length >= DESCRIPTION.least;
  const text = isEnough ? given : `${given}${/[\p{L}\p{N})]$/u.test(given) ? '.' : ''} ${generated}`.trim();
  if (text.length <= DESCRIPTION.most) return text;
  return `${text.slice(0, DESCRIPTION.most - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}
