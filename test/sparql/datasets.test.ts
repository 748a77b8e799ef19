import { expect, test } from 'vitest';
import { siteFrom } from '../../src/site/site.ts';
import { sparqlBase, sparqlGraph } from '../support/channels.ts';
import { linesOf } from '../support/graphs.ts';
import { book, deletion, field } from '../support/records.ts';
import { settings, sparqlPath, TestSite } from '../support/site.ts';

const HEADER = 'Pressmark-Only-Datasets';
const DATASETS = 'datasets: { maps: { title: Old maps, query: map }, songs: { query: song } }';
const yaml = (held) => settings(`${DATASETS}\nsparql: { datasets: [${held}] }`);
const site = new TestSite(yaml('maps'), {
  'small.fix': 'use_model(small) marc_map(245a, label) marc_map(1000, creator.uri) marc_map(100a, creator.label)',
  'models/small.csv': `field,propertyID,propertyLabel,valueNodeType,indexed
    label,rdfs:label,Label,literal,true
    creator,dc:creator,Creator,IRI literal,false`,
  'queries/all.rq': 'SELECT * { ?s ?p ?o }',
  'stories/all.md': '# All\n\n```sparql\nSELECT * { ?s ?p ?o }\n```\n',
});
const blaeu = field('100', { a: 'Blaeu', 0: 'http://authority.example.org/1' });
await site.publish([book('1', 'map', blaeu), book('2', 'map', blaeu), book('3', 'song', blaeu)]);
const web = await site.start();

async function expectOnly(dataset) {
  await web.live.follow();
  const triples = site.read((catalogue) =>
    [...catalogue.entries()].flatMap((entry) => (entry.datasets.includes(dataset) ? catalogue.triples(entry) : [])),
  );
  const graph = await sparqlGraph(web);
  expect(graph).toEqual(linesOf(triples));
  return graph.join();
}

test('every answer says that it is from a part', async () => {
  await expectOnly('maps');
  for (const path of [sparqlPath('ASK {}'), sparqlPath('mistake'), '/sparql', '/fragments', '/queries/all']) {
    expect((await web.get(path)).headers.get(HEADER), path).toBe('maps');
  }
  for (const path of ['/sparql', '/fragments', '/queries/all', '/stories/all']) {
    const page = async (language) => (await web.get(`${path}?lang=${language}`, 'text/html')).text();
    expect(await page('en')).toContain('only a part of the collection: <a href="/datasets/maps">Old maps');
    expect(await page('nl')).toContain('slechts een deel van de collectie');
  }
  expect(await (await web.get('/sparql', 'application/n-triples')).text()).toMatch(
    /void#subset> <\S+\/datasets\/maps>/,
  );
});

test('only a dataset that is held claims the endpoints', async () => {
  const claims = async (name) => [
    /sparqlEndpoint|servesDataset.*\n.*#service> <[^>]*#type|accessService> <\S+(sparql|fragments)/.test(
      (await (await web.get(`/datasets/${name}`, 'application/n-triples')).text()).replace(/^\S+oai#service.*/gm, ''),
    ),
    /sparql\?edit|void:inDataset/.test(await (await web.get(`/datasets/${name}`, 'text/html')).text()),
  ];
  expect([await claims('maps'), await claims('songs'), await claims('all')].join(' ')).toBe(
    'true,true false,false false,false',
  );
});

test('patches follow the members, and a shared label stays while one of them asserts it', async () => {
  const base = sparqlBase(web);
  await site.publish([book('1', 'song', blaeu)]);
  expect(await expectOnly('maps')).toContain('Blaeu');
  await site.publish([deletion('2'), book('4', 'map')]);
  expect(await expectOnly('maps')).not.toContain('Blaeu');
  await site.publish([book('3', 'map', blaeu)]);
  expect(await expectOnly('maps')).toContain('Blaeu');
  expect(sparqlBase(web)).toBe(base);
  expect(site.read(({ database }) => database.all('SELECT DISTINCT generation FROM patches'))).toHaveLength(3);
});

test.each([
  ['songs', 'songs'],
  ['all', null],
])('a publish changes the datasets to %s, without a restart', async (held, header) => {
  site.configure(yaml(held));
  await site.publish();
  await expectOnly(held);
  expect((await web.get(sparqlPath('ASK {}'))).headers.get(HEADER)).toBe(header);
});

test.each([
  [yaml('mpas'), /pressmark.yaml:2: sparql.datasets names "mpas", which is not a dataset\. Did you mean "maps"/],
  [yaml(''), /at least one/],
  ['sparql: { store: { query: "http://127.0.0.1/" } }', /store.update must be given.*\n.*store.graphStore/],
])('a mistake in the settings is told (%#)', (text, message) => {
  expect(() => siteFrom(text, '.')).toThrow(message);
});
