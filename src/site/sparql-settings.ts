import { isRemoteAddress } from './secrets.ts';
import { count, group, list, named, number, remote, text } from './values.ts';

export const sparqlSettings = group({
  timeout: number(0.1, 86_400, 'seconds').default(30),
  maxResults: count(1, 1_000_000_000, 'rows or triples').default(1_000_000),
  memory: count(16, 4096, 'megabytes').default(1024),
  workers: count(1, 64, 'queries').optional(),
  queue: count(0, 10_000, 'queries').default(64),
  services: named('service', text.refine(isRemoteAddress, 'must be a web address without a password in it')).default(
    {},
  ),
  datasets: list.optional(),
  store: group({ query: remote }).optional(),
});
