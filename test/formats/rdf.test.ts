import { Readable } from 'node:stream';
import fc from 'fast-check';
import jsonld from 'jsonld';
import { expect, test } from 'vitest';
import conversionStep from '../../src/commands/convert/convert.ts';
import { defaultMapping } from '../../src/commands/mapping-options.ts';
import { readBatches } from '../../src/formats/read.ts';
import { compileFix } from '../../src/index.ts';
import { BatchProcessor } from '../../src/pipeline/batch-processor.ts';
import { SYNTAXES, vocabularyOf } from '../../src/rdf/syntaxes.ts';
import { serialiseAll } from '../../src/support/serialiser.ts';
import { read } from './support.ts';

const TURTLE = `# A map
@prefix terms: <http://purl.org/dc/terms/> . @prefix house: <http://house.example/terms#> .
<http://x.example/1> a <http://x.example/Map> ; terms:title "Kaart"@nl, "note:torn" .
<http://x.example/2> terms:date "1662"^^<http://www.w3.org/2001/XMLSchema#gYear> .
<http://x.example/1> terms:creator [ terms:title "Blaeu" ] ; house:shelf "A 1", "A 1" .
`;

test('a subject is one record, wherever its statements stand', async () => {
  const { format, records } = await read(`\ufeff${TURTLE}`);
  expect(format).toBe('turtle');
  expect(records).toEqual([
    {
      _id: 'http://x.example/1',
      a: ['http://x.example/Map'],
      dct_title: ['Kaart@nl', 'note:torn@'],
      dct_creator: [{ dct_title: ['Blaeu@'] }],
      house_shelf: ['A 1@'],
      _ns: { house: 'http://house.example/terms#' },
    },
    { _id: 'http://x.example/2', dct_date: ['1662^xsd_gYear'] },
  ]);
  const fix = compileFix('aref_query(dct_creator.dct_title, by) aref_query(house_shelf, shelf)');
  expect(fix(records[0])).toMatchObject({ by: 'Blaeu', shelf: 'A 1' });
});

test.each(['<urn:x:1> <urn:x:p> "a" <urn:x:g> .\n', '@base <urn:x:> . <urn:x:g> { <urn:x:1> <urn:x:p> "a" }'])(
  'graphs are read as one: %s',
  async (file) => {
    expect((await read(file)).records).toEqual([{ _id: 'urn:x:1', 'urn:x:p': ['a@'] }]);
  },
);

test('a remote context is not fetched, and JSON-LD can be read as JSON', async () => {
  const remote = { '@context': 'https://context.invalid/', '@id': 'urn:x:1', label: 'a' };
  await expect(read(JSON.stringify(remote), { from: 'jsonld' })).rejects.toThrow('never fetched');
  expect((await read(JSON.stringify(remote))).records).toEqual([remote]);
  const whole = { ...remote, '@context': { label: 'urn:x:p' } };
  expect((await read(JSON.stringify(whole), { from: 'json' })).records).toEqual([whole]);
  await expect(read('{"title": "a"}', { from: 'jsonld' })).rejects.toThrow('holds no statements');
});

test('what cannot be read is named', async () => {
  await expect(read(TURTLE.slice(0, -9))).rejects.toThrow(/cannot be read as Turtle.*line 5/);
  await expect(read(`${TURTLE}<3> terms:title "a" .`)).rejects.toThrow('<3> is not a whole IRI');
  const { records, skipped } = await read(`${TURTLE}<urn:x:3> terms:hasPart (${'1 '.repeat(101)}) .`);
  expect(records).toHaveLength(2);
  expect(skipped).toMatchObject([{ id: 'urn:x:3', reason: expect.stringContaining('limit of 100') }]);
});

test('RDF/XML may declare entities, and must be whole', async () => {
  const start = `<!DOCTYPE r:RDF [<!ENTITY x "urn:x:">]><r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
    <r:Description r:about="&x;1"><r:value>a</r:value></r:Description>`;
  expect((await read(`${start}</r:RDF>`)).records).toEqual([{ _id: 'urn:x:1', rdf_value: ['a@'] }]);
  await expect(read(start)).rejects.toThrow('cut short');
});

test.each(['turtle', 'ntriples', 'rdfxml', 'jsonld'])(
  'with no script, a graph in %s comes out the same',
  async (name) => {
    const mapping = defaultMapping();
    const processor = await BatchProcessor.open(conversionStep, mapping, {
      to: 'ntriples',
      scripts: 'bundled',
      baseUrl: '',
    });
    const write = (syntax, triples) => serialiseAll(SYNTAXES[syntax].serialiser(vocabularyOf([])), [triples]);
    const canonical = (text) =>
      jsonld.canonize([...new Set(text.split('\n'))].join('\n'), {
        inputFormat: 'application/n-quads',
        canonizeOptions: { maxWorkFactor: 5 },
      });
    const resource = fc.constantFrom(
      'http://x.example/1',
      'http://x.example/é@nl',
      'x:dc_a',
      '_:a',
      '_:b',
      '_:c',
      '_:d',
    );
    const predicate = fc.constantFrom(
      ...['http://purl.org/dc/terms/title', 'http://www.w3.org/1999/02/22-rdf-syntax-ns#value', 'http://x.example/a_b'],
      ...['https://schema.org/name', 'http://schema.org/name'],
    );
    const text = fc.string({
      unit: fc.constantFrom('a', '@', '@nl', '^', '^xsd_int', '_:a', 'http://a/', '<', '"', '\n', '𝄞'),
    });
    const literal = fc.oneof(
      fc.record({ text }),
      fc.record({ text, language: fc.constant('en-gb') }),
      fc.record({ text, datatype: fc.constantFrom('http://x.example/type', 'http://www.w3.org/2001/XMLSchema#token') }),
    );
    const graph = fc.array(fc.tuple(resource, predicate, fc.oneof(resource, literal)), { minLength: 1, maxLength: 12 });
    const check = async (triples) => {
      let output = '';
      for await (const batch of readBatches('in', Readable.from([Buffer.from(write(name, triples))]))) {
        output += Buffer.from(processor.process(batch).output);
      }
      expect(await canonical(output)).toBe(await canonical(write('ntriples', triples)));
    };
    await fc.assert(fc.asyncProperty(graph, check), { seed: 7, numRuns: 80 });
  },
);
