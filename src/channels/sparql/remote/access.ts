import { ENV_REFERENCE, remoteOf, secretOf } from '../../../site/secrets.ts';
import type { Site } from '../../../site/site.ts';
import type { Remote } from '../../../support/secrets.ts';

/** Not from `baseUrl`: when that changed, the old graphs would stay, out of reach of withdrawals and erasures. */
const GRAPH_PREFIX = 'urn:pressmark:graph:';

export type Protocol = 'query' | 'update' | 'graphStore';

/** All that is needed to reach a site's store, as plain data that can pass between threads. */
export interface StoreAccess {
  addresses: Record<Protocol, Remote>;
  /** For answering a challenge. A token is sent unasked, as the `authorization` of each address. */
  account?: { username: string; password: string };
  graphPrefix: string;
}

export function accessOf(site: Site): StoreAccess {
  const { username, password, token, graphPrefix, ...given } = site.sparql.store as NonNullable<
    Site['sparql']['store']
  >;
  const place = site.place('sparql', 'store');
  const read = (value: string = ''): string => (ENV_REFERENCE.test(value) ? secretOf(value, place) : value);
  const address = (protocol: Protocol): Remote => remoteOf(given[protocol], { username, password, token }, place);
  return {
    addresses: { query: address('query'), update: address('update'), graphStore: address('graphStore') },
    account: username ? { username: read(username), password: read(password) } : undefined,
    graphPrefix: graphPrefix ?? GRAPH_PREFIX,
  };
}
