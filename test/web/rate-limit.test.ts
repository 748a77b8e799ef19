import { createServer, request } from 'node:http';
import { Hono } from 'hono';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { clientOf, MAX_CLIENTS, rateLimiter } from '../../src/web/http/rate-limit.ts';
import { listen } from '../../src/web/server.ts';
import { onLoopback } from '../support/ports.ts';
import { atEnd, settings, TestSite } from '../support/site.ts';

afterEach(() => vi.useRealTimers());

function limitedApp(settings) {
  vi.useFakeTimers({ toFake: ['performance'] });
  const log = [];
  const limited = rateLimiter(settings, (message) => log.push(message));
  const app = new Hono();
  for (const cost of [1, 0.1, 10]) app.get(`/${cost}`, limited(cost), (c) => c.text('ok'));
  return { app, log };
}

async function served(settings) {
  const { app, log } = limitedApp(settings);
  const listener = await listen('127.0.0.1', 0);
  atEnd(() => listener.close());
  listener.serve(app);
  return { url: listener.url, app, log };
}

/** Passes requests on, and adds `address` to X-Forwarded-For as if they had come from there. */
async function proxy(target, address) {
  const server = createServer((incoming, outgoing) => {
    const headers = { 'X-Forwarded-For': [incoming.headers['x-forwarded-for'] ?? [], address].flat().join(', ') };
    request(target + incoming.url, { headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    ).end();
  });
  return await onLoopback(server);
}

/** One request for each X-Forwarded-For, where '' is none. */
async function statuses(url, claims) {
  const answers = [];
  for (const claim of claims) {
    const response = await fetch(url, { headers: claim ? { 'X-Forwarded-For': claim } : {} });
    await response.text();
    answers.push(response.status);
  }
  return answers;
}

const times = (count, value = '') => Array(count).fill(value);

test('past the limit a client is told when to come back, and may then', async () => {
  const { url, log } = await served({ rateLimit: 2 });
  expect(await statuses(`${url}/1`, times(4))).toEqual([200, 200, 429, 429]);
  const response = await fetch(`${url}/1`);
  expect(response.headers.get('Retry-After')).toBe('30');
  expect(await response.text()).toContain('limit of 2 requests a minute');
  vi.advanceTimersByTime(30_000);
  expect(await statuses(`${url}/1`, times(2))).toEqual([200, 429]);
  expect(log).toEqual([expect.stringContaining('X-Forwarded-For')]);
  expect(log[0]).not.toContain('127.0.0.1');
});

test('costs share one allowance, and one above it is possible once', async () => {
  const { url } = await served({ rateLimit: 2 });
  expect(await statuses(`${url}/10`, times(2))).toEqual([200, 429]);
  expect(await statuses(`${url}/0.1`, times(1))).toEqual([429]);
  vi.advanceTimersByTime(600_000);
  expect(await statuses(`${url}/0.1`, times(21))).toEqual([...times(20, 200), 429]);
});

test('behind a proxy each user has an allowance, whatever they claim', async () => {
  const { url, log } = await served({ rateLimit: 1 });
  const [one, other] = [await proxy(url, '192.0.2.1'), await proxy(url, '192.0.2.2')];
  expect(await statuses(`${one}/1`, ['', '192.0.2.2', '192.0.2.9'])).toEqual([200, 429, 429]);
  expect(await statuses(`${other}/1`, times(2))).toEqual([200, 429]);
  expect(log).toEqual([]);
});

test('behind two proxies the outer one names the user', async () => {
  const inner = await proxy((await served({ rateLimit: 1, proxies: 2 })).url, '198.51.100.1');
  expect(await statuses(`${await proxy(inner, '192.0.2.1')}/1`, ['', '192.0.2.9'])).toEqual([200, 429]);
  expect(await statuses(`${await proxy(inner, '192.0.2.2')}/1`, [''])).toEqual([200]);
});

test('with no proxies the header is ignored', async () => {
  const { url } = await served({ rateLimit: 1, proxies: 0 });
  expect(await statuses(`${url}/1`, ['192.0.2.1', '192.0.2.2'])).toEqual([200, 429]);
});

test('nothing is limited with the limit off, or in process', async () => {
  expect(await statuses(`${(await served({ rateLimit: 0 })).url}/10`, times(2))).toEqual([200, 200]);
  const { app } = limitedApp({ rateLimit: 1 });
  for (let i = 0; i < 2; i++) expect((await app.request('/1')).status).toBe(200);
});

describe('with stand-ins for sockets', () => {
  const from = async (app, remoteAddress) =>
    (await app.request('/1', {}, { incoming: { socket: { remoteAddress } } })).status;

  test('hanging up does not escape the limit', async () => {
    const { app } = limitedApp({ rateLimit: 1 });
    expect([await from(app), await from(app)]).toEqual([200, 429]);
  });

  test('a site limits its expensive routes, and no others', async () => {
    const { app } = new TestSite(settings('baseUrl: https://example.org/data\nrateLimit: 1')).open();
    const env = { incoming: { socket: { remoteAddress: '192.0.2.1' } } };
    const isLimited = async (line) => {
      const [path, method] = line.split(' ').reverse();
      return (await app.fetch(new Request(`http://localhost${path}`, { method }), env)).status === 429;
    };
    vi.useFakeTimers({ toFake: ['performance'] });
    expect(await isLimited('/search')).toBe(false);
    const expensive = [
      '/search',
      'HEAD /data/search',
      '/headings',
      '/sparql',
      'POST /sparql',
      '/fragments',
      '/queries/a',
      '/stories/a',
      '/reconcile',
      'POST /reconcile',
      '/reconcile/suggest/entity',
    ];
    const cheap = ['/', '/ark:99999/b11', '/oai', '/dumps/all.nt.gz', '/health', '/assets/site.css'];
    for (const line of [...expensive, ...cheap]) expect(await isLimited(line), line).toBe(expensive.includes(line));
  });

  test('only so many clients are remembered', async () => {
    const { app } = limitedApp({ rateLimit: 1 });
    const address = (index) => `2001:db8:${index.toString(16)}::1`;
    for (let index = 0; index <= MAX_CLIENTS; index++) await from(app, address(index));
    expect([await from(app, address(1)), await from(app, address(0))]).toEqual([429, 200]);
  });
});

test.each([
  ['192.0.2.1', '192.0.2.9', undefined, '192.0.2.1'],
  ['192.0.2.1', '192.0.2.9', 1, '192.0.2.9'],
  ['::ffff:192.0.2.1', undefined, undefined, '192.0.2.1'],
  ['::ffff:172.17.0.1', 'x, 192.0.2.9', undefined, '192.0.2.9'],
  ['::1', '192.0.2.9:4711', undefined, '192.0.2.9'],
  ['fd00::1', '[::ffff:c000:209]:4711', undefined, '192.0.2.9'],
  ['fe80::1%eth0.1', '[2001:DB8:0:1::7]', undefined, '2001:db8:0:1::8'],
  ['10.0.0.1', '192.0.2.9', 3, '192.0.2.9'],
  ...['unknown', '', '192.0.2.9,', '12', '[', '999.0.0.1'].map((text) => ['10.0.0.1', text, undefined, '10.0.0.1']),
])('the peer %s with the header %j and proxies: %s is the client at %s', (peer, header, proxies, address) => {
  expect(clientOf(peer, header, proxies)).toBe(clientOf(address, undefined, 0));
});

test('other addresses and other /64 networks are other clients', () => {
  const peers = ['192.0.2.1', '::ffff:192.0.2.2', '::ffff:192.0.2.3', '2001:db8:0:1::1', '2001:db8:0:2::1', ''];
  expect(new Set(peers.map((peer) => clientOf(peer, undefined, 0))).size).toBe(peers.length);
});
