import { gzipSync } from 'node:zlib';
import { Store } from 'oxigraph';
import { expect, test } from 'vitest';
import { DiskGraph } from '../../src/commands/query/disk-graph.ts';
import { federate } from '../../src/commands/query/federation.ts';
import { sourceOf } from '../../src/commands/query/store-source.ts';
import { SYNTAXES } from '../../src/rdf/syntaxes.ts';
import { BUSY, mockServer } from '../support/remote.ts';
import { atEnd } from '../support/site.ts';

const JSON_RESULTS = { 'Content-Type': 'application/sparql-results+json' };
const TURTLE = { 'Content-Type': 'text/turtle' };
const SHARED = '<urn:sea> <urn:label> "Zee"@nl . <urn:b1> <urn:about> <urn:sea> .';
const DATA = {
  endpoint: `${SHARED} <urn:sand> <urn:label> "Sand"@en . <urn:b1> <urn:pages> 12 . <urn:sea> <urn:in> <urn:water> .`,
  document: `${SHARED} <urn:b2> <urn:about> <urn:sand>, <urn:sea> . <urn:water> <urn:in> <urn:world> .`,
  local: `${SHARED} <urn:b3> <urn:about> <urn:wind>; <urn:by> [ <urn:label> "Anon" ]; <urn:pages> 12 .`,
};

function storeOf(...texts) {
  const store = new Store();
  for (const text of texts) store.load(text, { format: 'text/turtle' });
  return store;
}

const held = storeOf(DATA.endpoint);
// It does not describe itself, and its name does not tell what it is. `mockServer` shows no body, so queries stay short.
const endpoint = await mockServer(({ query: { query } }) =>
  query ? { headers: JSON_RESULTS, body: held.query(query, { results_format: 'json' }) } : { status: 400 },
);
const document = await mockServer(() => ({ body: gzipSync(DATA.document) }));

const onDisk = await DiskGraph.build([{ syntax: SYNTAXES.turtle, chunks: [Buffer.from(DATA.local)] }]);
atEnd(() => onDisk.close());

const ask = (text, addresses, store) =>
  federate({ text, base: 'urn:base', format: 'json' }, addresses, store && sourceOf(store));
const rowsOf = (json) => {
  const { results, boolean } = JSON.parse(json);
  const cell = ([name, term]) => `${name}=${term.value}@${term['xml:lang'] ?? ''}`;
  return boolean ?? results.bindings.map((row) => Object.entries(row).map(cell).sort().join(' ')).sort();
};

