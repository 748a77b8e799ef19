import type { Catalogue } from '../../catalogue/catalogue.ts';
import { modelOf } from '../../catalogue/models.ts';
import type { Indexer } from '../../catalogue/register/update.ts';
import { upgradeDocuments } from '../../catalogue/search.ts';
import { ALL, type Setup } from '../../catalogue/setup.ts';
import { documenter, type SearchDocument } from './document.ts';
import { EmbeddedIndex } from './embedded.ts';
import { matcherOf, parseSearch, type SearchQuery } from './query.ts';

/** With OpenSearch, the embedded index keeps only the keys, by which a record's page finds what links to it. */
const UNSEARCHED = { text: {}, facets: '', year: null, title: '' };

/** Sorts records into their datasets, and keeps the search index in step, during one publish. */
export function indexerOf(catalogue: Catalogue, setup: Setup): Indexer {
  const index = new EmbeddedIndex(catalogue, setup.searchFields);
  const saved = setup.datasets.flatMap(({ name, query }) => (query ? { name, query: savedQuery(setup, name) } : []));
  return {
    clear: () => index.clear(),
    remove: (record) => index.remove(record),
    read(stored: string, sources: string[]) {
      const document: SearchDocument = JSON.parse(stored);
      const matches = matcherOf(document.text);
      const datasets = [ALL, ...sources];
      for (const { name, query } of saved) if (matches(query, datasets)) datasets.push(name);
      const kept = setup.isSearchRemote ? { ...document, ...UNSEARCHED } : document;
      return { datasets: datasets.sort(), add: (record) => index.add(record, kept, datasets) };
    },
  };
}

/** Brings the search documents of a format 1 catalogue up to date. Call it within a transaction. */
export function upgradeSearch(catalogue: Catalogue): void {
  upgradeDocuments(catalogue, (source) => documenter(modelOf(source), source.properties.length === 0));
}

/** Parses a dataset's query, which may name the sources and the datasets before it. */
export function savedQuery({ searchFields, datasets }: Setup, name: string): SearchQuery {
  const position = datasets.findIndex((dataset) => dataset.name === name);
  const earlier = datasets.slice(0, position).map((dataset) => dataset.name);
  return parseSearch(datasets[position]?.query ?? '', { fields: searchFields, datasets: earlier });
}
