import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Store } from 'oxigraph';
import { expect, test, vi } from 'vitest';
import { readManifest } from '../../src/channels/sparql/disk/manifest.ts';
import { engineFormat, formatted } from '../../src/cli/query-results.ts';
import { DiskGraph } from '../../src/commands/query/disk-graph.ts';
import { graphOfFiles } from '../../src/commands/query/file-graph.ts';
import { MemoryGraph } from '../../src/commands/query/memory-graph.ts';
import { rdfDocuments, syntaxNamed } from '../../src/commands/query/rdf-files.ts';
import { launchPressmark, outputOf, PRESSMARK, pressmark } from '../support/cli.ts';
import { book, collection } from '../support/records.ts';
import { mockServer } from '../support/remote.ts';
import { atEnd, settings, TestSite, tempDir } from '../support/site.ts';

const ON_DISK = ['--disk-above', '0'];
const LABELS = 'SELECT ?label { ?s rdfs:label ?label } ORDER BY ?label';
const query = (args, options) => outputOf([...PRESSMARK, 'query', ...args], options);
const files = new TestSite();
const rdf = [
  files.write(
    'a.ttl.gz',
    gzipSync(`\uFEFF@prefix xsd: <http://www.w3.org/2001/XMLSchema#> . _:a <urn:in> "a" .
      <urn:s> <urn:x:p> "=Zee"@NL, "tlh"@i-klingon, "say \\"a\\" \\\\ <b>,\\n\\té😀", "007"^^xsd:int, 7, 1.50, 1e3,
        "1"^^xsd:boolean, "x"^^xsd:integer, "plain"^^xsd:string, "own"^^<urn:type>, <urn:a\u00a0b>, <relative> .
      <urn:s> <urn:control> "x\\u001B[2J\\u0000\\u007F" .`),
  ),
  files.write('b.nq', '_:a <urn:in> "b" <urn:g> .\n_:a.é <urn:in> "c" _:g .\n<urn:s> <urn:x:p> "plain" <urn:g> .\n'),
  files.write('c.jsonld', '{ "@id": "urn:s", "urn:x:p": "json" }'),
  files.write('d.nt', Array.from({ length: 400 }, (_, n) => `<urn:n${n}> <urn:n> "${n}" .\n`).join('')),
];

async function graphOf(paths, megabytes) {
  async function* documents() {
    for (const path of paths) yield* rdfDocuments(path, syntaxNamed(path));
  }
  return graphOfFiles(documents(), megabytes);
}

// The size is passed in the last file, so the files that were read by then must reach the disk too.
const [inMemory, onDisk] = [await graphOf(rdf), await graphOf(rdf, 0.005)];
atEnd(() => onDisk.close());

async function written(graph, text, format) {
  const form = { S: 'select', A: 'ask', C: 'graph' }[text[0]];
  const answer = await graph.answer({ text, base: 'urn:base', format: engineFormat(form, format) });
  let whole = '';
  for await (const part of await formatted(answer, form, format)) whole += part;
  // XML has two ways to write a tab or a line break in text.
  return format === 'xml' ? whole.replaceAll('&#9;', '\t').replaceAll('&#10;', '\n') : whole;
}

const TABLES = ['table', 'csv', 'tsv', 'json', 'xml'];

test('the size of the files decides the engine', () => {
  expect(inMemory).toBeInstanceOf(MemoryGraph);
  expect(onDisk).toBeInstanceOf(DiskGraph);
});

test.each([
  ['SELECT ?o ?unbound { ?s <urn:x:p> ?o } ORDER BY STR(?o)', TABLES],
  ['SELECT ?o { ?s <urn:control> ?o }', ['table', 'csv', 'json']],
  ['SELECT (COUNT(DISTINCT ?s) AS ?n) { ?s <urn:in> ?o }', TABLES],
  ['SELECT ?s { ?s <urn:none> ?o }', TABLES],
  ['ASK { ?s ?p 7 }', TABLES],
  // The disk gives this result in more than one part.
  ['SELECT ?a ?b { ?a <urn:n> [] . ?b <urn:n> [] } ORDER BY ?a ?b', ['csv']],
  [
    'CONSTRUCT { ?s ?p ?o } { ?s ?p ?o FILTER (?p = <urn:x:p>) } ORDER BY STR(?o)',
    ['turtle', 'ntriples', 'jsonld', 'rdfxml', 'n3'],
  ],
])('both engines write the same for %s', async (text, formats) => {
  for (const format of formats) {
    expect(await written(onDisk, text, format), format).toBe(await written(inMemory, text, format));
  }
});

