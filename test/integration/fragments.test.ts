import { createServer, request } from 'node:http';
import { QueryEngine } from '@comunica/query-sparql';
import { describe, expect, test } from 'vitest';
import { pressmark, serve } from '../support/cli.ts';
import { isOnDisk } from '../support/engines.ts';
import { onLoopback } from '../support/ports.ts';
import { shared } from '../support/shared.ts';
import { sparqlPath, TestSite } from '../support/site.ts';

const FILES = ['marcxml/loc-books.xml.gz', 'marcxml/gwu-books-sound.xml.gz', 'marc-other/arabic-nyu-880-utf8.mrc.gz'];
const PREFIXES = `PREFIX dc: <http://purl.org/dc/elements/1.1/>
  PREFIX void: <http://rdfs.org/ns/void#> `;

// Under /lod. It passes on neither the Host nor, if `strips`, that path.
const proxy = { strips: false };
const listener = createServer(({ url, headers: { host, ...headers } }, response) => {
  const path = proxy.strips ? url.replace(/^\/lod/, '') : url;
  request(server.url, { path, headers: { ...headers, 'X-Forwarded-For': '127.0.0.1' } }, (answer) => {
    answer.pipe(response.writeHead(answer.statusCode, answer.headers));
  })
    .on('error', () => response.destroy())
    .end();
});
const baseUrl = `${await onLoopback(listener)}/lod`;

const { directory } = new TestSite(`baseUrl: ${baseUrl}\nsources: { catalogue: {} }`);
const published = await pressmark(['publish', ...FILES.map((file) => shared('corpus', file)), '--site', directory]);
if (published.status !== 0) throw new Error(published.stderr);
const server = await serve(['--site', directory]);

const line = (cells) => JSON.stringify(cells.sort());

async function bySparql(query) {
  const { results } = await (await server.get(sparqlPath(query))).json();
  const cell = ([name, term]) => [name, term.value, term['xml:lang'] ?? term.datatype ?? ''];
  return results.bindings.map((row) => line(Object.entries(row).map(cell))).sort();
}

async function byFragments(query, source) {
  const urls = [];
  const noting = (url, init) => {
    urls.push(String(url));
    return fetch(url, init);
  };
  const rows = await (await new QueryEngine().queryBindings(query, { sources: [source], fetch: noting })).toArray();
  const cell = ([name, term]) => [
    name.value,
    term.value,
    term.language || (term.datatype?.value.replace(/.*#string$/, '') ?? ''),
  ];
  return { rows: rows.map((row) => line([...row].map(cell))).sort(), urls };
}

const ROUTES = [
  ['directly', server.url, false],
  ['behind a proxy that keeps the path', baseUrl, false],
  ['behind a proxy that strips the path', baseUrl, true],
];

// A proxy makes no difference to the engine.
describe.each(isOnDisk() ? ROUTES.slice(0, 1) : ROUTES)('%s, Comunica agrees with /sparql', (_, root, strips) => {
  test.each([
    ['titles and dates', '?r dc:title ?title; dc:date ?date'],
    ['a join on literals', '?r dc:creator ?name . ?other dc:creator ?name; dc:title ?title'],
    ['optional subjects', '?r void:inDataset ?set; dc:language ?language OPTIONAL { ?r dc:subject ?subject }'],
    ['all triples, with no controls among them', '?s ?p ?o'],
  ])('on %s', async (_, where) => {
    proxy.strips = strips;
    const query = `${PREFIXES} SELECT * { ${where} }`;
    const [expected, { rows, urls }] = await Promise.all([bySparql(query), byFragments(query, `${root}/fragments`)]);
    expect(expected.length).toBeGreaterThan(200);
    expect(rows).toEqual(expected);
    expect(urls.some((url) => url.includes('page=3'))).toBe(true);
    expect(urls.filter((url) => !url.startsWith(`${root}/fragments`))).toEqual([]);
  });
});
