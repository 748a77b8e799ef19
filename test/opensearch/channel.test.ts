import { cpSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { BROWSE } from '../../src/channels/search/search.ts';
import { LiveSite } from '../../src/server/live-site.ts';
import { loadSite } from '../../src/site/site.ts';
import { TestMirror } from '../mirror/mirror.ts';
import { pressmark } from '../support/cli.ts';
import { book, deletion } from '../support/records.ts';
import { atEnd, settings, TestSite } from '../support/site.ts';
import { books, call, follow, MODEL, relayedSite, SHARED, SOON, totalOf, UNAVAILABLE } from './support.ts';

const health = async (web) => (await (await web.get('/health')).json()).channels.search;
const isBulk = (path) => path.includes('/_bulk');

async function servedSite(more) {
  const site = await relayedSite(SHARED, more);
  await site.publish(books(3, 'Alder'));
  const web = site.open();
  expect(await totalOf(web, 'alder')).toBe(3);
  return { site, web };
}

test('in an outage only searches fail, and after it the index goes on from where it was', async () => {
  const { site, web } = await servedSite();
  const before = await site.indexes();
  site.relay.meddle = () => 'cut';
  const refusal = await web.get('/search?q=alder');
  expect([refusal.status, await refusal.text()]).toEqual([503, expect.not.stringMatching(/OpenSearch at|hang up/)]);
  await site.publish([deletion('1'), book('2', 'Birch')]);
  await expect(site.derive()).rejects.toThrow(/^OpenSearch at http:\S+ does not answer/);
  expect(await totalOf(web, 'alder')).toBe(UNAVAILABLE);
  expect(await health(web)).toEqual({ state: 'failed', generation: null });
  expect(await (await web.get('/metrics')).text()).toContain('pressmark_generation{channel="search"} -1');
  for (const path of ['/', '/datasets/all', '/ark:99999/b12.html']) {
    expect((await web.get(path, 'text/html')).status, path).toBe(200);
  }
  expect(await (await web.get('/', 'text/html')).text()).toContain('2 records');

  site.relay.meddle = undefined;
  await expect.poll(() => totalOf(web, 'alder'), SOON).toBe(1);
  expect([await health(web), await site.indexes()]).toEqual([{ state: 'ready', generation: 2 }, before]);
  expect(web.log).toEqual([expect.stringMatching(/^Search is not available: OpenSearch at/)]);
});

test('part of an answer is no answer, and an index that was wiped is built again', async () => {
  const { site, web } = await servedSite();
  for (const flaw of [{ timed_out: true }, { _shards: { total: 2, successful: 1, failed: 1 } }]) {
    site.relay.meddle = async ({ path, pass }) =>
      path.includes('/_search') ? [200, { ...(await pass())[1], ...flaw }] : undefined;
    expect(await totalOf(web, 'alder')).toBe(UNAVAILABLE);
    site.relay.meddle = undefined;
    await expect.poll(() => totalOf(web, 'alder'), SOON).toBe(3);
  }
  await call(SHARED, 'DELETE', `/${site.alias}/_doc/1?refresh`);
  await web.live.search.check();
  await expect.poll(() => totalOf(web, 'ald*'), SOON).toBe(3);
  await call(SHARED, 'DELETE', `/${await site.indexes()}`);
  expect(await totalOf(web, 'alder')).toBe(UNAVAILABLE);
  await expect.poll(() => totalOf(web, 'alder'), SOON).toBe(3);
  expect(await site.indexes()).toHaveLength(1);
});

test('a search that an update overtakes is made again', async () => {
  const { site, web } = await servedSite();
  site.relay.meddle = async ({ path }) => {
    if (!path.includes('preference')) return;
    site.relay.meddle = undefined;
    await site.publish([book('1', 'Birch')]);
    await site.derive();
  };
  const { total, items } = await (await web.get('/search?q=ALDER+OR+cedar', 'application/json')).json();
  expect([total, items.length]).toEqual([2, 2]);
});

test('a busy engine is asked again, and a record that it refuses is an error', async () => {
  const site = await relayedSite();
  await site.publish(books(2, 'Alder'));
  const items = (status, type) => [200, { items: [1, 2].map((_id) => ({ index: { _id, status, error: { type } } })) }];
  const answers = [items(400, 'mapper_parsing_exception'), [429, {}], items(429, 'rejected_execution_exception')];
  site.relay.meddle = ({ path }) => (isBulk(path) ? answers.shift() : undefined);
  await expect(site.derive()).rejects.toThrow('refused record 1 of the register (mapper_parsing_exception)');
  await site.derive();
  expect([answers, (await call(SHARED, 'GET', `/${site.alias}/_count`)).count]).toEqual([[], 2]);
});

test('a rebuild is swapped in whole, and deletes only what is ours', async () => {
  const { site, web } = await servedSite();
  const [old] = await site.indexes();
  const neighbour = `${site.alias}-0123456789ab`;
  await call(SHARED, 'PUT', `/${neighbour}`);
  const meanwhile = [];
  site.relay.meddle = async ({ path }) => {
    if (path !== '/_aliases') return;
    const { total, items } = await web.live.searcher.run('search', { ...BROWSE, text: 'alder', offset: 0, limit: 9 });
    meanwhile.push(total, items.length);
  };
  site.write('models/small.csv', `${MODEL}seeAlso,rdfs:seeAlso,true`);
  await site.publish([deletion('1')]);
  await follow(web);
  // The old generation, but without the record that has been withdrawn.
  expect([meanwhile, await totalOf(web, 'alder')]).toEqual([[3, 2], 2]);
  const now = await site.indexes();
  expect([now.length, now.includes(old), now.includes(neighbour)]).toEqual([2, false, true]);
});

test('the index of another site, or of another program, is left alone', async () => {
  const site = await relayedSite();
  await site.publish(books(1, 'Alder'));
  await call(SHARED, 'PUT', `/${site.alias}`);
  await expect(site.derive()).rejects.toThrow('for something else. Choose another search.index');
  await call(SHARED, 'DELETE', `/${site.alias}`);
  await site.derive();
  const other = new TestSite(settings(`baseUrl: https://other.example.org\n${site.search}`));
  await other.publish(books(2, 'Alder'));
  const web = other.open();
  expect([await totalOf(web, 'alder'), web.log]).toEqual([UNAVAILABLE, [expect.stringContaining('for the site at')]]);
});

test('a mirror reads what is there, ahead of it or behind it, and writes nothing', async () => {
  const site = await relayedSite();
  await site.publish(books(3, 'Alder'));
  await site.derive();
  const behind = new TestSite(settings(site.search));
  cpSync(site.data, behind.data, { recursive: true });
  await site.publish([deletion('1')]);
  await site.derive();
  await site.publish([deletion('2')]);
  site.relay.requests.length = 0;
  for (const [{ directory }, shown] of [
    [behind, 2],
    [site, 1],
  ]) {
    const live = new LiveSite({ ...loadSite(directory), mirrorOf: 'https://first.example.org' }, () => {});
    atEnd(() => live.close());
    await follow({ live });
    const { total, items } = await live.searcher.run('search', { ...BROWSE, offset: 0, limit: 9 });
    expect([live.search.current.generation.number, total, items.length]).toEqual([2, 2, shown]);
  }
  expect(site.relay.requests.filter((one) => !/^GET |^POST .*\/_search$/.test(one))).toEqual([]);
});

test('a mirror waits for its copy, and does not search generations that a restore has undone', async () => {
  const site = await relayedSite();
  await site.publish(books(1, 'Alder'));
  const restored = new TestSite(settings(site.search));
  cpSync(site.data, restored.data, { recursive: true });
  const [copy, restoredCopy] = [new TestMirror(site), new TestMirror(restored)];
  await copy.pull();
  await site.publish([book('7', 'Birch')]);
  await site.publish([book('8', 'Birch')]);
  await site.derive();
  const birches = (mirror) =>
    mirror.follow('http://127.0.0.1').live.searcher.run('search', { ...BROWSE, text: 'birch', offset: 0, limit: 9 });

  site.relay.requests.length = 0;
  const found = birches(copy);
  await expect.poll(() => site.relay.requests.length, SOON).toBeGreaterThan(0);
  await copy.pull();
  expect((await found).items).toHaveLength(2);

  // This record has the number in the register that the index gives to a birch.
  await restored.publish([book('9', 'Cedar')]);
  await restoredCopy.pull();
  await expect(birches(restoredCopy)).rejects.toThrow('is not of this catalogue');
});

test('an erasure takes a new index, and says so if it cannot', async () => {
  const site = await relayedSite();
  await site.publish(books(2, 'Alder'));
  await site.derive();
  const [old] = await site.indexes();
  site.relay.meddle = () => 'cut';
  const { status, stderr } = await pressmark(['withdraw', '--erase', 'ark:99999/b11', '--site', site.directory]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('but not yet from the search index')]);
  site.relay.meddle = undefined;
  await site.derive();
  expect(await site.indexes()).not.toContain(old);
  const { docs } = (await call(SHARED, 'GET', `/${site.alias}-*/_stats/docs`))._all.primaries;
  expect(docs).toEqual({ count: 1, deleted: 0 });
});