test('records from standard input join RDF on disk, and nothing is left behind', async () => {
  const env = { ...process.env, TMPDIR: tempDir() };
  const text = 'SELECT ?o { { ?s dc:title ?o } UNION { ?s <urn:in> ?o } } ORDER BY STR(?o)';
  const input = collection([book('1', '=Tides'), book('2', 'Dunes "é"')]);
  expect(await query([text, '-', rdf[1], ...ON_DISK], { input, env })).toBe(
    `o\r\n'=Tides\r\n"Dunes ""é"""\r\nb\r\nc\r\n`,
  );
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

test('Ctrl-C removes the temporary index', async () => {
  const env = { ...process.env, TMPDIR: tempDir() };
  const { child, stop } = launchPressmark(['query', LABELS, '-', '--from', 'ntriples', ...ON_DISK], {
    input: null,
    env,
  });
  child.stdin.write('<urn:s> <urn:p> "o" .\n'.repeat(50_000));
  await vi.waitFor(() => expect(readdirSync(env.TMPDIR)).toHaveLength(1), 30_000);
  await stop('SIGINT');
  expect(child.signalCode).toBe('SIGINT');
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

test.each([
  ['bad.ttl', '<a> <b> .', 'bad.ttl cannot be read as Turtle'],
  ['term.ttl', '<a> <b> <<( <a> <b> "c" )>> .', /term.ttl has a triple term.*--disk-above/],
  ['direction.ttl', '<a> <b> "c\\" d"@ar--rtl .', 'a text direction of RDF 1.2'],
  [
    'cut.nt.gz',
    gzipSync(Array.from({ length: 50_000 }, (_, n) => `<urn:s> <urn:p> "${n}" .\n`).join('')).subarray(0, -99),
    'gzip',
  ],
])('%s is refused on disk, and nothing is left behind', async (name, content, message) => {
  const folder = tempDir();
  vi.stubEnv('TMPDIR', folder);
  try {
    await expect(graphOf([files.write(name, content)], 0)).rejects.toThrow(message);
  } finally {
    vi.unstubAllEnvs();
  }
  expect(readdirSync(folder)).toEqual([]);
});

test('a site on disk calls SERVICE, joins URLs, and is rebuilt if it is damaged', async () => {
  const held = new Store();
  held.load('<urn:sea> <urn:has> "Tides" .', { format: 'text/turtle' });
  // SERVICE sends its query in the body, which the mock does not read.
  const endpoint = await mockServer(({ query: { query = 'SELECT * { ?x <urn:has> ?l }' } }) => ({
    headers: { 'Content-Type': 'application/sparql-results+json' },
    body: held.query(query, { results_format: 'json' }),
  }));
  const url = `${endpoint.url}/sparql`;
  const site = new TestSite(`${settings()}\nsparql: { indexMemory: 0, services: { sea: "${url}" } }\n`);
  const ask = (...args) => query(args, { cwd: site.directory });
  await site.publish([book('1', 'Tides'), book('2', 'Dunes')]);
  expect(await ask(LABELS)).toBe('label\r\nDunes\r\nTides\r\n');
  await site.publish([book('2', 'Dykes')]);
  const service = `SELECT ?x ?l { ?s rdfs:label ?l SERVICE <${url}> { ?x <urn:has> ?l } }`;
  expect(await ask(service)).toBe('x,l\r\nurn:sea,Tides\r\n');

  const { base } = readManifest(join(site.data, 'sparql'));
  await pressmark(['query', 'ASK { "IO Error: checksum" }'], { cwd: site.directory });
  expect(existsSync(base)).toBe(true);
  writeFileSync(base, readFileSync(base).fill(7, 12_288));
  const joined = 'SELECT ?x ?l { ?s rdfs:label ?l OPTIONAL { ?x <urn:has> ?l } } ORDER BY ?l';
  expect(await ask(joined, url, '--site', '.')).toBe('x,l\r\n,Dykes\r\nurn:sea,Tides\r\n');
  expect(existsSync(base)).toBe(false);
  expect(await pressmark(['query', 'SELECT * { ?s nope:x ?o }'], { cwd: site.directory })).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('prefix is not declared'),
  });
});
