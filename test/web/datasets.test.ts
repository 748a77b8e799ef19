import { createHash } from 'node:crypto';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { DUMP_ENDINGS } from '../support/channels.ts';
import { gunzipped, readGraph } from '../support/graphs.ts';
import { book, field } from '../support/records.ts';
import { sparqlPath, TestSite } from '../support/site.ts';

const BASE = 'https://example.org/lod';
const CC0 = 'http://creativecommons.org/publicdomain/zero/1.0/';
const yaml = (query) => `baseUrl: ${BASE}
sources: { books: { shoulder: b1 }, maps: { shoulder: m1 } }
datasets:
  atlases: { title: '<b x>Atlases', description: '<b x>Bound', license: "${CC0}", query: '${query}' }
  1914: { query: 'dataset:atlases dataset:maps' }
  none: { query: '"<b x>"' }
`;

const site = new TestSite(yaml('atlas'));
await site.publish([book('1', 'Atlas one', field('590', { a: 'Private' })), book('2', 'Novel')], { source: 'books' });
await site.publish([book('3', 'Atlas three')], { source: 'maps' });
const web = await site.start();

const json = async (path) => (await web.get(path, 'application/json')).json();
const sizes = async () => (await json('/datasets')).map(({ name, records }) => `${name} ${records}`);

test('the page of a dataset has a date only if its description has', async () => {
  const isDated = async (name) => (await (await web.get(`/datasets/${name}`)).text()).includes('Last changed');
  expect([await isDated('maps'), await isDated('none')]).toEqual([true, false]);
});

test('all, each source and each saved search is a dataset, in the order of the settings', async () => {
  expect(await sizes()).toEqual(['all 3', 'books 2', 'maps 1', 'atlases 2', '1914 1', 'none 0']);
  expect((await web.get('/datasets/other')).status).toBe(404);
  expect((await web.get('/dumps/other.nt.gz')).status).toBe(404);
});

test('five dumps hold the members, with the stated sizes and checksums', async () => {
  const { dumps, license } = await json('/datasets/atlases');
  expect(license).toBe(CC0);
  expect(dumps.map(({ url }) => url)).toEqual(DUMP_ENDINGS.map((extension) => `${BASE}/dumps/atlases.${extension}.gz`));
  for (const { url, bytes, sha256 } of dumps) {
    const file = Buffer.from(await (await web.get(new URL(url).pathname)).arrayBuffer());
    expect([file.length, createHash('sha256').update(file).digest('hex')]).toEqual([bytes, sha256]);
    const text = gunzipSync(file).toString();
    expect(new Set(text.match(/Atlas \w+|Novel|Private/g))).toEqual(new Set(['Atlas one', 'Atlas three']));
  }
});

test('the dumps of an empty dataset are whole documents', async () => {
  for (const [extension, syntax] of Object.entries({ ttl: 'turtle', jsonld: 'jsonld', nt: 'ntriples' })) {
    expect(await readGraph(await gunzipped(await web.get(`/dumps/none.${extension}.gz`)), syntax)).toEqual([]);
  }
  expect(await gunzipped(await web.get('/dumps/none.dc.xml.gz'))).toMatch(/noRecordsMatch.*<\/OAI-PMH>/s);
});

test('a dataset is described in VoID, and membership is a triple', async () => {
  const graph = await readGraph(await (await web.get('/datasets/1914', 'text/turtle')).text(), 'turtle');
  const dump = [`${BASE}/datasets/1914`, 'http://rdfs.org/ns/void#dataDump', `${BASE}/dumps/1914.nt.gz`];
  expect(graph).toContain(JSON.stringify(dump));
  const members = `SELECT ?s { ?s <http://rdfs.org/ns/void#inDataset> <${BASE}/datasets/1914> }`;
  expect(await (await web.get(sparqlPath(members, 'csv'))).text()).toBe(`s\r\n${BASE}/ark:99999/m13\r\n`);
});

test.each(['/', '/datasets', '/datasets/atlases', '/datasets/none', '/search?limit=1', '/ark:99999/b11.html'])(
  'on %s text stays text, and links lead somewhere under the path of baseUrl',
  async (path) => {
    const page = await (await web.get(`/lod${path}`, 'text/html')).text();
    expect(page).toContain('&lt;b x&gt;');
    expect(page).not.toContain('<b x');
    expect(await (await web.get(path, 'text/html')).text()).toBe(page);
    const links = page.match(/(?<=(?:href|action)=")(?!http|#)[^"]*/g).map((link) => link.replaceAll('&amp;', '&'));
    for (const link of new Set(links)) {
      expect(link).toMatch(/^\/lod\//);
      expect((await web.request(link, { method: 'HEAD', headers: { Accept: 'text/html' } })).status, link).toBe(200);
    }
  },
);

test.each([
  ['titel:atlas', 'Did you mean "title"?'],
  ['dataset:none', 'There is no dataset "none"'],
])('the query %s is refused with its line', async (query, message) => {
  const publishing = new TestSite(yaml(query)).publish([book('1')], { source: 'books' });
  await expect(publishing).rejects.toThrow(/pressmark\.yaml:4: /);
  await expect(publishing).rejects.toThrow(message);
});

test('a changed query takes effect without files or a restart', async () => {
  site.configure(yaml('novel'));
  await site.publish();
  await web.live.follow();
  expect((await sizes()).slice(3, 5)).toEqual(['atlases 1', '1914 0']);
  expect((await json('/search?q=dataset:atlases')).items).toMatchObject([{ label: 'Novel' }]);
  expect(await gunzipped(await web.get('/dumps/atlases.marc.xml.gz'))).toContain('Novel');
});
