// Queries that Virtuoso would answer wrongly if it got them as they are, and a site to ask them of.
import { Store } from 'oxigraph';
import { ntriples } from '../../src/rdf/syntaxes.ts';
import { book, field } from './records.ts';
import { settings, TestSite } from './site.ts';

const SCRIPT = `marc_map(245a, dct_title) marc_map(500a, dct_alternative.$append) marc_map(501a, dct_creator.$append)
  marc_map(502a, dct_date) marc_map(503a, dct_extent) marc_map(504a, dct_abstract) marc_map(505a, dct_valid)
  marc_map(506a, dct_source) marc_map(507a, dct_subject.dct_hasPart.dct_title)
  retain(dct_title, dct_alternative, dct_creator, dct_date, dct_extent, dct_abstract, dct_valid, dct_source, dct_subject)`;
const record = (id, title, values) =>
  book(id, title, ...Object.entries(values).flatMap(([tag, all]) => [all].flat().map((a) => field(tag, { a }))));
const SECOND = '<http://127.0.0.1:8080/ark:99999/b12>';
const RECORDS = [
  record('1', 'café@', {
    500: ['Łódź 東京@', 'zebra@'],
    501: ['Anon@', SECOND],
    502: '1719^xsd_gYear',
    503: '7^xsd_integer',
    504: 'één@nl',
    505: 'true^xsd_boolean',
    506: '../up#é@',
    507: 'part@',
  }),
  record('2', 'plain@', {
    500: ['apple@', 'één@'],
    501: SECOND,
    502: '1800^xsd_gYear',
    503: '2^xsd_integer',
    504: 'two@en',
  }),
  record('3', 'third@', { 502: '-0044^xsd_gYear', 503: '1^xsd_integer' }),
];
const PREFIXES = 'PREFIX : <http://purl.org/dc/terms/> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n';

/** Serves the records from a store. `ask` gives a status and a text, and `judge` gives what Oxigraph would. */
export async function servedFrom(store) {
  const site = new TestSite(settings(`sparql: ${JSON.stringify({ store })}`), { 'small.fix': SCRIPT });
  await site.publish(RECORDS);
  const web = await site.start();
  const oxigraph = new Store();
  oxigraph.load(ntriples.write(site.triples()), { format: 'application/n-triples' });
  const comparable = (query, table) => {
    const lines = table.replace(/_:\w+/g, '_:').split('\n');
    return (query.includes('ORDER BY') ? lines : lines.sort()).join('\n');
  };
  const ask = async (query) => {
    const body = new URLSearchParams({ query: PREFIXES + query, format: 'tsv' });
    const response = await web.request('/sparql', { method: 'POST', body });
    const text = await response.text();
    return [response.status, response.ok ? comparable(query, text) : text];
  };
  const options = { results_format: 'tsv', base_iri: 'http://127.0.0.1:8080/sparql' };
  return { ask, judge: (query) => [200, comparable(query, oxigraph.query(PREFIXES + query, options))] };
}

const picked = (aggregate, property, test) =>
  `SELECT * { { SELECT ?s (${aggregate}(?t) AS ?m) { ?s ${property} ?t } GROUP BY ?s } FILTER (${test}) }`;

