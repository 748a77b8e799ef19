import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readlinkSync, rmSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { describe, expect, test, vi } from 'vitest';
import { streamSpans } from '../../src/web/http/file-spans.ts';
import { DUMP_ENDINGS } from '../support/channels.ts';
import { gunzipped } from '../support/graphs.ts';
import { onLoopback } from '../support/ports.ts';
import { book, deletion, field } from '../support/records.ts';
import { sparqlPath, TestSite } from '../support/site.ts';

const DUMP = '/dumps/all.nt.gz';
const PATIENTLY = { timeout: 50_000 };
const site = new TestSite();
await site.publish([book('1'), book('2')]);
const web = await site.start();
const response = await web.get(DUMP);
const etag = response.headers.get('ETag');
const whole = Buffer.from(await response.arrayBuffer());

const withHeaders = (headers) => web.request(DUMP, { headers });

test("a dataset's page links its dumps, and other names are refused", async () => {
  const page = await (await web.get('/datasets/all')).text();
  for (const name of DUMP_ENDINGS) expect(page).toContain(`href="/dumps/all.${name}.gz"`);
  expect((await web.get('/dumps/manifest.json')).status).toBe(404);
});

test('HEAD gives the headers alone', async () => {
  const response = await web.request(DUMP, { method: 'HEAD' });
  expect(Object.fromEntries(response.headers)).toMatchObject({
    etag,
    'content-length': `${whole.length}`,
    'content-type': 'application/gzip',
    'accept-ranges': 'bytes',
  });
  expect(await response.text()).toBe('');
});

test.each([
  ['0-9', 0, 10],
  ['10-', 10, undefined],
  ['-8', -8, undefined],
  ['5-99999', 5, undefined],
  ['-99999', 0, undefined],
])('the range %s', async (range, start, end) => {
  const response = await withHeaders({ Range: `bytes=${range}`, 'If-Range': etag });
  const first = start < 0 ? whole.length + start : start;
  expect(response.status).toBe(206);
  expect(response.headers.get('Content-Range')).toBe(`bytes ${first}-${(end ?? whole.length) - 1}/${whole.length}`);
  expect(Buffer.from(await response.arrayBuffer())).toEqual(whole.subarray(start, end));
});

test.each([{ Range: 'bytes=0-9', 'If-Range': '"old"' }, { Range: 'bytes=0-1,5-6' }, { Range: 'pages=1' }])(
  '%j gets the whole file',
  async (headers) => {
    const response = await withHeaders(headers);
    expect([response.status, Buffer.from(await response.arrayBuffer())]).toEqual([200, whole]);
  },
);

test('a range past the end is refused, and a known ETag spares the download', async () => {
  const response = await withHeaders({ Range: 'bytes=99999-' });
  expect([response.status, response.headers.get('Content-Range')]).toEqual([416, `bytes */${whole.length}`]);
  expect((await withHeaders({ 'If-None-Match': etag })).status).toBe(304);
});

test('a download fails, and does not end early, if its file is cut short', async () => {
  const path = site.write('spans.txt', 'abcdefghij');
  const spans = [
    [7, 3],
    [0, 2],
    [4, 2],
  ];
  expect(await new Response(streamSpans(path, spans, 1, 5)).text()).toBe('ijabe');
  await streamSpans(path, spans, 0, 6).cancel();
  truncateSync(path, 8);
  await expect(new Response(streamSpans(path, spans, 0, 6)).text()).rejects.toThrow('cut short');
});

