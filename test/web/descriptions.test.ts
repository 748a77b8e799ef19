import { expect, test } from 'vitest';
import { describeDatasets } from '../../src/web/descriptions/datasets.ts';
import { catalogueJsonLd, datasetJsonLd } from '../../src/web/descriptions/schema-org.ts';
import { DUMP_ENDINGS } from '../support/channels.ts';
import { readGraph } from '../support/graphs.ts';
import { book } from '../support/records.ts';
import { TestSite } from '../support/site.ts';

const BASE = 'https://example.org/lod';
const TITLE = 'Kaarten "&" </script> \\';
const site = new TestSite(
  `baseUrl: ${BASE}
name: Catalogus
language: nl
contact: data@example.org
publisher: { name: Bibliotheek, url: "https://example.org/" }
datasets:
  maps: { title: '${TITLE}', description: Gebonden, query: atlas }
  novels: { description: ${'𠮷'.repeat(3000)}, query: novel }
  none: { description: ${'Lang genoeg. '.repeat(4)}, query: zzzz }`,
);
await site.publish([book('1', 'Atlas')]);
const web = await site.start();
await site.publish([book('2', 'Novel')]);
await web.live.follow();

const dataset = (name, { live } = web) => describeDatasets(live).find((one) => one.name === name);
const graphAt = async (path, syntax = 'turtle') =>
  readGraph(await (await web.get(`${path}${path.includes('?') ? '&' : '?'}format=${syntax}`)).text(), syntax);
const valuesIn = (graph, subject, property) =>
  graph.map((line) => JSON.parse(line)).flatMap(([s, p, o]) => (s === subject && p.endsWith(property) ? [o] : []));

test.each(['/datasets', '/datasets/maps', '/.well-known/void'])('%s is one graph in every syntax', async (path) => {
  const graph = await graphAt(path);
  expect(valuesIn(graph, `${BASE}/datasets/maps`, '/title')).toEqual([[TITLE, '@nl']]);
  for (const syntax of ['jsonld', 'ntriples', 'rdfxml']) expect(await graphAt(path, syntax)).toEqual(graph);
});

test('the JSON-LD for pages says what the schema.org triples do', async () => {
  const read = (object) => readGraph(JSON.stringify(object), 'jsonld');
  const { site } = web.live;
  expect(await read(datasetJsonLd(site, dataset('maps')))).toEqual(await graphAt('/datasets/maps?vocabulary=schema'));
  expect(await read(catalogueJsonLd(site, describeDatasets(web.live)))).toEqual(
    await graphAt('/datasets?vocabulary=schema'),
  );
  expect((await web.get('/datasets?vocabulary=other', 'text/turtle')).status).toBe(400);
});

test('both vocabularies name the same distributions, at the same addresses', async () => {
  const graph = await graphAt('/datasets/maps');
  const urls = (link, property) =>
    valuesIn(graph, `${BASE}/datasets/maps`, link).map((id) => [id, ...valuesIn(graph, id, property)]);
  const distributions = urls('#distribution', '#accessURL');
  expect(urls('/distribution', '/contentUrl')).toEqual(distributions);
  const dumps = [...DUMP_ENDINGS.map((name) => `/dumps/maps.${name}.gz`), '/dumps/maps.parquet'].sort();
  expect(distributions.map(([, url]) => url.slice(BASE.length))).toEqual(['/fragments', ...dumps, '/oai', '/sparql']);
});

test('a description has 50 to 5,000 characters, and begins with what the library wrote', () => {
  const text = (name) => datasetJsonLd(web.live.site, dataset(name)).description;
  expect(text('all')).toBe(
    'De dataset ‘Catalogus’ bevat 2 catalogusrecords, als linked data gepubliceerd door Bibliotheek.',
  );
  expect(text('maps')).toMatch(/^Gebonden\. De dataset .* bevat 1 catalogusrecord,/);
  expect(text('none')).toBe('Lang genoeg. '.repeat(4).trim());
  expect(text('novels')).toBe(`${'𠮷'.repeat(2499)}…`);
});

test('dates follow the members of each dataset', () => {
  const [first, second] = site.read((catalogue) => [...catalogue.entries()].map(({ changedAt }) => changedAt));
  expect(['all', 'maps', 'novels', 'none'].map((name) => [dataset(name).issued, dataset(name).modified])).toEqual([
    [first, second],
    [first, first],
    [second, second],
    [undefined, undefined],
  ]);
});

test('/.well-known/void leads to the whole, its size and its parts', async () => {
  expect((await web.get('/.well-known/void')).headers.get('Content-Type')).toContain('text/turtle');
  const graph = await graphAt('/lod/.well-known/void');
  const [all] = valuesIn(graph, `${BASE}/.well-known/void`, '/primaryTopic');
  expect(valuesIn(graph, all, '#entities')).toEqual([['2', 'http://www.w3.org/2001/XMLSchema#integer']]);
  expect(valuesIn(graph, all, '#subset')).toHaveLength(4);
  expect(valuesIn(graph, all, '#exampleResource')).toEqual([`${BASE}/ark:99999/b11`]);
});

test('before the dumps and SPARQL are ready, what only they could tell is left out', () => {
  const described = datasetJsonLd(web.live.site, dataset('all', site.open()));
  expect(described.dateModified).toBeUndefined();
  expect(described.distribution.map(({ name }) => name)).toEqual([
    'Parquet',
    'SPARQL',
    'OAI-PMH',
    'Triple Pattern Fragments',
  ]);
});