test.each([
  'SELECT ?b ?l { ?b <urn:about> ?s . ?s <urn:label> ?l }',
  'SELECT ?l { [] <urn:about> [ <urn:label> ?l ] }',
  'SELECT * { ?b <urn:about> ?s OPTIONAL { ?s <urn:label> ?l } }',
  'SELECT ?s (COUNT(*) AS ?n) { ?b <urn:about> ?s } GROUP BY ?s',
  'SELECT ?b ?l { ?b <urn:by> ?a . ?a <urn:label> ?l }',
  'SELECT ?b { ?b <urn:about> ?s FILTER NOT EXISTS { ?s <urn:label> ?l } }',
  'SELECT ?b { ?b <urn:about> ?s FILTER EXISTS { ?s <urn:label> "Zee"@nl } }',
  'SELECT ?b { ?b <urn:about> ?s MINUS { ?b <urn:pages> 12 } }',
  'SELECT ?b ?l { VALUES ?b { <urn:b1> <urn:b2> } ?b <urn:about>/<urn:label> ?l }',
  'SELECT ?x { <urn:sea> <urn:in>+ ?x }',
  'SELECT ?x { <urn:sea> <urn:in>|<urn:label> ?x }',
  'SELECT (COUNT(*) AS ?n) { <urn:b1> <urn:about> <urn:sea> }',
  'SELECT (COUNT(*) AS ?n) { <urn:sea> <urn:in> <urn:water> }',
  'SELECT (COUNT(*) AS ?n) { ?s ?p ?o }',
  'SELECT ?b { ?b <urn:about> ?s MINUS { ?b <urn:nowhere> ?x } }',
  'SELECT ?b { ?b <urn:about> ?s FILTER NOT EXISTS { ?b <urn:nowhere> ?x } }',
  'SELECT * { ?b <urn:about> ?s OPTIONAL { ?b <urn:nowhere> ?x } }',
  'SELECT * { ?b <urn:about> ?s OPTIONAL { ?s <urn:label> ?l FILTER (LANG(?l) = "en") } }',
  'SELECT * { ?b <urn:about> ?s OPTIONAL { ?s <urn:label> ?l } OPTIONAL { ?b <urn:pages> ?n } }',
  'SELECT (COUNT(*) AS ?n) { ?b <urn:nowhere> ?x }',
  'SELECT ?x { <urn:sea> <urn:in>* ?x }',
  'SELECT ?x { <urn:sea> <urn:nowhere>* ?x }',
  'SELECT * { { ?b <urn:pages> ?n } UNION { ?b <urn:nowhere> ?x } ?b <urn:about> ?s }',
  'SELECT * { BIND (<urn:sea> AS ?s) ?s <urn:label> ?l }',
  'ASK { <urn:b2> <urn:about> ?s . ?s <urn:label> "Sand"@en }',
])('an endpoint, a document and a store answer as one graph: %s', async (text) => {
  const expected = rowsOf(storeOf(...Object.values(DATA)).query(text, { results_format: 'json' }));
  const addresses = [`${endpoint.url}/q?key=1`, `${document.url}/dump.ttl.gz`];
  expect(rowsOf(await ask(text, addresses, storeOf(DATA.local)))).toEqual(expected);
  const query = { text, base: 'urn:base', format: 'json' };
  expect(rowsOf(await federate(query, addresses, await onDisk.source()))).toEqual(expected);
});

const year = (text, type = 'gYear') => `"${text}"^^<http://www.w3.org/2001/XMLSchema#${type}>`;
const DATED = [year('1650'), year('1700'), year('0800'), year('-0195'), year('-0050'), year('1699-04', 'gYearMonth')]
  .concat(year('1652-03-01', 'date'), '"1600"', '1600', '<urn:undated>')
  .map((value, i) => `<urn:w${i}> <urn:made> ${value} .`);
const dated = storeOf(...DATED.slice(0, 2));
const datedEndpoint = await mockServer(({ query: { query } }) =>
  query ? { headers: JSON_RESULTS, body: dated.query(query, { results_format: 'json' }) } : { status: 400 },
);

