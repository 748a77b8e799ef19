import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { book, deletion, field } from '../support/records.ts';
import { settings, TestSite } from '../support/site.ts';

const PDDL = 'http://opendatacommons.org/licenses/pddl/1.0/';
const BY = 'http://opendatacommons.org/licenses/by/1.0/';
const CC0 = 'https://creativecommons.org/publicdomain/zero/1.0/';
const fromWorldCat = (id, title) => book(id, title, field('035', { a: `(OCoLC)1234${id}` }));

async function mixed() {
  const site = new TestSite(`sources: { catalogue: {} }
datasets: { maps: { query: map }, own: { query: herbal, license: "${CC0}" }, none: { query: zzzz } }`);
  await site.publish([book('1', 'Herbal'), fromWorldCat('2', 'Map'), fromWorldCat('3', 'Map')]);
  return site;
}
const licencesAt = async ({ get }) =>
  Object.fromEntries((await (await get('/datasets?format=json')).json()).map(({ name, licenses }) => [name, licenses]));
const web = await (await mixed()).start();

test('a dataset has the licences of its members, the commonest first', async () => {
  expect(await licencesAt(web)).toEqual({
    all: [BY, PDDL],
    catalogue: [BY, PDDL],
    maps: [BY],
    own: [CC0, PDDL],
    none: [PDDL],
  });
});

test.each([
  '/datasets/catalogue?format=ntriples&vocabulary=dcat',
  '/datasets/catalogue?format=ntriples&vocabulary=schema',
  '/registry/catalogue?format=ntriples',
  '/registry/catalogue?format=json',
  '/oai?verb=ListSets',
  '/.well-known/void',
])('%s states both licences', async (path) => {
  const text = await (await web.get(path)).text();
  expect([text.includes(BY), text.includes(PDDL)]).toEqual([true, true]);
});

test.each(['/', '/datasets/catalogue', '/registry/catalogue'])('the page %s links to both', async (path) => {
  const page = await (await web.get(path, 'text/html')).text();
  for (const part of page.split('<footer')) expect(part).toMatch(new RegExp(`href="${BY}".*href="${PDDL}"`));
});

test('a licence that no member has is not stated', async () => {
  expect(await (await web.get('/datasets/maps?format=ntriples')).text()).not.toContain(PDDL);
});

test('a download names the licences of what it holds', async () => {
  const linksOf = async (name) => (await web.request(`/dumps/${name}`, { method: 'HEAD' })).headers.get('Link');
  expect(await linksOf('all.marc.xml.gz')).toBe(`<${BY}>; rel="license", <${PDDL}>; rel="license"`);
  expect(await linksOf('maps.nt.gz')).toBe(`<${BY}>; rel="license"`);
});

test('the licences follow a publish, and are found again for dumps that were made without them', async () => {
  const site = await mixed();
  const before = await site.start();
  await site.publish([deletion('2'), deletion('3')], { confirm: true });
  await before.live.follow();
  expect((await licencesAt(before)).all).toEqual([PDDL]);

  await site.publish([fromWorldCat('4', 'Map')]);
  await before.live.follow();
  const manifest = join(site.data, 'dumps/manifest.json');
  const without = (key, value) => (['licences', 'maker'].includes(key) ? undefined : value);
  writeFileSync(manifest, JSON.stringify(JSON.parse(readFileSync(manifest, 'utf8')), without));
  expect((await licencesAt(await site.start())).all).toEqual([BY, PDDL]);
});

test('a record that states no licence has that of its source', async () => {
  const site = new TestSite(settings('', `license: "${CC0}"`));
  await site.publish([book('1')]);
  expect((await licencesAt(await site.start())).all).toEqual([CC0]);
});
