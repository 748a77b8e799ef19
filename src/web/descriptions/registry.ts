// The registry is public, so an entry is built field by field: nothing else in the settings can reach it.
import { ALL } from '../../catalogue/setup.ts';
import { Matcher } from '../../channels/search/match.ts';
import { parseSearch } from '../../channels/search/query.ts';
import type { LiveSite } from '../../server/live-site.ts';
import type { Site, Source } from '../../site/site.ts';
import { fold, GAP } from '../../support/fold.ts';
import { LOADINGS, type RegistryEntry } from '../api/responses.ts';
import { describeDatasets } from './dataset-description.ts';

export type Loading = (typeof LOADINGS)[number];
type SourceEntry = Extract<RegistryEntry, { kind: 'source' }>;
export type ServiceEntry = Extract<RegistryEntry, { kind: 'service' }>;

export function licencesOfEntry(entry: RegistryEntry): string[] {
  return entry.kind === 'source' ? entry.licenses : entry.license ? [entry.license] : [];
}

export function registryIri({ baseUrl }: Site): string {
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
    .map(({ id, name, title, description, license, licenses, records, modified }): SourceEntry => {
      const source = site.sources.find((one) => one.name === name);
      const { homepage, publisher, keywords = [] } = source ?? {};
      const described = { name, title, description, homepage, publisher, keywords, license, licenses };
      const loaded = { loadedFrom: loadingsOf(source), records, modified, dataset: id };
      return { id: `${registryIri(site)}/${name}`, kind: 'source', ...described, ...loaded };
    });
  const services = Object.entries(site.services).map(([name, service]): ServiceEntry => {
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

/** Filters the entries by a query in the catalogue's search syntax. Throws a UserError for a mistake. */
export function searchRegistry(entries: RegistryEntry[], text: string): RegistryEntry[] {
  const fields = Object.keys(SEARCHED).map((name) => ({ name, hasYears: false }));
  const query = parseSearch(text, { fields, datasets: [] });
  return entries.filter((entry) => {
    const texts = Object.entries(SEARCHED).map(([field, textsOf]) => [field, textsOf(entry).map(fold).join(GAP)]);
    return new Matcher(Object.fromEntries(texts)).matches(query, [ALL]);
  });
}
