import { type Catalogue, namesIn } from '../../catalogue/catalogue.ts';
import type { Indexed, Indexer } from '../../catalogue/register/update.ts';
import { ALL, type Setup } from '../../catalogue/setup.ts';
import { type Derived, withDocuments } from './documents.ts';
import { EmbeddedIndex } from './embedded.ts';
import { matcherOf, parseSearch, type SearchQuery } from './query.ts';

/** With OpenSearch, the embedded index keeps only the keys, by which a record's page finds what links to it. */
const UNSEARCHED = { text: {}, facets: '', year: null, title: '' };

/** Sorts records into their datasets, and keeps the search index in step, during one publish. */
export function indexerOf(catalogue: Catalogue, setup: Setup): Indexer {
  const index = new EmbeddedIndex(catalogue, setup.searchFields);
  const saved = setup.datasets.flatMap(({ name, query }) => (query ? { name, query: savedQuery(setup, name) } : []));
  const sources = new Set(setup.sources.map(({ name }) => name));
  const indexed = ({ document, shared }: NonNullable<Derived>, sourceNames: string): Indexed => {
    const matches = matcherOf(document.text);
    const datasets = [ALL, ...namesIn(sourceNames).filter((name) => sources.has(name))];
    for (const { name, query } of saved) if (matches(query, datasets)) datasets.push(name);
    const kept = setup.isSearchRemote ? { ...document, ...UNSEARCHED } : document;
    return { datasets: datasets.sort(), shared, add: (record) => index.add(record, kept, datasets) };
  };
  return {
    clear: () => index.clear(),
    remove: (record) => index.remove(record),
    *read(pages) {
      for (const page of withDocuments(setup, pages)) {
        yield page.map(([row, derived]) => [row, derived && indexed(derived, row.sourceNames)]);
      }
    },
  };
}

/** Parses a dataset's query, which may name the sources and the datasets before it. */
export function savedQuery({ searchFields, datasets }: Setup, name: string): SearchQuery {
  const position = datasets.findIndex((dataset) => dataset.name === name);
  const earlier = datasets.slice(0, position).map((dataset) => dataset.name);
  return parseSearch(datasets[position]?.query ?? '', { fields: searchFields, datasets: earlier });
}
