// Whichever the engine, a term comes out as it went in, and a query means the same.
import { Store } from 'oxigraph';
import { expect, test } from 'vitest';
import { sparqlTerm } from '../../src/channels/sparql/terms.ts';
import { ntriples } from '../../src/rdf/syntaxes.ts';
import { sparqlGraph } from '../support/channels.ts';
import { outputOf, PRESSMARK } from '../support/cli.ts';
import { readGraph } from '../support/graphs.ts';
import { book, deletion, field } from '../support/records.ts';
import { settings, TestSite } from '../support/site.ts';

const typed = (type, texts) => texts.split(' ').map((text) => `${text}^xsd_${type}`);
const YEARS = typed('gYear', '1719 0800 0001 0000 -0001 -0044 -2500 12000');
const VALUES = [
  ...YEARS,
  ...typed('gYearMonth', '1719-05'),
  ...typed('date', '1719-05-03 1582-10-10 1500-02-29 -0044-03-15 2020-01-01+02:00'),
  ...typed('dateTime', '2020-02-01T10:00:00Z 2020-03-01T10:00:00.5+02:00 2020-04-01T10:00:00'),
  ...typed('time', '10:00:00'),
  ...typed('duration', 'P1Y2M PT5M'),
  ...typed('boolean', 'true false'),
  ...typed('integer', '12 -3 99999999999999999999999 x'),
  ...typed('decimal', '1.5 2 52.123456789012345678'),
  ...typed('double', '1.2345678901 0.30000000000000004 INF'),
  ...typed('float', '1.1'),
  ...typed('anyURI', 'http://a.org/'),
  ...typed('string', 'plain'),
  ...['POINT(4.9 52.4)', 'POLYGON((0 0, 1.123456789 0, 1 1, 0 0))'].map(
    (text) => `${text}^<http://www.opengis.net/ont/geosparql#wktLiteral>`,
  ),
  ...['colour@en-GB', 'één@nl', 'één@', 'Łódź 東京 😀 𠮷@', 'a \\u0022 "b"\t\\@', `${'é long '.repeat(10_000)}end@`],
  '<http://a.org/é/𠮷>',
];
const SCRIPT = `marc_map(500a, rdf_value.$append) marc_map(501a, dct_date.$append) marc_map(245a, dct_creator.rdfs_label)
  retain(rdf_value, dct_date, dct_creator)`;
const fields = (tag, values) => values.map((a) => field(tag, { a }));

const site = new TestSite(settings(), { 'small.fix': SCRIPT });
const records = [book('1', 'Anon', ...fields('500', VALUES)), book('2', 'Other', ...fields('501', YEARS))];
await site.publish(records);
const web = await site.start();
const PREFIXES = `PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> PREFIX dct: <http://purl.org/dc/terms/>
  PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n`;

const published = () => readGraph(ntriples.write(site.triples()), 'ntriples');

async function answer(query, format) {
  const body = new URLSearchParams({ query: PREFIXES + query, format });
  const response = await web.request('/sparql', { method: 'POST', body });
  const text = await response.text();
  expect(response.status, text).toBe(200);
  return text;
}

test('every kind of term comes out as it went in, and is found by itself', async () => {
  const objects = site.triples().flatMap(([, predicate, object]) => (predicate.endsWith('#value') ? [object] : []));
  expect(objects).toHaveLength(VALUES.length);
  expect(await sparqlGraph(web)).toEqual(await published());
  for (const object of objects) {
    expect(await answer(`ASK { ?s rdf:value ${sparqlTerm(object)} }`, 'csv'), sparqlTerm(object)).toBe('true');
  }
});

const judge = new Store();
judge.load(ntriples.write(site.triples()), { format: 'application/n-triples' });
const judged = (query, format) =>
  judge.query(PREFIXES + query, { results_format: format, base_iri: 'http://127.0.0.1:8080/sparql' });
const unlabelled = (text) => text.replace(/_:\w+/g, '_:');

