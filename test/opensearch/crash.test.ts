import { expect, test } from 'vitest';
import { DOCUMENTS_PER_PAGE } from '../../src/catalogue/search.ts';
import { BROWSE } from '../../src/channels/search/search.ts';
import { OpenSearch } from '../support/opensearch.ts';
import { atEnd } from '../support/site.ts';
import { books, call, MODEL, relayedSite, SOON, totalOf, UNAVAILABLE } from './support.ts';

const SIZE = DOCUMENTS_PER_PAGE + 20;

// Starts are dear, so one death interrupts both.
test('an engine that is killed in an update, and in a rebuild, never shows half of either', async () => {
  const engine = new OpenSearch();
  atEnd(() => engine.remove());
  await engine.start();
  const sites = [await relayedSite(engine), await relayedSite(engine)];
  const [updated, rebuilt] = sites;
  for (const site of sites) {
    await site.publish(books(SIZE, 'Alder'));
    await site.derive();
  }
  const before = await Promise.all(sites.map((site) => site.indexes()));

  rebuilt.write('models/small.csv', `${MODEL}seeAlso,rdfs:seeAlso,true`);
  let stored = 0;
  let died = () => {};
  const death = new Promise((resolve) => {
    died = resolve;
  });
  for (const site of sites) {
    await site.publish(books(SIZE, 'Birch'));
    site.relay.meddle = async ({ path, pass }) => {
      if (!path.includes('/_bulk')) return undefined;
      const answer = await pass();
      if (++stored === sites.length) died(engine.kill());
      await death;
      site.relay.meddle = undefined;
      return answer;
    };
  }
  await Promise.all(sites.map((site) => expect(site.derive()).rejects.toThrow('does not answer')));
  const webs = sites.map((site) => site.open());
  expect(await totalOf(webs[0], 'alder')).toBe(UNAVAILABLE);

  await engine.start();
  await call(engine, 'GET', '/_cluster/health?wait_for_status=green&timeout=120s');
  const total = async (web, text) =>
    (await web.live.searcher.run('search', { ...BROWSE, text, offset: 0, limit: 0 })).total;
  const halfway = await call(engine, 'GET', `/${updated.alias}/_count?q=text:birch`);
  expect([halfway.count, (await rebuilt.indexes()).length]).toEqual([DOCUMENTS_PER_PAGE, 2]);
  await expect(total(webs[0], 'birch')).rejects.toThrow('in the middle of an update');
  expect([await total(webs[1], 'alder'), await total(webs[1], 'birch')]).toEqual([SIZE, 0]);

  for (const web of webs) {
    await expect.poll(() => totalOf(web, 'birch'), SOON).toBe(SIZE);
    expect(await totalOf(web, 'alder')).toBe(0);
  }
  const after = await Promise.all(sites.map((site) => site.indexes()));
  expect([after[0], after[1].length, after[1][0] === before[1][0]]).toEqual([before[0], 1, false]);
});
