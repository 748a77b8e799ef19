import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { outputOf, PRESSMARK, pressmark } from '../support/cli.ts';
import { onLoopback } from '../support/ports.ts';
import { book, broken, collection } from '../support/records.ts';
import { settings, TestSite } from '../support/site.ts';
import { settingsAt, standardStore } from '../support/standard-store.ts';

const query = (args, options) => outputOf([...PRESSMARK, 'query', ...args], options);
const LABELS = 'SELECT ?label { ?s rdfs:label ?label } ORDER BY ?label';
const site = new TestSite();
const books = site.write('books.xml', collection([book('1', '=Tides'), book('2', 'Dunes')]));
const turtle = site.write(
  'more.ttl.gz',
  gzipSync('\uFEFF_:a <http://www.w3.org/2000/01/rdf-schema#label> "Zee"@nl; <urn:pages> 12 .'),
);

test('exports and RDF make one graph, and a pipe gets CSV without formulas', async () => {
  const quads = site.write('more.nq', '_:a <urn:pages> "x\\u001B[2J" <urn:graph> .\n');
  const text = 'SELECT ?o { { ?s dc:title ?o } UNION { ?s <urn:pages> ?o } } ORDER BY STR(?o)';
  expect(await query([text, books, turtle, quads])).toBe("o\r\n12\r\n'=Tides\r\nDunes\r\nx\x1b[2J\r\n");
  // Each file has blank nodes of its own.
  expect(await query(['SELECT ?p ?o { ?s ?p ?o MINUS { ?s rdfs:label [] } }', turtle, quads, '--to', 'table'])).toBe(
    'p          o\nurn:pages  "x\\u001b[2J"\n',
  );
});

test('a saved query takes parameters, and the name of the output gives its format', async () => {
  const saved = site.write('n.rq', '#+ parameters: { n: { type: integer } }\r\nCONSTRUCT WHERE { ?s <urn:pages> $n }');
  const output = join(site.directory, 'out.nt');
  await query([saved, turtle, '--param', 'n=12', '-o', output]);
  expect(readFileSync(output, 'utf8')).toMatch(/^_:\w+ <urn:pages> "12"\^\^<[^>]+integer> \.\n$/);
  expect(await query(['-', turtle], { input: 'ASK { ?s rdfs:label "Zee"@nl }' })).toBe('true\n');
});

test('a skipped record shows in the exit status', async () => {
  const input = collection([book('1'), broken('2')]);
  const result = await pressmark(['query', LABELS, '-', '--fix', 'small.fix'], { input, cwd: site.directory });
  expect(result).toMatchObject({ status: 2, stdout: 'label\r\nTitle 1\r\n' });
});

test('a site answers with its latest generation, even from a damaged index', async () => {
  await site.publish([book('1', 'Tides'), book('2', 'Dunes')]);
  expect(await query([LABELS], { cwd: site.directory })).toBe('label\r\nDunes\r\nTides\r\n');
  await site.publish([book('2', 'Dykes')]);
  const folder = join(site.data, 'sparql');
  const snapshot = join(folder, readdirSync(folder)[0]);
  expect(await query([LABELS, '--site', site.directory])).toBe('label\r\nDykes\r\nTides\r\n');
  writeFileSync(snapshot, readFileSync(snapshot).fill(7, 5000, 6000));
  expect(await query([LABELS, '--site', site.directory, '--to', 'tsv'])).toBe('?label\n"Dykes"\n"Tides"\n');
});

test('a site with a remote store is queried there', async () => {
  const store = settingsAt(await onLoopback(standardStore().server));
  const remote = new TestSite(settings(`sparql: ${JSON.stringify({ store })}`));
  await remote.publish([book('1', 'Tides')]);
  expect(await query([LABELS], { cwd: remote.directory })).toBe('label\r\nTides\r\n');
  expect(await query(['CONSTRUCT WHERE { ?s rdfs:label ?o }'], { cwd: remote.directory })).toContain(
    '  rdfs:label "Tides" .',
  );
});

test.each([
  [['PREFIX a: <urn:a> DELETE WHERE { ?s ?p ?o }', turtle], 'only reads'],
  [['SELECT * { ?s nope:x ?o }', 'unread.xml'], /prefix is not declared.*\n {2}SELECT \* \{ \?s nope:x/],
  [[LABELS, turtle, '--to', 'turtle'], 'gives a table'],
  [[books, LABELS], 'The first argument must be a query'],
  [['missing.rq', turtle], 'missing.rq: there is no such file'],
  [[LABELS, site.write('bad.ttl', '<a> <b> .')], 'bad.ttl cannot be read as Turtle'],
  [[LABELS, '--site', new TestSite().directory], 'Nothing is published yet'],
])('%j is refused', async (args, message) => {
  expect(await pressmark(['query', ...args])).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});
