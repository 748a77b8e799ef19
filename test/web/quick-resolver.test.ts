import { once } from 'node:events';
import { createServer, get } from 'node:http';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readUsage } from '../../src/server/usage/usage-file.ts';
import { onLoopback } from '../support/ports.ts';
import { book, field } from '../support/records.ts';
import { TestSite } from '../support/site.ts';

const DECLINED = 299;
const site = new TestSite(`
baseUrl: http://127.0.0.1:8080/data
sources:
  catalogue: { shoulder: b1 }
  linked: { shoulder: c1, fix: small.fix }
datasets: { whole: { query: whole } }`);
const whole = book('1', 'The whole 東京');
await site.publish([whole, book('2', 'A part', field('773', { t: 'Whole', w: '1' })), book('a-3'), book('4')], {
  source: 'catalogue',
});
await site.publish([book('1', 'Its own', field('024', { a: 'https://example.org/ark:99999/b12.nt' }))], {
  source: 'linked',
});
await site.withdraw('ark:99999/b14');

async function quickly(web) {
  const server = createServer((request, response) =>
    web.app.answerQuickly(request, response, () => response.writeHead(DECLINED).end()),
  );
  const { port } = new URL(await onLoopback(server));
  return async (path, headers = {}) => {
    const [response] = await once(get({ host: '127.0.0.1', port, path, headers }), 'response');
    const { date, connection, 'keep-alive': _, 'content-length': __, ...rest } = response.headers;
    return { status: response.statusCode, headers: rest, body: Buffer.concat(await response.toArray()).toString() };
  };
}

const logged = [];
const web = site.open({ logRequest: (line) => logged.push(line) });
const ask = await quickly(web);

test('what it answers, it answers as the routes do', async () => {
  const path = fc
    .tuple(
      fc.constantFrom('', '/data'),
      fc.constantFrom('/ark:99999/', '/ark:/99999/', '/ark:99999/', '/ark:12345/'),
      fc.constantFrom('b11', 'b12', 'b1a=2D3', 'b14', 'b19', 'b1-1'),
      fc.constantFrom('', '', '', '.ttl', '.nt', '.rdf', '.n3', '.jsonld', '.html', '.x', '?info', '/page'),
    )
    .map((parts) => parts.join(''));
  const accept = fc.constantFrom('', '*/*', 'text/html', 'text/turtle;q=0.5, application/ld+json', 'image/png');
  let answered = 0;
  await fc.assert(
    fc.asyncProperty(path, accept, async (target, type) => {
      const quick = await ask(target, type ? { accept: type } : {});
      if (quick.status === DECLINED) return;
      answered++;
      const usual = await web.get(target, type);
      expect(quick).toEqual({
        status: usual.status,
        headers: Object.fromEntries(usual.headers),
        body: await usual.text(),
      });
    }),
    { numRuns: 400 },
  );
  expect(answered).toBeGreaterThan(40);
});

test('its answers are logged and counted', async () => {
  const counts = () => {
    web.live.usage.save();
    const rows = readUsage(site.data).filter(({ dataset }) => dataset === 'whole');
    return ['ark', 'documents'].map((name) => rows.find(({ channel }) => channel === name)?.count ?? 0);
  };
  const before = counts();
  await ask('/data/ark:99999/b11');
  await ask('/data/ark:99999/b11.ttl');
  expect(counts()).toEqual(before.map((count) => count + 1));
  expect(logged.slice(-2)).toMatchObject([
    { path: '/ark:99999/b11', status: 303 },
    { path: '/ark:99999/b11.ttl', status: 200 },
  ]);
});

test('it leaves landing pages and conditional requests to the routes', async () => {
  const other = new TestSite('sources: { catalogue: { landingPage: "https://example.org/r/{id}" } }');
  await other.publish([book('1')]);
  const askOther = await quickly(other.open());
  expect((await askOther('/ark:99999/b11', { accept: 'text/html' })).status).toBe(DECLINED);
  expect((await askOther('/ark:99999/b11', { accept: 'text/turtle' })).status).toBe(303);
  expect((await askOther('/ark:99999/b11.ttl', { 'if-none-match': '*' })).status).toBe(DECLINED);
});

test('a withdrawal shows at once', async () => {
  expect((await ask('/ark:99999/b11.ttl')).status).toBe(200);
  await site.withdraw('ark:99999/b11');
  for (const path of ['/ark:99999/b11', '/ark:99999/b11.ttl']) expect((await ask(path)).status).toBe(DECLINED);
});
