import { takeIn } from '../../catalogue/intake.ts';
import { Outage } from '../../problems.ts';
import { indexerOf } from '../../search/indexer.ts';
import { answerOnce } from '../../threads.ts';
import { fetchFeed, type Publisher } from './publisher.ts';

/** An error loses its kind on the way from a thread. */
export type Fetched = { isWhole: boolean } | { outage: string };

await answerOnce(async ({ data, publisher }: { data: string; publisher: Publisher }): Promise<Fetched> => {
  try {
    const head = await takeIn(data, (position) => fetchFeed(publisher, position), indexerOf);
    return head ? { isWhole: head.isWhole } : { outage: 'its feed was cut short.' };
  } catch (error) {
    if (error instanceof Outage) return { outage: error.message };
    throw error;
  }
});
