import type { Literal, Triple } from '../../rdf/terms.ts';
import type { Site } from '../../site/site.ts';
import type { RegistryEntry } from '../api/responses.ts';
import { REGISTRY_TEXTS } from '../pages/text/registry.ts';
import { APIS, publisherOf } from './facts.ts';
import { licencesOfEntry, registryIri } from './registry.ts';
import { about, typed } from './statements.ts';

/** The keys are the protocols' names in lower case. */
const STANDARDS = new Map([
  ...APIS.map(({ title, protocol }) => [title.toLowerCase(), protocol] as const),
  ['sru', 'http://www.loc.gov/standards/sru/'],
  ['iiif', 'https://iiif.io/api/'],
]);

export function registryTriples(site: Site, entries: RegistryEntry[]): Triple[] {
  const { language } = site;
  const t = REGISTRY_TEXTS[language];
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

/** A source has an IRI apart from its dataset's, since the two may have different publishers. */
export function entryTriples({ language }: Site, entry: RegistryEntry): Triple[] {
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
