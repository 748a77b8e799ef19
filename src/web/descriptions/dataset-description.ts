import { firstPublished } from '../../catalogue/listing.ts';
import { datasetIri } from '../../catalogue/setup.ts';
import type { LiveSite } from '../../server/live-site.ts';
import type { DescribedDataset } from '../api/responses.ts';
import { datasetsInSparql, sparqlRefusal } from './coverage.ts';
import { licencesOf } from './licences.ts';

export function describeDatasets(live: LiveSite): DescribedDataset[] {
  const { catalogue } = live;
  const [setup, { sizes }] = catalogue.consistently(() => [catalogue.setup(), catalogue.generation()] as const);
  const sparqlDatasets = sparqlRefusal(live) ? [] : datasetsInSparql(live);
  return setup.datasets.map((dataset) => {
    const records = sizes[dataset.name] ?? 0;
    const dumps = dumpsOf(live, setup.baseUrl, dataset.name);
    const issued = records > 0 ? firstPublished(catalogue, dataset.name) : undefined;
    const dumped = dumps.find(({ name }) => name.endsWith('.nt.gz'))?.modified;
    // The later date is used, since a new dataset may share the dumps of an older one.
    const modified = issued && dumped && [issued, dumped].sort()[1];
    const licenses = licencesOf(live, dataset.name);
    const described = { id: datasetIri(setup, dataset.name), ...dataset, license: licenses[0] as string, licenses };
    return { ...described, records, issued, modified, sparqlDatasets, dumps };
  });
}

export function isInSparql({ name, sparqlDatasets }: DescribedDataset): boolean {
  return sparqlDatasets?.includes(name) ?? true;
}

function dumpsOf({ dumps }: LiveSite, baseUrl: string, dataset: string): DescribedDataset['dumps'] {
  return (dumps.current?.dumps ?? [])
    .filter((dump) => dump.dataset === dataset)
    .map(({ name, title, mediaType, bytes, sha256, modifiedAt }) => ({
      name,
      url: `${baseUrl}/dumps/${name}`,
      format: title,
      mediaType,
      bytes,
      sha256,
      modified: modifiedAt,
    }));
}
