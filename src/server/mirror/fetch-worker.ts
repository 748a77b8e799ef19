import { importFeed } from '../../catalogue/feed-import.ts';
import { indexerOf } from '../../channels/search/indexer.ts';
import { Outage } from '../../support/errors.ts';
import { answerOnce } from '../../support/threads.ts';
import { fetchFeed, type Publisher } from './publisher.ts';

export interface Fetched {
  isWhole: boolean;
}

await answerOnce(async ({ data, publisher }: { data: string; publisher: Publisher }): Promise<Fetched> => {
  const head = await importFeed(data, (position) => fetchFeed(publisher, position), indexerOf);
  if (!head) throw new Outage('its feed was cut short.');
  return { isWhole: head.isWhole };
});