test('the password is sent, and never told', async () => {
  vi.stubEnv('SEARCH_PASSWORD', 'open sesame');
  const site = await relayedSite(SHARED, 'username: curator, password: "env:SEARCH_PASSWORD"');
  await site.publish(books(1, 'Alder'));
  site.relay.meddle = ({ headers }) => [401, { error: { reason: `no ${atob(headers.authorization.slice(6))}` } }];
  await expect(site.derive()).rejects.toThrow('answered 401 (no curator:…). Check search.username and search.password');
});

test('a site goes back to the embedded index by its settings and a publish', async () => {
  const site = await relayedSite();
  await site.publish(books(2, 'Alder'));
  await site.derive();
  const copy = new TestMirror(site);
  site.relay.requests.length = 0;
  site.write('pressmark.yaml', settings());
  const web = site.open();
  const refusal = await web.get('/search?q=alder');
  expect([refusal.status, await refusal.text()]).toEqual([503, expect.stringContaining('pressmark publish')]);
  expect([(await web.get('/')).status, (await health(web)).state]).toEqual([200, 'failed']);
  await site.publish();
  expect([await totalOf(web, 'alder'), site.relay.requests]).toEqual([2, []]);

  await copy.pull();
  const mirror = copy.follow('http://127.0.0.1');
  expect([await totalOf(mirror, 'alder'), mirror.log]).toEqual([
    UNAVAILABLE,
    [expect.stringContaining('same settings')],
  ]);
});
