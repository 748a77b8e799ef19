import { takeIn } from '../../catalogue/intake.ts';
import { Outage } from '../../problems.ts';
import { indexerOf } from '../../search/indexer.ts';
import { answerOnce } from '../../threads.ts';
import { fetchFeed, type Publisher } from './publisher.ts';

export interface Fetched {
  isWhole: boolean;
}

await answerOnce(async ({ data, publisher }: { data: string; publisher: Publisher }): Promise<Fetched> => {
  const head = await takeIn(data, (position) => fetchFeed(publisher, position), indexerOf);
  if (!head) throw new Outage('its feed was cut short.');
  return { isWhole: head.isWhole };
});