test.each([
  'SELECT ?w { ?w <urn:made> ?y FILTER (YEAR(?y) < 1700) }',
  'SELECT ?w (YEAR(?y) AS ?year) (MONTH(?y) AS ?month) { ?w <urn:made> ?y }',
  `SELECT ?w { ?w <urn:made> ?y FILTER (?y < ${year('1700')} && ?y >= ${year('-0100')}) }`,
  `SELECT ?w { ?w <urn:made> ?y FILTER (DATATYPE(?y) = <http://www.w3.org/2001/XMLSchema#gYear> && ?y != ${year('1700')}) }`,
  'SELECT ?w { <urn:w0> <urn:made> ?first . ?w <urn:made> ?y FILTER (?y > ?first) }',
  'SELECT ?w { <urn:w9> <urn:made> ?same . ?w <urn:made> ?y FILTER (?y = ?same) }',
  'SELECT ?w { VALUES ?w { <urn:w0> <urn:w3> <urn:w4> } ?w <urn:made> ?y } ORDER BY ?y LIMIT 1',
  'SELECT ?w { VALUES ?w { <urn:w3> <urn:w4> } ?w <urn:made> ?y } ORDER BY DESC(?y) LIMIT 1',
  'SELECT ?w { ?w <urn:made> ?y } ORDER BY ?unbound DESC(?w) LIMIT 1',
  'SELECT (MIN(?y) AS ?a) (MAX(?y) AS ?z) { VALUES ?w { <urn:w3> <urn:w4> } ?w <urn:made> ?y }',
  'SELECT (MIN(?y) AS ?a) (MAX(DISTINCT ?y) AS ?z) { VALUES ?w { <urn:w0> <urn:w2> <urn:w3> <urn:w4> } ?w <urn:made> ?y }',
  `SELECT ?w (MAX(?y) AS ?z) { ?w <urn:made> ?y } GROUP BY ?w HAVING (MIN(?y) < ${year('0900')})`,
  'SELECT ?w (MIN(?y) AS ?a) { VALUES ?w { <urn:w5> <urn:w7> <urn:w8> <urn:none> } OPTIONAL { ?w <urn:made> ?y } } GROUP BY ?w',
])('years are years, as on a site: %s', async (text) => {
  const expected = rowsOf(storeOf(...DATED).query(text, { results_format: 'json' }));
  expect(expected).not.toEqual([]);
  expect(rowsOf(await ask(text, [`${datedEndpoint.url}/q`], storeOf(...DATED.slice(2))))).toEqual(expected);
});

test('a lone endpoint gets the whole query, waits are kept to, and language tags stay', async () => {
  const busy = await mockServer((request) => (busy.requests.length === 2 ? BUSY : endpoint.answer(request)));
  const rows = rowsOf(await ask('SELECT ?l { ?b <urn:about> ?s . ?s <urn:label> ?l }', [`${busy.url}/q`]));
  expect(rows).toEqual(['l=Zee@nl']);
  expect(busy.requests).toHaveLength(3);
});

test.each([
  ['tsv', 'SELECT ?l ?none { <urn:sea> <urn:label> ?l }', '?l\t?none\n"Zee"@nl\t\n'],
  ['ntriples', 'CONSTRUCT { <urn:a> <urn:b> "c" } { ?s ?p ?o }', '<urn:a> <urn:b> "c" .\n'],
  ['json', 'ASK { ?s ?p ?o }', '{"head":{},"boolean":true}'],
])('%s is written as for a site', async (format, text, expected) => {
  expect(await federate({ text, base: 'urn:base', format }, [`${document.url}/dump.ttl.gz`])).toBe(expected);
});

const TABLE = '{"head":{"vars":["s"]},"results":{"bindings":[{"s":{"type":"uri","value":"urn:a"}}]}}';

test.each([
  ['/sparql', { status: 500, headers: { 'Content-Type': 'text/plain' }, body: 'Too slow' }, 'status 500: Too slow'],
  ['/sparql', { headers: JSON_RESULTS, body: TABLE.slice(0, -3) }, 'not complete'],
  ['/sparql', { headers: { 'Content-Type': 'application/json' }, body: '{"error":"busy"}' }, 'not complete'],
  ['/sparql', { headers: { ...JSON_RESULTS, 'X-SPARQL-MaxRows': '1' }, body: TABLE }, 'cut its answer short'],
  ['/data', { headers: TURTLE, body: SHARED, cut: true }, '/data failed'],
  ['/data', { headers: TURTLE, body: `${SHARED} <urn:a> <urn:b>` }, 'cannot be read as RDF'],
  ['/data', { headers: { 'Content-Type': 'text/html' }, body: '<p>Log in</p>' }, 'a web page'],
  ['/data', { status: 404 }, 'status 404'],
])('a failure of %s is an error, alone or among others: %#', async (path, answer, message) => {
  const { url } = await mockServer(() => answer);
  for (const store of [undefined, storeOf(DATA.local)]) {
    await expect(ask('SELECT ?s { ?s ?p ?o }', [url + path], store)).rejects.toThrow(message);
  }
});
