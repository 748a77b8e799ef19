import { importFeed } from '../../catalogue/feed-import.ts';
import { indexerOf } from '../../channels/search/indexer.ts';
import { Outage } from '../../support/errors.ts';
import { fetchFeed, type Publisher } from './publisher.ts';

/** Imports what a mirror lacks. `isWhole` says that its whole copy was replaced. */
export async function fetchChanges(data: string, publisher: Publisher): Promise<{ isWhole: boolean }> {
  const head = await importFeed(data, (position) => fetchFeed(publisher, position), indexerOf);
  if (!head) throw new Outage('its feed was cut short.');
  return { isWhole: head.isWhole };
}
