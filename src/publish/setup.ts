import { basename } from 'node:path';
import { digestOf } from '../catalogue/content.ts';
import { ALL, type Dataset, type Setup, type SourceSetup } from '../catalogue/setup.ts';
import { searchFieldsOf } from '../channels/search/document.ts';
import { savedQuery } from '../channels/search/indexer.ts';
import type { Mapping } from '../mapping/mapping.ts';
import type { Site, Source } from '../site/site.ts';
import { UserError } from '../support/errors.ts';
import { VERSION } from '../support/package.ts';
import { namingOf } from './match-sources.ts';
import { type ScriptFacts, scriptFactsOf } from './unused-settings.ts';

/** "Copyright not evaluated" is true of any object, so it is the default until the site gives its own statement. */
const NOT_EVALUATED = 'http://rightsstatements.org/vocab/CNE/1.0/';

export interface NewSetup extends Setup {
  /** This is only for the warnings about unused settings, and is not stored. */
  scripts?: ScriptFacts;
}

/** What a publish stores of the settings. It throws for a dataset whose query has a mistake. */
export function setupOf(site: Site, mappings: Map<Source, Mapping>): NewSetup {
  const dataset = (name: string, { title, description, license, query }: Partial<Dataset>): Dataset => ({
    name,
    title: title ?? name,
    description,
    license: license ?? site.license,
    query,
  });
  const offered = site.sparql.datasets;
  const setup: Setup = {
    version: VERSION,
    baseUrl: site.baseUrl,
    sources: [...mappings].map(([source, mapping]) => sourceSetupOf(site, source, mapping)),
    datasets: [
      dataset(ALL, { title: site.name, description: site.description }),
      ...site.sources.map((source) => dataset(source.name, source)),
      ...site.datasets.map((settings) => dataset(settings.name, settings)),
    ],
    sparqlDatasets: offered && !offered.includes(ALL) ? [...new Set(offered)].sort() : undefined,
    delivery: deliveryOf(site),
    searchFields: searchFieldsOf([...mappings.values()].map((mapping) => mapping.view().model)),
    isSearchRemote: site.search && true,
  };
  for (const { name } of site.datasets) {
    try {
      savedQuery(setup, name);
    } catch (error) {
      throw error instanceof UserError
        ? new UserError(`${site.place('datasets', name, 'query')}: ${error.message}`)
        : error;
    }
  }
  return { ...setup, scripts: scriptFactsOf(site, [...mappings.values()]) };
}

function deliveryOf({ name, europeana }: Site): Setup['delivery'] {
  return { ...europeana, dataProvider: europeana?.dataProvider ?? name, rights: europeana?.rights ?? NOT_EVALUATED };
}

function sourceSetupOf(site: Site, source: Source, mapping: Mapping): SourceSetup {
  const { model, tables } = mapping.view();
  const dublinCore = model.shapes[0].fields.flatMap(({ iri, dublinCore }) => (dublinCore ? [iri, dublinCore] : []));
  return {
    name: source.name,
    naming: namingOf(source),
    properties: mapping.model?.fields.map(({ iri, name, label }) => ({ iri, name, label })) ?? [],
    tables: tables.map(({ path, text }) => ({ path: basename(path), text })),
    oaiDigest: digestOf(JSON.stringify([site.baseUrl, dublinCore, deliveryOf(site)])).slice(0, 8),
  };
}
