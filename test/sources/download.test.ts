import { afterEach, expect, test, vi } from 'vitest';
import { Transaction } from '../../src/catalogue/transaction.ts';
import { book, collection } from '../support/records.ts';
import { BUSY, mockServer } from '../support/remote.ts';
import { settings, TestSite } from '../support/site.ts';

afterEach(() => vi.unstubAllEnvs());

const FILE = collection([book('1'), book('2')]);
const siteOf = (url, more = '') => new TestSite(settings('', `url: ${JSON.stringify(url)}, ${more}`));
const inTurn = (...answers) => mockServer(() => (answers.length > 1 ? answers.shift() : answers[0]));

test('a download is conditional, and the same bytes are not replayed under a new ETag', async () => {
  const modified = 'Wed, 01 May 2024 10:00:00 GMT';
  const file = (ETag, body = FILE) => ({ body, headers: { ETag, 'Last-Modified': modified } });
  const server = await inTurn(file('"a"'), { status: 304 }, file('"b"'), file('"c"', collection([book('2', 'New')])));
  const site = siteOf(server.url);
  await site.publishConfigured();
  await site.publish([book('1', 'Newer')]);
  for (let i = 0; i < 3; i++) await site.publishConfigured();
  expect(server.requests.map(({ headers }) => headers['if-none-match'])).toEqual([undefined, '"a"', '"a"', '"b"']);
  expect(server.requests[1].headers['if-modified-since']).toBe(modified);
  expect(site.labels()).toEqual({ b11: 'Newer', b12: 'New' });
});

test('a complete source fetches every part when one has changed', async () => {
  const parts = { '/a': '1', '/b': '2' };
  const server = await mockServer(({ url, headers }) =>
    headers['if-none-match'] === parts[url]
      ? { status: 304 }
      : { body: collection([book(parts[url])]), headers: { ETag: parts[url] } },
  );
  const site = siteOf([`${server.url}/a`, `${server.url}/b`], 'complete: true');
  await site.publishConfigured();
  parts['/b'] = '3';
  await site.publishConfigured();
  expect(Object.keys(site.labels()).sort()).toEqual(['b11', 'b13']);
});

test('a busy server and a cut connection are tried again', async () => {
  const byDate = { status: 429, headers: { 'Retry-After': new Date(0).toUTCString() } };
  const site = siteOf((await inTurn({ body: FILE, cut: true }, BUSY, byDate, FILE)).url);
  expect((await site.publishConfigured()).changes.added).toBe(2);
});

test.each([
  [BUSY, 6, '503, at the last of 6 tries'],
  [{ status: 503, headers: { 'Retry-After': '3601' } }, 1, 'over an hour'],
  [{ status: 503, headers: { 'Retry-After': 'Fri, 01 Jan 2100 00:00:00 GMT' } }, 1, 'over an hour'],
  [{ status: 403 }, 1, 'Check the credentials'],
  [{ status: 404 }, 1, 'answered 404'],
  [{ status: 206, body: FILE }, 1, 'answered 206'],
  ['<html>Please log in</html>', 1, 'not recognised'],
])('%j fails after %i requests, and nothing changes', async (answer, requests, message) => {
  const [good, bad] = [await inTurn(FILE), await inTurn(answer)];
  const site = siteOf([good.url, bad.url]);
  await expect(site.publishConfigured()).rejects.toThrow(new RegExp(`^${bad.url}: .*${message}`));
  expect([bad.requests.length, site.labels()]).toEqual([requests, {}]);
});

test('the address says whether a file holds deletions, and the name of its variable does not', async () => {
  const server = await inTurn(FILE, collection([book('1')]));
  vi.stubEnv('NEVER_DELETE', `${server.url}/a_new.xml`);
  vi.stubEnv('OTHER', `${server.url}/a_delete.xml?key=1`);
  const site = siteOf(['env:NEVER_DELETE', 'env:OTHER']);
  await site.publishConfigured();
  expect(site.labels()).toEqual({ b12: 'Title 2' });
});

test('credentials are sent, but not after a redirect to another host', async () => {
  const other = await inTurn(FILE);
  const server = await inTurn({ status: 302, headers: { Location: other.url } });
  vi.stubEnv('SECRET', 'sesame');
  await siteOf(server.url, 'username: ali, password: "env:SECRET"').publishConfigured();
  await siteOf(server.url, 'token: "env:SECRET"').publishConfigured();
  expect([...server.requests, ...other.requests].map(({ headers }) => headers.authorization)).toEqual([
    `Basic ${btoa('ali:sesame')}`,
    'Bearer sesame',
    undefined,
    undefined,
  ]);
});

test("a mistake in a dataset's query is told before anything is downloaded", async () => {
  const server = await mockServer(() => ({ status: 404 }));
  const site = new TestSite(
    settings('datasets: { maps: { query: "dataset:nothing" } }', `url: "${server.url}/all.xml"`),
  );
  await expect(site.publishConfigured()).rejects.toThrow(/pressmark.yaml.*nothing/);
  expect(server.requests).toEqual([]);
});

test('a publish opens no transaction before its downloads, so the work of an upgrade is done once', async () => {
  const server = await mockServer(() => ({ status: 404 }));
  const site = new TestSite(settings('', `url: "${server.url}/all.xml"`));
  const other = new Transaction(site.data, () => {});
  await expect(site.publishConfigured().finally(() => other.close())).rejects.toThrow('404');
});