describe('while serving', () => {
  test('before start-up is over, ARKs answer and the rest ask for patience', async () => {
    const { get } = site.open();
    const paths = ['/ark:99999/b11', '/health', DUMP, sparqlPath('ASK {}')];
    expect(await Promise.all(paths.map(async (path) => (await get(path)).status))).toEqual([303, 503, 503, 503]);
  });

  test('a publish reaches every channel, and a download under way ends whole', async () => {
    const download = await web.get(DUMP);
    await site.publish([deletion('1')]);
    const ready = { state: 'ready', generation: 2 };
    await expect
      .poll(async () => (await web.get('/health')).json(), PATIENTLY)
      .toMatchObject({ status: 'ok', records: 1, channels: { sparql: ready, dumps: ready } });
    expect(await gunzipped(download)).toContain('Title 1');
    expect(await gunzipped(await withHeaders({ 'If-None-Match': etag }))).not.toContain('Title 1');
    expect(await (await web.get(sparqlPath('SELECT ?o { ?s ?p ?o FILTER isLiteral(?o) }', 'csv'))).text()).toBe(
      'o\r\nTitle 2\r\n',
    );
    expect(readdirSync(join(site.data, 'sparql'))).toHaveLength(1);
  });

  test('dumps that were deleted are built again', async () => {
    rmSync(join(site.data, 'dumps'), { recursive: true });
    await expect.poll(async () => (await web.get(DUMP)).status, PATIENTLY).toBe(200);
  });

  test('a channel that cannot be built is reported, and the others go on', async () => {
    const blocked = new TestSite();
    blocked.read(() => {});
    blocked.write('data/sparql', 'a file in the way');
    const { get, log } = await blocked.start();
    const health = await (await get('/health')).json();
    expect(health).toMatchObject({ status: 'degraded', channels: { sparql: { state: 'failed' } } });
    expect(log).toEqual([expect.stringContaining('SPARQL is not available')]);
    expect(await gunzipped(await get(DUMP))).toBe('');
  });
});

test('no dump or query shows a record after its take-down, even before the server has noticed that', async () => {
  const own = new TestSite();
  await own.publish([book('1', 'Public'), book('2', 'Secret')]);
  const server = own.open();
  await server.live.follow();
  await own.withdraw('ark:99999/b12');
  // On a slow machine, a request may get 503 before its channel has caught up.
  const answerTo = async (path) => {
    const response = await server.get(path);
    return response.status === 503 ? undefined : response;
  };
  const dump = await vi.waitUntil(() => answerTo(DUMP), PATIENTLY);
  const result = await vi.waitUntil(() => answerTo(sparqlPath('SELECT ?o { ?s ?p ?o }', 'csv')), PATIENTLY);
  for (const text of [await gunzipped(dump), await result.text()]) {
    expect([text.includes('Public'), text.includes('Secret')]).toEqual([true, false]);
  }
});

describe.runIf(existsSync('/proc/self/fd'))('the file of a download is closed', async () => {
  const own = new TestSite();
  const noise = () => field('500', { a: randomBytes(4000).toString('hex') });
  await own.publish(Array.from({ length: 100 }, (_, i) => book(`${i}`, 'Title', noise())));
  const { app, live } = own.open();
  await live.dumps.follow(live.catalogue.generation());
  const pathOf = (fd) => (existsSync(`/proc/self/fd/${fd}`) ? readlinkSync(`/proc/self/fd/${fd}`) : '');
  const openFiles = () =>
    readdirSync('/proc/self/fd').filter((fd) => pathOf(fd).endsWith(live.dumps.current.stored.file));

  test.each(['before', 'after'])('if its client leaves just %s it is opened', async (moment) => {
    let handled = Promise.resolve(new Response());
    const handle = async (request, bindings) => {
      const leave = () => once(bindings.incoming.socket.destroy(), 'close');
      if (moment === 'before') await leave();
      const response = await app.fetch(request, bindings);
      if (moment === 'after') await leave();
      return response;
    };
    const url = await onLoopback(createServer(getRequestListener((...args) => (handled = handle(...args)))));
    await expect(fetch(`${url}/dumps/all.marc.xml.gz`)).rejects.toThrow();
    await handled;
    await expect.poll(openFiles, PATIENTLY).toEqual([]);
  });
});
