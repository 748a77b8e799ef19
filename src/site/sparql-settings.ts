import type { z } from 'zod';
import { isIri } from '../rdf/iri.ts';
import { didYouMean } from '../support/errors.ts';
import { isRemoteAddress } from './secrets.ts';
import { count, group, list, named, number, remote, secret, text } from './values.ts';

/** WebAssembly can address 4096 MB. This limit leaves 1024 MB for a query, and the rest for changes to the index. */
export const MAX_INDEX_MEGABYTES = 2900;

const store = group({
  query: remote.optional(),
  update: remote.optional(),
  graphStore: remote.optional(),
  username: text.optional(),
  password: secret.optional(),
  token: secret.optional(),
  graphPrefix: text.refine(isIri, 'must be an IRI, such as urn:example:catalogue:').optional(),
}).transform(({ query, update, graphStore, ...rest }, context) => {
  const refuse = (name: string, message: string): void => context.addIssue({ code: 'custom', path: [name], message });
  const addresses = { query, update, graphStore };
  for (const [name, address] of Object.entries(addresses))
    if (!address) refuse(name, 'must be given, as a web address');
  if (rest.password && !rest.username) refuse('password', 'needs a username');
  if (rest.token && rest.username) refuse('token', 'cannot be given together with a username');
  return { ...(addresses as Record<keyof typeof addresses, string>), ...rest };
});

export const sparqlSettings = group({
  timeout: number(0.1, 86_400, 'seconds').default(30),
  maxResults: count(1, 1_000_000_000, 'rows or triples').default(1_000_000),
  memory: count(16, 4096, 'megabytes').default(1024),
  workers: count(1, 64, 'queries').optional(),
  queue: count(0, 10_000, 'queries').default(64),
  services: named('service', text.refine(isRemoteAddress, 'must be a web address without a password in it')).default(
    {},
  ),
  indexMemory: count(8, MAX_INDEX_MEGABYTES, 'megabytes').default(MAX_INDEX_MEGABYTES),
  datasets: list.refine((names) => names.length > 0, 'must name at least one dataset').optional(),
  store: store.optional(),
});

export function checkSparqlDatasets(
  { sources, datasets, sparql }: { sources: object; datasets: object; sparql: { datasets?: string[] } },
  context: z.RefinementCtx,
): void {
  const known = ['all', ...Object.keys(sources), ...Object.keys(datasets)];
  for (const name of sparql.datasets?.filter((one) => !known.includes(one)) ?? []) {
    const remedy = didYouMean(name, known) && `${didYouMean(name, known)} `;
    const message = `names "${name}", which is not a dataset.${remedy || ' '}There are: ${known.join(', ')}`;
    context.addIssue({ code: 'custom', path: ['sparql', 'datasets'], message });
  }
}
