// The registry is public, so an entry is built field by field: nothing else in the settings can reach it.
import { ALL } from '../../catalogue/setup.ts';
import { matcherOf, parseSearch } from '../../channels/search/query.ts';
import type { Literal, Triple } from '../../rdf/terms.ts';
import type { LiveSite } from '../../server/live-site.ts';
import type { Site, Source } from '../../site/site.ts';
import { UserError } from '../../support/errors.ts';
import { fold, GAP } from '../../support/fold.ts';
import { LOADINGS, type Loading, type RegistryEntry } from '../api/responses.ts';
import { orUserError } from '../http/responses.ts';
import { TEXTS } from '../pages/view.ts';
import { describeDatasets } from './datasets.ts';
import { APIS, publisherOf } from './facts.ts';
import { about, typed } from './statements.ts';

export function licencesOfEntry(entry: RegistryEntry): string[] {
  return entry.kind === 'source' ? entry.licenses : entry.license ? [entry.license] : [];
}

function registryIri({ baseUrl }: Site): string {
  return `${baseUrl}/registry`;
}

export function loadingsOf(source: Source | undefined): Loading[] {
  const settings: Partial<Record<Loading, unknown>> = source ?? {};
  return LOADINGS.filter((setting) => [settings[setting] ?? []].flat().length > 0);
}

/** Lists the sources as they were last published, and then the services. */
export function registryOf(live: LiveSite): RegistryEntry[] {
  const { site } = live;
  const published = live.catalogue.setup().sources.map(({ name }) => name);
  const sources = describeDatasets(live)
    .filter(({ name }) => published.includes(name))
    .map(({ id, name, title, description, license, licenses, records, modified }): RegistryEntry => {
      const source = site.sources.find((one) => one.name === name);
      const { homepage, publisher, keywords = [] } = source ?? {};
      const described = { name, title, description, homepage, publisher, keywords, license, licenses };
      const loaded = { loadedFrom: loadingsOf(source), records, modified, dataset: id };
      return { id: `${registryIri(site)}/${name}`, kind: 'source', ...described, ...loaded };
    });
  const services = Object.entries(site.services).map(([name, service]): RegistryEntry => {
    const { title = name, description, homepage, publisher, keywords, license, url, protocol } = service;
    const described = { name, title, description, homepage, publisher, keywords, license };
    return { id: `${registryIri(site)}/${name}`, kind: 'service', ...described, url, protocol };
  });
  return [...sources, ...services];
}

const SEARCHED = {
  name: ({ name }) => [name],
  title: ({ title }) => [title],
  description: ({ description = '' }) => [description],
  publisher: ({ publisher = '' }) => [publisher],
  keyword: ({ keywords }) => keywords,
  protocol: (entry) =>
    entry.kind === 'service' ? [entry.protocol] : entry.loadedFrom.includes('oai') ? ['OAI-PMH'] : [],
} satisfies Record<string, (entry: RegistryEntry) => string[]>;

/** Filters the entries by a query in the catalogue's search syntax. A query with a mistake finds none. */
export function searchRegistry(live: LiveSite, text: string): { entries: RegistryEntry[]; mistake?: string } {
  const fields = Object.keys(SEARCHED).map((name) => ({ name, hasYears: false }));
  const query = orUserError(() => parseSearch(text, { fields, datasets: [] }));
  if (query instanceof UserError) return { entries: [], mistake: query.message };
  const entries = registryOf(live).filter((entry) => {
    const texts = Object.entries(SEARCHED).map(([field, textsOf]) => [field, textsOf(entry).map(fold).join(GAP)]);
    return matcherOf(Object.fromEntries(texts))(query, [ALL]);
  });
  return { entries };
}

/** The keys are the protocols' names in lower case. */
const STANDARDS = new Map([
  ...APIS.map(({ title, protocol }) => [title.toLowerCase(), protocol] as const),
  ['sru', 'http://www.loc.gov/standards/sru/'],
  ['iiif', 'https://iiif.io/api/'],
]);

/** Describes one entry in DCAT, or a catalogue of several. */
export function registryTriples(site: Site, entries: RegistryEntry | RegistryEntry[]): Triple[] {
  if (!Array.isArray(entries)) return entryTriples(site, entries);
  const { language } = site;
  const t = TEXTS[language].registry;
  const publisher = publisherOf(site);
  const idsOf = (kind: RegistryEntry['kind']): string[] => entries.flatMap((one) => (one.kind === kind ? one.id : []));
  return [
    ...about(registryIri(site), 'dcat:Catalog', {
      'dct:title': { text: `${site.name}: ${t.title}`, language },
      'dct:description': { text: t.lead, language },
      'dct:publisher': publisher.id,
      'dcat:dataset': idsOf('source'),
      'dcat:service': idsOf('service'),
    }),
    ...about(publisher.id, 'foaf:Organization', { 'foaf:name': { text: publisher.name, language } }),
    ...entries.flatMap((entry) => entryTriples(site, entry)),
  ];
}

/** Describes one entry. A source has an IRI apart from its dataset's, since the two may have different publishers. */
function entryTriples({ language }: Site, entry: RegistryEntry): Triple[] {
  const { id } = entry;
  const said = (text: string | undefined): Literal | undefined => (text ? { text, language } : undefined);
  const common = {
    'dct:title': said(entry.title),
    'dct:description': said(entry.description),
    'dct:publisher': entry.publisher ? `${id}#publisher` : undefined,
    'dct:license': licencesOfEntry(entry),
    'dcat:keyword': entry.keywords.map((text) => ({ text, language })),
    'dcat:landingPage': entry.homepage ?? id,
  };
  const publisher = entry.publisher
    ? about(`${id}#publisher`, 'foaf:Organization', { 'foaf:name': said(entry.publisher) })
    : [];
  if (entry.kind === 'service') {
    const standard = STANDARDS.get(entry.protocol.toLowerCase());
    const service = { 'dcat:endpointURL': entry.url, 'dct:conformsTo': standard ?? `${id}#protocol` };
    return [
      ...about(id, 'dcat:DataService', { ...common, ...service }),
      ...(standard ? [] : about(`${id}#protocol`, 'dct:Standard', { 'dct:title': said(entry.protocol) })),
      ...publisher,
    ];
  }
  const source = { 'dct:modified': typed(entry.modified, 'dateTime'), 'dcat:distribution': `${id}#records` };
  return [
    ...about(id, 'dcat:Dataset', { ...common, ...source }),
    ...about(`${id}#records`, 'dcat:Distribution', { 'dcat:accessURL': entry.dataset, 'dct:license': entry.licenses }),
    ...publisher,
  ];
}
