import { expect, test, vi } from 'vitest';
import { openCatalogue } from '../../src/catalogue/open.ts';
import { Transaction } from '../../src/catalogue/transaction.ts';
import { book, collection } from '../support/records.ts';
import { mockServer } from '../support/remote.ts';
import { settings, TestSite } from '../support/site.ts';

const TOKEN = 'a-token-of-some-length';

/** A site with records 1 and 2, whose next download waits for `finish`. */
async function downloading() {
  const server = await mockServer(() => collection([book('1'), book('2')]));
  const site = new TestSite(settings('token: env:TOKEN', `url: "${server.url}"`));
  await site.publishConfigured();
  let finish = () => {};
  const isAsked = new Promise((asked) => {
    server.answer = () =>
      new Promise((answer) => {
        finish = () => answer(collection([book('1'), book('2'), book('3')]));
        asked();
      });
  });
  return { site, isAsked, finish: () => finish() };
}

test('a take-down does not wait for a download, and holds after it', async () => {
  const { site, isAsked, finish } = await downloading();
  const harvest = site.publishConfigured();
  await isAsked;
  await site.erase('ark:99999/b11');
  expect(Object.keys(site.labels())).toEqual(['b12']);
  finish();
  await harvest;
  expect(Object.keys(site.labels())).toEqual(['b12', 'b13']);
});

test("a deletion does not wait for the server's own harvest, and holds after it", async () => {
  vi.stubEnv('TOKEN', TOKEN);
  const { site, isAsked, finish } = await downloading();
  const { request } = site.open({ token: TOKEN });
  const send = (method, path) =>
    request(`/sources/catalogue/${path}`, { method, headers: { Authorization: `Bearer ${TOKEN}` } });
  const harvest = send('POST', 'harvest');
  await isAsked;
  expect((await send('DELETE', 'records/1')).status).toBe(200);
  finish();
  expect((await harvest).status).toBe(200);
  expect(Object.keys(site.labels())).toEqual(['b12', 'b13']);
});

test('no other connection can start to write between a commit and its checkpoint', async () => {
  const site = new TestSite();
  await site.publish([book('1')]);
  const [transaction, other] = [new Transaction(site.data, () => {}), openCatalogue(site.data)];
  transaction.commit('earlier');
  expect(() => other.startWriting(0)).toThrow('locked');
  expect(() => other.checkpoint(0)).toThrow('only the writing connection');
  transaction.close();
  other.startWriting(0);
  expect(other.checkpoint(1000)).toBe(true);
  other.close();
});
