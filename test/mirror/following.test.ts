import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { expect, test } from 'vitest';
import { firstPublished } from '../../src/catalogue/listing.ts';
import { dumped, Harvester, sparqlGraph } from '../support/channels.ts';
import { isOnDisk } from '../support/engines.ts';
import { errorIn, nextSecond, tokenIn } from '../support/oai.ts';
import { onLoopback } from '../support/ports.ts';
import { book } from '../support/records.ts';
import { TestSite } from '../support/site.ts';
import { TestMirror, TOKEN } from './mirror.ts';

const LIST = '/oai?verb=ListIdentifiers';

/** A publishing server, whose `web` may be exchanged, and a mirror that has caught up with it. */
async function twoServers(records = [book('1')]) {
  const site = new TestSite();
  await site.publish(records);
  const publisher = { web: site.open({ token: 'the-token-for-changes', mirrorToken: TOKEN }) };
  const url = await onLoopback(createServer(getRequestListener((...request) => publisher.web.app.fetch(...request))));
  const copy = new TestMirror(site);
  const mirror = copy.follow(url);
  await mirror.catchUp();
  return { site, publisher, url, copy, mirror };
}

test('the feed is only for its own token, which opens nothing else and cannot be guessed at', async () => {
  const { site, url, copy } = await twoServers();
  const statusOf = async (path, token) =>
    (await fetch(url + path, { headers: { Authorization: `Bearer ${token}` } })).status;
  expect((await site.open().request('/feed', { headers: { Authorization: `Bearer ${TOKEN}` } })).status).toBe(404);
  expect(await statusOf('/sources/catalogue', TOKEN)).toBe(401);
  for (const path of ['/feed', '/feed/position']) {
    for (const token of ['', 'the-token-for-changes']) expect(await statusOf(path, token)).toBe(401);
  }
  const stranger = copy.follow(url, 'not-the-right-token');
  for (let i = 0; i < 8; i++) await stranger.catchUp();
  expect(stranger.log).toEqual([expect.stringContaining('it has another mirrorToken')]);
  expect(await statusOf('/feed', TOKEN)).toBe(429);
});

test('a mirror keeps its copy from a server that has lost its data or runs another version, and follows another site', async () => {
  const { site, publisher, copy, mirror } = await twoServers();
  await site.publish([book('2')]);
  await mirror.catchUp();
  await mirror.live.follow();

  const firstOf = ({ live }) => firstPublished(live.catalogue, 'all');
  expect(firstOf(mirror)).toBe(firstOf(publisher.web));

  const other = new TestSite();
  const otherWeb = other.open({ mirrorToken: TOKEN });
  const newer = { app: { fetch: () => Response.json({ release: 'Pressmark 99.0.0 (format 9)', position: '9.a.9' }) } };
  for (const [web, reason] of [
    [otherWeb, /published nothing yet/],
    [newer, /it runs Pressmark 99\.0\.0 \(format 9\), and this is Pressmark/],
  ]) {
    publisher.web = web;
    await mirror.catchUp();
    expect(mirror.log.at(-1)).toMatch(reason);
    expect(await (await mirror.get('/health/mirror')).json()).toMatchObject({ following: false, generation: 2 });
  }

  await other.publish([book('7', 'Elsewhere')]);
  publisher.web = otherWeb;
  await mirror.catchUp();
  await mirror.live.follow();
  expect(copy.labels()).toEqual({ b17: 'Elsewhere' });
  expect(firstOf(mirror)).toBe(firstOf(otherWeb));
  for (const text of [await dumped(mirror, 'all.nt'), String(await sparqlGraph(mirror))]) {
    expect([text.includes('Elsewhere'), text.includes('Title')]).toEqual([true, false]);
  }
});

test("an erased record is scrubbed from a mirror's data, even if it was reinstated before the mirror asked", async () => {
  const { site, copy, mirror } = await twoServers([book('1'), book('2', 'Zzqxjzvkw')]);
  await mirror.live.follow();
  const traces = () =>
    readdirSync(copy.data, { recursive: true, withFileTypes: true })
      .filter((file) => file.isFile() && readFileSync(join(file.parentPath, file.name)).includes('qxjzvkw'))
      .map(({ name }) => name.split('.').at(-1));
  expect(traces()).toEqual(expect.arrayContaining(isOnDisk() ? ['sqlite'] : ['sqlite', 'snapshot']));
  // DuckDB compresses texts, so its files must be gone whatever they seem to hold.
  const indexFiles = () => readdirSync(join(copy.data, 'sparql')).filter((name) => name.endsWith('.duckdb'));
  const before = indexFiles();
  await site.withdraw('ark:99999/b12', { erase: true });
  await site.reinstate('ark:99999/b12');
  await mirror.catchUp();
  expect(traces()).toEqual([]);
  expect(indexFiles().filter((name) => before.includes(name))).toEqual([]);
  expect(copy.read(({ database }) => database.all('SELECT generation FROM patches'))).toEqual([]);
  expect((await mirror.get('/ark:99999/b12.nt')).status).toBe(410);
});

test('a mirror that lags makes no harvester miss a change', async () => {
  const { site, publisher, mirror } = await twoServers(Array.from({ length: 201 }, (_, i) => book(`${i}`)));
  await site.publish([book('new')]);
  const second = `${new Date().toISOString().slice(0, 19)}Z`;
  await nextSecond();
  const harvester = new Harvester();
  expect(await harvester.visit(mirror)).toHaveLength(201);
  expect(await harvester.visit(publisher.web)).toContainEqual(expect.stringMatching(/b1new$/));

  // The first page ends within the generation that the mirror has.
  const token = tokenIn(await (await publisher.web.get(`${LIST}&metadataPrefix=oai_dc`)).text());
  const lists = [`${LIST}&resumptionToken=${token}`, `${LIST}&metadataPrefix=oai_dc&until=${second}`];
  for (const list of lists) expect((await mirror.get(list)).status).toBe(503);
  await mirror.catchUp();
  const [rest, period] = await Promise.all(lists.map(async (list) => (await mirror.get(list)).text()));
  expect([rest, errorIn(period)]).toEqual([expect.stringContaining('b1new<'), undefined]);
});
