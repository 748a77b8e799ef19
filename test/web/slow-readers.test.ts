import { once } from 'node:events';
import { get } from 'node:http';
import { expect, test } from 'vitest';
import { listen } from '../../src/web/server.ts';
import { book } from '../support/records.ts';
import { atEnd, sparqlPath, TestSite } from '../support/site.ts';

const numbers = (count) => Array.from({ length: count }, (_, number) => number).join(' ');
const ROWS = `{ VALUES ?a { ${numbers(100)} } VALUES ?b { ${numbers(20)} } BIND ("${'x'.repeat(10_000)}" AS ?c) }`;
/** Its result of 20 MB is more than the system buffers for a connection. */
const LARGE = `SELECT ?c ${ROWS}`;

const site = new TestSite();
site.write('queries/large.rq', LARGE);
await site.publish([book('1')]);
const { app } = await site.start();

async function serve(limits) {
  const server = await listen('127.0.0.1', 0, limits);
  server.serve(app);
  atEnd(() => server.close());
  /** Takes the headers and reads no further. */
  return async (path) => (await once(get(server.url + path, { agent: false }), 'response'))[0].on('error', () => {});
}

test.each([sparqlPath(LARGE, 'tsv'), '/queries/large'])('unread results are bounded in all: %#', async (path) => {
  const stall = await serve({ megabytes: 30 });
  const held = await stall(path);
  const refused = await stall(path);
  expect([held.statusCode, refused.statusCode]).toEqual([200, 503]);
  expect(Buffer.concat(await refused.toArray()).toString()).toContain('limit of 30 MB');
  expect((await stall(sparqlPath('ASK {}'))).statusCode).toBe(200);

  held.destroy();
  await expect.poll(async () => (await stall(path)).statusCode, { timeout: 20_000 }).toBe(200);
});

test('a client that stops reading is cut off, and its room is free again', async () => {
  const stall = await serve({ megabytes: 1, pauseSeconds: 0.2 });
  const path = sparqlPath(LARGE, 'tsv');
  const first = await stall(path);
  expect(first.statusCode).toBe(200);
  await expect.poll(async () => (await stall(path)).statusCode, { timeout: 20_000 }).toBe(200);
  await expect(first.toArray()).rejects.toThrow('aborted');
});

test('a client that waits for its answer is not cut off', async () => {
  const server = await listen('127.0.0.1', 0, { pauseSeconds: 0.05 });
  atEnd(() => server.close());
  server.serve({ ...app, fetch: () => new Promise((resolve) => setTimeout(resolve, 300, new Response('Late'))) });
  expect(await (await fetch(`${server.url}/late`)).text()).toBe('Late');
});