export const QUERIES = [
  // Paths that may stay on a literal
  'SELECT * { ?s :creator ?c . ?c :title? ?o }',
  'SELECT * { ?s :subject|:creator ?c . ?c :hasPart* ?o }',
  'SELECT * { ?s :title ?t . ?o :title? ?t }',
  'SELECT * { ?s :creator ?c OPTIONAL { ?c :title? ?o } }',
  'SELECT * { ?s :creator/:hasPart*/^:creator ?o }',
  'SELECT ?o { ?s :extent 7 ; :subject ?c . ?s (:subject|:hasPart)* ?o }',
  // Text from MIN, MAX and SAMPLE
  'SELECT ?s (MIN(?t) AS ?a) (MAX(?t) AS ?b) { ?s :alternative ?t } GROUP BY ?s',
  'SELECT ?s (MIN(?c) AS ?a) (MAX(?c) AS ?b) { ?s :creator ?c } GROUP BY ?s',
  'SELECT ?s (MIN(?y) AS ?a) (MAX(?y) AS ?b) { ?s :date ?y } GROUP BY ?s',
  'SELECT ?s { ?s :alternative ?t } GROUP BY ?s HAVING (MIN(?t) = "apple")',
  'SELECT ?s { ?s :title ?t } GROUP BY ?s HAVING (SAMPLE(?t) > "d")',
  'SELECT ?s { ?s :alternative ?t } GROUP BY ?s HAVING (MIN(?t) < MAX(?t))',
  picked('MAX', ':alternative', '?m IN ("één", "x")'),
  picked('MAX', ':alternative', '?m != "één"'),
  picked('SAMPLE', ':title', '?m = "café"'),
  picked('SAMPLE', ':title', 'CONTAINS(?m, "é")'),
  picked('SAMPLE', ':abstract', '?m = "één"@nl'),
  picked('MIN', ':abstract', 'LANG(?m) = "nl"'),
  'SELECT (UCASE(SAMPLE(?t)) AS ?a) (STRLEN(MIN(?t)) AS ?b) { ?s :abstract|:title ?t } GROUP BY ?t',
  // Hashes
  'SELECT (MD5(?t) AS ?a) (SHA1(?t) AS ?b) (SHA256(?t) AS ?c) { ?s :alternative|:abstract|:date ?t }',
  'SELECT (SHA384("é") AS ?a) (SHA512(STR(?s)) AS ?b) { ?s :extent [] }',
  // Quotients. Oxigraph needs the brackets to work from left to right.
  'SELECT (?n / 3 AS ?a) (-?n / 3000 AS ?b) ((?n / 3) * 100 AS ?c) (?n / 3e0 AS ?d) (STR(?n / 3) AS ?e) { ?s :extent ?n }',
  'SELECT (AVG(?n) AS ?a) (SUM(?n) / COUNT(*) AS ?b) { ?s :extent ?n }',
  'SELECT ?d (COUNT(*) AS ?n) { ?s :date ?y BIND (FLOOR(YEAR(?y) / 10) * 10 AS ?d) } GROUP BY ?d ORDER BY ?d',
  'SELECT (xsd:integer(YEAR(?y) / 10) * 10 AS ?d) { ?s :date ?y }',
  // Mistakes of type
  'SELECT ?p (GROUP_CONCAT(?o) AS ?all) { ?s :extent 7 ; ?p ?o FILTER (?p IN (:date, :title, :abstract, :creator)) } GROUP BY ?p',
  'SELECT ?s (GROUP_CONCAT(?t) AS ?a) (MIN(?t) AS ?b) { ?s :title [] OPTIONAL { ?s :abstract ?t } } GROUP BY ?s',
  'SELECT ?p (SUM(?o) AS ?a) (AVG(?o) AS ?b) { ?s ?p ?o } GROUP BY ?p',
  'SELECT (SUM(?o) AS ?a) (AVG(?o) AS ?b) (MIN(?o) AS ?c) { ?s :none ?o }',
  'SELECT (?o + 1 AS ?a) (ABS(?o) AS ?b) (CONCAT(?o, "x") AS ?c) { ?s :date|:title|:extent|:valid ?o }',
  'SELECT ?p { ?s ?p ?o FILTER (?o = 1) }',
  'SELECT ?p { ?s ?p ?o FILTER (?o = true) }',
  // Branches without triples
  'SELECT * { { VALUES ?x { 1 2 } } UNION { } }',
  'SELECT * { { VALUES ?x { 1 2 } } UNION { VALUES ?y { 3 } } UNION { ?s :extent ?x } }',
  'SELECT * { ?s :extent ?n { VALUES ?n { 7 } } UNION { VALUES ?n { 2 } } }',
  // Relative addresses
  'SELECT (IRI("é") AS ?a) (IRI(?r) AS ?b) (IRI(CONCAT("urn:a:", ?t)) AS ?c) (IRI(?no) AS ?d) { ?s :source ?r ; :title ?t }',
  'SELECT (ENCODE_FOR_URI(CONCAT(?t, " /")) AS ?a) { ?s :extent 2 ; :title ?t }',
];

/** Virtuoso cannot be made to answer these, so they are refused with a remedy. */
export const REFUSED_ON_VIRTUOSO = [
  ['SELECT * { "Anon" :title? ?o }', 400, 'Join it to the step that leads to it'],
  ['SELECT * { ?s :title* "plain" }', 400, 'or use + in its place'],
  ['SELECT * { ?s :creator ?c . ?c :title? "Anon" }', 400, 'Join it to the step that leads to it'],
  ['SELECT * { ?s :creator ?c . ?c :hasPart*/:title? ?o }', 400, 'Join it to the step that leads to it'],
  ['SELECT (ENCODE_FOR_URI(?t) AS ?a) { ?s :title ?t }', 502, 'Select the text, and encode it afterwards'],
  ['SELECT ?s { ?s :title [] MINUS { SELECT ?s { ?s :extent 1 } GROUP BY ?s } }', 400, 'Put that subquery in OPTIONAL'],
];
