import { Store } from 'oxigraph';
import { beforeEach, expect, test } from 'vitest';
import { Gate } from '../../src/channels/sparql/service/gate.ts';
import { inlineServices } from '../../src/channels/sparql/service/inline.ts';
import { localOf } from '../../src/channels/sparql/service/local.ts';
import { endpoint } from './endpoint.ts';

const PREFIX = 'PREFIX : <http://a.org/>\n';
const times = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');
const LOCAL = `${PREFIX} ${times(600, (i) => `:book${i} :n ${i}; :by :person${i} .`)}
  :book1 :editor :person2 . :book2 :by [] . :book3 :title "é \\"a\\"\\n\\\\"@nl . :book4 :by :nobody .`;
const REMOTE = `${PREFIX} ${times(1000, (i) => `:person${i} :born ${1500 + i} .`)}
  :person1 :knows :person2, :person3; :home _:a . :person2 :home _:a . _:a :name "Delft" .
  :work :called "é \\"a\\"\\n\\\\"@nl .`;

const remote = await endpoint(REMOTE);
const limits = { maxResults: 1e6, memory: 1024, services: { people: remote.url } };
const store = new Store();
store.load(LOCAL, { format: 'text/turtle' });
// The judge has the remote's triples in a named graph, so GRAPH there means what SERVICE should.
const judge = new Store();
judge.load(LOCAL, { format: 'text/turtle' });
judge.load(REMOTE, { format: 'text/turtle', to_graph_name: { termType: 'NamedNode', value: remote.url } });
beforeEach(remote.reset);

const inlined = (query) =>
  inlineServices(
    localOf(store),
    { text: PREFIX + query.replaceAll('REMOTE', `SERVICE <${remote.url}>`), base: 'http://a.org/' },
    limits,
  );
const rowsOf = (source, query) =>
  source.query(query, { base_iri: 'http://a.org/', results_format: 'tsv' }).replace(/_:\w+/g, '_:').split('\n').sort();

