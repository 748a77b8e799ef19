import { ENV_REFERENCE, remoteOf, secretOf } from '../../../site/secrets.ts';
import type { Site } from '../../../site/site.ts';
import type { Remote } from '../../../support/secrets.ts';

/** This does not depend on `baseUrl`, because after a move no withdrawal or erasure would reach the old graphs. */
const GRAPH_PREFIX = 'urn:pressmark:graph:';

export type Protocol = 'query' | 'update' | 'graphStore';

/** All that is needed to reach a site's store, as plain data that can pass between threads. */
export interface StoreAccess {
  addresses: Record<Protocol, Remote>;
  /** The account answers an authentication challenge. A token is always sent, in each address's `authorization`. */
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
