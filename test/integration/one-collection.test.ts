import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { harvested, searched } from '../support/channels.ts';
import { CHECKOUT, pressmark, serve } from '../support/cli.ts';
import { startPostgres } from '../support/postgres.ts';
import { mockServer } from '../support/remote.ts';
import { shared } from '../support/shared.ts';
import { sparqlPath, TestSite } from '../support/site.ts';

const ARK = 'https://data.example.org/ark:99999/';

const postgres = await startPostgres();
await postgres.query(`
  CREATE TABLE medals (id integer PRIMARY KEY, title text, struck integer, price numeric);
  CREATE TABLE makers (medal integer, name text);
  INSERT INTO medals VALUES (1, 'Medal with a portrait of Vondel', 1679, 98765.43), (2, 'Peace of Münster', 1648, 1);
  INSERT INTO makers VALUES (1, 'Maker, First'), (1, 'Maker, Second')`);

const PAGES = {
  '/': '<ul><li><a href="/faces">Faces</a><li><a href="/tides">Tides</a></ul>',
  '/faces': '<h1>The portrait in print</h1><time>1998</time>',
  '/tides': '<h1>Tides</h1><time>2003</time>',
};
const website = await mockServer(({ url }) =>
  url in PAGES ? { headers: { 'Content-Type': 'text/html' }, body: PAGES[url] } : { status: 404 },
);

const example = (name) => readFileSync(join(CHECKOUT, 'examples/mappings', name), 'utf8');
const site = new TestSite(
  `
baseUrl: https://data.example.org
sources:
  catalogue: { shoulder: b1, files: "${shared('corpus/marcxml/princeton-manuscripts-rare.xml.gz')}" }
  museum: { shoulder: m1, files: "${shared('corpus/other/williams-museum-objects.csv.gz')}", id: id, fix: objects.fix }
  adlib: { shoulder: f1, files: "${shared('corpus/other/adlib-museum-export.xml')}", id: priref, fix: adlib.fix }
  repository: { shoulder: r1, files: "${shared('corpus/other')}/oai-dc-*.xml" }
  archives: { shoulder: c1, files: "${shared('corpus/other/ead-princeton.xml.gz')}" }
  plays: { shoulder: t1, files: "${shared('corpus/other/tei-macbeth-german.xml')}" }
  medals:
    shoulder: p1
    id: id
    fix: medals.fix
    sql:
      url: env:MEDALS
      query: SELECT * FROM medals
      children: { makers: { query: SELECT * FROM makers ORDER BY name, on: { medal: id } } }
  exhibitions:
    shoulder: w1
    fix: exhibitions.fix
    html: { start: "${website.url}/", details: li a, delay: 0, fields: { title: h1, year: time } }
datasets:
  portraits: { query: "portrait* OR portret* OR photograph* OR Bild" }`,
  {
    'objects.fix': example('objects.fix'),
    'adlib.fix': example('adlib.fix'),
    'medals.fix':
      'use_model(edm) move_field(struck, year) copy_field(makers.*.name, creator.$append) retain(title, year, creator)',
    'exhibitions.fix': 'use_model(edm) copy_field(_url, isShownAt)',
  },
);
const env = { ...process.env, MEDALS: postgres.url };
const published = await pressmark(['publish', '--site', site.directory], { env });
const server = await serve(['--site', site.directory], { env });

// Two of the 99 MARC records are there twice. The archive has 403 components, and the play 31 divisions and 650 speeches.
const SIZES = {
  catalogue: 97,
  museum: 2000,
  adlib: 4,
  repository: 89,
  archives: 404,
  plays: 682,
  medals: 2,
  exhibitions: 2,
};
const shouldersOf = (iris) => [...new Set(iris.map((iri) => iri.slice(ARK.length, ARK.length + 2)))].sort();
const ALL_SHOULDERS = ['b1', 'c1', 'f1', 'm1', 'p1', 'r1', 't1', 'w1'];

test('every source is published whole', async () => {
  expect([published.status, published.stderr]).toEqual([0, expect.stringContaining(' 0 skipped')]);
  const datasets = await (await server.get('/datasets', 'application/json')).json();
  expect(Object.fromEntries(datasets.map(({ name, records }) => [name, records]))).toMatchObject(SIZES);
});

test('one search finds records of them all, and counts them by source', async () => {
  const { items, facets } = await searched(server, 'portrait* OR portret* OR photograph* OR Bild');
  expect(shouldersOf(items.map(({ id }) => id))).toEqual(ALL_SHOULDERS);
  expect(facets.dataset.map(({ value }) => value)).toEqual([...Object.keys(SIZES), 'portraits']);
});

test('one SPARQL query does, each with its source', async () => {
  const query = `PREFIX void: <http://rdfs.org/ns/void#> PREFIX sem: <http://semanticweb.cs.vu.nl/2009/11/sem/>
    SELECT DISTINCT ?source { ?record sem:hasBeginTimeStamp ?year ; void:inDataset ?source FILTER (YEAR(?year) > 1600) }`;
  const rows = await (await server.get(sparqlPath(query, 'csv'))).text();
  for (const name of Object.keys(SIZES)) expect(rows).toContain(`/datasets/${name}\r\n`);
});

test('and so does one OAI-PMH set', async () => {
  const records = await harvested(server, 'portraits', 'oai_dc');
  expect(shouldersOf(Object.keys(records))).toEqual(ALL_SHOULDERS);
  expect(records[`${ARK}p11`]).toMatch(/Maker, First.*Maker, Second/s);
  expect(JSON.stringify(records)).not.toMatch(/98765|P02-96B/);
});

test('each speech of the play has its own address, its speaker and its text', async () => {
  const source = readFileSync(shared('corpus/other/tei-macbeth-german.xml'), 'utf8');
  expect((await searched(server, 'dataset:plays type:Quotation')).total).toBe(source.match(/<sp[ >]/g).length);
  const { items } = await searched(server, 'speaker:macbeth "ist das ein Dolch"');
  expect(items.map(({ id }) => id)).toEqual([`${ARK}t1gersh000028/2/1/16`]);
  expect(await (await server.get('/ark:99999/t1gersh000028/2/1.html')).text()).toContain('Ist das ein Dolch');
});

test('the records fit the shapes of the model', async () => {
  for (const source of ['adlib', 'repository', 'archives', 'plays']) {
    const { stdout } = await pressmark(['validate', '--site', site.directory, '--source', source, '--to', 'json'], {
      env,
    });
    expect(JSON.parse(stdout)).toMatchObject({ records: SIZES[source], violations: [] });
  }
});