test.each([
  'SELECT ?y (YEAR(?y) AS ?n) { ?s dct:date ?y } ORDER BY YEAR(?y)',
  'SELECT (COUNT(*) AS ?n) (MIN(YEAR(?y)) AS ?first) { ?s dct:date ?y FILTER (YEAR(?y) < 1000) }',
  'SELECT ?century (COUNT(*) / 2 AS ?half) { ?s dct:date ?y } GROUP BY (FLOOR(YEAR(?y) / 100) AS ?century) ORDER BY ?century',
  'SELECT (COUNT(*) AS ?n) { ?s rdfs:label ?l } GROUP BY (STRLEN(?l) > 1)',
  'SELECT DISTINCT (DATATYPE(?o) AS ?type) { ?s rdf:value ?o FILTER isLiteral(?o) } ORDER BY STR(?type)',
  'SELECT ?o { ?s ?p ?o FILTER (DATATYPE(?o) = <http://www.opengis.net/ont/geosparql#wktLiteral>) } ORDER BY STR(?o)',
  'SELECT ?o (STRLEN(?o) AS ?n) { ?s ?p ?o FILTER CONTAINS(?o, "東京") }',
  'SELECT ?c (isBlank(?c) AS ?blank) (isIRI(?c) AS ?iri) { </ark:99999/b11> dct:creator ?c }',
  'SELECT * { ?b dct:creator [ rdfs:label ?B ] MINUS { ?b dct:date [] } }',
  'SELECT ?l { ?s (dct:creator|^dct:source)/rdfs:label ?l; !(rdf:value|^rdf:first) 12 }',
  'SELECT ?l { ?s rdfs:label ?l } ORDER BY DESC(?l) OFFSET 1',
  'SELECT (GROUP_CONCAT(?n) AS ?all) (AVG(?m) AS ?mean) { VALUES (?n ?m) { ("a" 1) ("a" 2) } }',
  'SELECT (IRI("urn:a") AS ?iri) (EXISTS { ?s rdf:value 12 } AS ?yes) (2 NOT IN (1, 2) AS ?no) {}',
  'SELECT ?y { ?s dct:date ?y } ORDER BY DESC(?y)',
  'SELECT (MIN(?y) AS ?first) (MAX(?y) AS ?last) { ?s dct:date ?y }',
  'SELECT ?y { ?s dct:date ?y FILTER (?y < "1000"^^xsd:gYear && ?y > "-0100"^^xsd:gYear) } ORDER BY ?y',
  'SELECT (COUNT(*) AS ?n) (SUM(YEAR(?y)) AS ?sum) { ?s dct:date ?y FILTER (?y > 1700 || ?y < "1700") }',
  'SELECT (IF(?n > 1, STR(?n), "early") AS ?name) { ?s dct:date ?y BIND (YEAR(?y) AS ?n) } GROUP BY ?n ORDER BY ?n',
  'SELECT (MAX(?y) AS ?last) { ?s dct:date ?y } GROUP BY ?s HAVING (MIN(?y) < "1000"^^xsd:gYear && SUM(YEAR(?y)) > 0)',
  'SELECT ?l ?n { ?s dct:creator/rdfs:label ?l OPTIONAL { SELECT ?s (COUNT(*) AS ?n) { ?s dct:date ?y } GROUP BY ?s } } ORDER BY ?l',
  'SELECT ?n { { SELECT (SUM(YEAR(?y)) AS ?n) { ?s dct:date ?y } GROUP BY ?s } FILTER (?n > 0) }',
  'SELECT (SAMPLE(?l) AS ?name) { ?s rdfs:label ?l } GROUP BY ?s ORDER BY DESC(?name)',
  'SELECT (CONCAT(?o, " – ") AS ?a) (CONCAT(?o, STR(?no)) AS ?b) { ?s ?p ?o FILTER REGEX(?o, "^\\\\w+\\\\b 東") OPTIONAL { ?o ?p ?no } }',
  'SELECT (GROUP_CONCAT(?o; separator=" – ") AS ?all) { ?s dct:date ?y . ?t ?p ?o FILTER CONTAINS(?o, "東京") }',
  'SELECT ?o { ?s dct:creator/rdfs:label? ?o FILTER (!REGEX(?o, "Anon")) }',
  'SELECT (COUNT(*) AS ?n) { ?s dct:date/rdfs:label* ?o }',
  'SELECT (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } }',
  'SELECT (COUNT(*) AS ?n) FROM <urn:other> { ?s ?p ?o }',
  'SELECT (COUNT(*) AS ?n) FROM NAMED <urn:other> { ?s ?p ?o }',
])('%s', async (query) => {
  expect(unlabelled(await answer(query, 'tsv'))).toBe(unlabelled(judged(query, 'tsv')));
});

test('DESCRIBE follows blank nodes', async () => {
  const triples = await readGraph(await answer('DESCRIBE ?s { ?s dct:date [] }', 'ntriples'), 'ntriples');
  expect(triples).toHaveLength(YEARS.length + 4);
  expect(triples.join()).toContain('Other');
});

test('a patch takes every kind of term out, and puts it back', async () => {
  for (const change of [[deletion('1')], records]) {
    await site.publish(change);
    await web.live.follow();
    expect(await sparqlGraph(web)).toEqual(await published());
  }
  expect(web.log).toEqual([]);
});

test('the command answers from the latest generation', async () => {
  await site.publish([book('2', 'Newer')]);
  const query = 'SELECT ?l { ?s rdfs:label ?l } ORDER BY ?l';
  expect(await outputOf([...PRESSMARK, 'query', query, '--site', site.directory])).toBe('l\r\nAnon\r\nNewer\r\n');
});
