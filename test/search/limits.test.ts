import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { openCatalogue } from '../../src/catalogue/open.ts';
import { BROWSE } from '../../src/channels/search/search.ts';
import { MAX_WAITING_SEARCHES, Searcher } from '../../src/channels/search/searcher.ts';
import { book } from '../support/records.ts';
import { atEnd, TestSite } from '../support/site.ts';

const site = new TestSite('sources: { catalogue: {} }');
await site.publish([book('1', 'Atlas'), book('2', 'Atlas')]);
// Sorting by title now takes one SQL statement that never ends.
const database = openCatalogue(site.data);
database.exec(`ALTER TABLE briefs RENAME TO real_briefs;
  CREATE VIEW briefs AS SELECT id, year, facets,
    (WITH RECURSIVE n(i) AS (SELECT id UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n) AS title FROM real_briefs`);
database.close();
const ENDLESS = '/search?q=atlas&sort=title&format=json';
const QUICK = { ...BROWSE, text: 'atlas', offset: 0, limit: 9 };

test('searches whose clients have hung up are dropped, whether they wait or run', async () => {
  const { request, get, live } = site.open();
  const clients = new AbortController();
  const abandoned = Array.from({ length: MAX_WAITING_SEARCHES }, (_, at) =>
    request(at % 2 ? ENDLESS : ENDLESS.replace('json', 'csv'), { signal: clients.signal }),
  );
  await setTimeout(1500);
  expect(live.searcher.isFull).toBe(true);
  clients.abort();
  await Promise.all(abandoned);
  expect(live.searcher.isFull).toBe(false);
  expect(await (await get('/search?q=atlas&format=json')).json()).toMatchObject({ total: 2 });
});

test('a slow search holds up neither another nor the home page', async () => {
  const { request, get } = site.open();
  const client = new AbortController();
  const slow = request(ENDLESS, { signal: client.signal });
  const others = Promise.all([get('/search?q=atlas'), get('/')]).then((all) => all.map(({ status }) => status));
  expect(await Promise.race([slow, others])).toEqual([200, 200]);
  client.abort();
});

test('a search is stopped at the time limit', async () => {
  const searcher = new Searcher(site.data);
  atEnd(() => searcher.close());
  await searcher.run('search', QUICK);
  const endless = searcher.run('search', { ...QUICK, order: 'title' }, { seconds: 0.5 });
  await expect(endless).rejects.toThrow('The search passed the time limit of 0.5 s');
  expect((await searcher.run('search', QUICK)).total).toBe(2);
});