test.each([
  ['a join', ':book1 :by ?a REMOTE { ?a :born ?y }', 1, 1],
  ['a filter further on', '?b :n ?n; :by ?a . REMOTE { ?a :born ?y } FILTER (?n < 5) FILTER (?y > 1501)', 1, 5],
  ['triples that a filter divides', '?b :n ?n FILTER (?n < ?y - 1500 + 1) ?b :editor ?a REMOTE { ?a :born ?y }', 1, 1],
  ['no last dot', '?b :by ?a . ?b :n 1 REMOTE { ?a :knows ?k . ?k :born ?y }', 1, 2],
  ['odd punctuation', '[ :n 1; :by ?a ] :editor ?e; # }\n REMOTE { [] :knows ?e . ?a :born ?y; } . ?b :by ?e', 1, 1],
  ['a list of properties alone', '[ :n 1; :by ?a ] FILTER isIRI(?a) . REMOTE { [ :knows ?k ] . ?a :knows ?k }', 1, 2],
  ['many values', '?b :by ?a REMOTE { ?a :born ?y }', 3, 600],
  ['no values', ':none :by ?a REMOTE { ?a :born ?y }', 0, 0],
  ['SERVICE first', 'REMOTE { ?a :born 1501 } ?b :by ?a', 1, 1],
  ['no variables', ':book1 :by ?a REMOTE { :person1 :knows [] }', 1, 2],
  ['OPTIONAL', '?b :n 4; :by ?a OPTIONAL { REMOTE { ?a :born ?y } }', 1, 1],
  [
    'a step within OPTIONAL',
    '?b :n ?n OPTIONAL { ?b :by ?a REMOTE { ?a :born ?y } FILTER (?n = 1) } FILTER (?n < 3)',
    1,
    3,
  ],
  ['OPTIONAL twice', '?b :n 1 OPTIONAL { ?b :by ?a OPTIONAL { REMOTE { ?a :born ?y } } }', 1, 1],
  ['a match that disagrees outside', '?b :editor ?a { ?b :n ?n OPTIONAL { REMOTE { ?a :born 1507 } } }', 1, 1],
  ['MINUS', '?b :n 4; :by ?a MINUS { REMOTE { ?a :born ?y } }', 1, 1],
  ['NOT EXISTS', 'FILTER NOT EXISTS { REMOTE { ?a :born ?y } } ?b :n 4; :by ?a', 1, 1],
  [
    'EXISTS that reads outside',
    '?b :n 1; :by ?x FILTER EXISTS { ?b :by ?a FILTER (?a = ?x) REMOTE { ?a :born ?y } }',
    1,
    1,
  ],
  ['UNION', ':book1 :by ?a { REMOTE { ?a :born ?y } } UNION { REMOTE { ?a :knows ?k } }', 2, 3],
  ['one after another', ':book1 :by ?a REMOTE { ?a :knows ?k } REMOTE { ?k :born ?y }', 2, 4],
  ['BIND', 'VALUES ?n { 1 1 2 } BIND (IRI(CONCAT("person", STR(?n))) AS ?a) REMOTE { ?a :born ?y }', 1, 2],
  ['a value that is not always bound', 'VALUES ?a { :person1 UNDEF } REMOTE { ?a :home ?h }', 1, 2],
  ['an optional part there', ':book1 :by ?k REMOTE { ?a :born 1501 OPTIONAL { ?a :knows ?k } }', 1, 2],
  ['a subquery here', '{ SELECT ?a { ?b :n ?n; :by ?a } ORDER BY ?n LIMIT 7 } REMOTE { ?a :born ?y }', 1, 5],
  ['a subquery there', ':book1 :by ?a REMOTE { SELECT ?a (COUNT(*) AS ?n) { ?a :knows [] } GROUP BY ?a }', 1, 1],
  ['within a subquery', ':book1 :by ?a { SELECT ?a { REMOTE { ?a :knows ?k . ?k :born [] } } }', 1, 2],
  ['paths and UNION there', ':book1 :by ?a REMOTE { { ?a :knows|:born ?o } UNION { ?a :home/:name ?o } }', 1, 4],
  ['a literal', '?b :title ?t FILTER (?t != "\\u00e9") REMOTE { ?w <called> ?t } # \\u00e9', 1, 1],
  ['blank nodes', '{ SELECT (COUNT(DISTINCT ?h) AS ?n) { REMOTE { ?a :home ?h } FILTER isBlank(?h) } }', 1, 2],
  [
    'our blank nodes in a subquery',
    '{ SELECT ?a { :book2 :by ?a } } ?b :by ?a OPTIONAL { REMOTE { ?a :born ?y } }',
    1,
    1,
  ],
])('%s gives the right rows, and fetches no more than it needs', async (_, where, requests, rows) => {
  const query = `SELECT * { ${where}\n}`;
  const expected = rowsOf(judge, PREFIX + query.replaceAll('REMOTE', `GRAPH <${remote.url}>`));
  expect(rowsOf(store, await inlined(query))).toEqual(expected);
  expect([remote.queries.length, remote.rows]).toEqual([requests, rows]);
});

test.each([
  '{ SELECT ?a { ?b :by ?a; :n ?n FILTER (?n > 9) } ORDER BY RAND() LIMIT 5 }',
  'VALUES ?i { 1 2 3 4 5 } BIND (IRI(CONCAT("person", STR(FLOOR(RAND() * 900)))) AS ?a)',
])('a random choice loses no rows: %s', async (choice) => {
  const query = await inlined(`SELECT (COUNT(*) AS ?rows) { ${choice} REMOTE { ?a :born ?y } }`);
  expect(rowsOf(store, query)).toContain('5');
});

test('too many values are refused before any is sent', async () => {
  await expect(inlined('ASK { ?b :by ?a . ?c :n ?n REMOTE { ?a :born ?n } }')).rejects.toThrow('25,000 values');
  expect(remote.queries).toEqual([]);
});

test('the gate refuses what is not listed, whoever asks', async () => {
  const other = await endpoint();
  for (const address of [other.url, `${remote.url}/more`, `${remote.url}?query=ASK{}`, 'file:///none', 'query']) {
    await expect(new Gate(limits).fetch(address)).rejects.toThrow(`may call only: <${remote.url}> (people)`);
  }
  expect([other.queries, remote.queries]).toEqual([[], []]);
});

test('the gate counts requests', async () => {
  const gate = new Gate(limits);
  const ask = () => gate.fetch(remote.url, { method: 'POST', body: 'query=SELECT * {}' });
  for (let i = 0; i < 100; i++) await ask();
  await expect(ask()).rejects.toThrow('limit of 100 requests');
});
