import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { makeLiteral } from '../../src/rdf/literal.ts';
import { SYNTAXES } from '../../src/rdf/syntaxes.ts';
import { RDF_TYPE, XSD } from '../../src/rdf/terms.ts';
import { serialiseAll } from '../../src/support/serialiser.ts';
import { linesOf, readGraph } from '../support/graphs.ts';

const DC = 'http://purl.org/dc/elements/1.1/';
const VOCABULARY = new Map([
  [`${DC}title`, 'title'],
  ['http://a.org/geo/', 'geo'],
]);
const write = (syntax, records) => serialiseAll(SYNTAXES[syntax].serialiser(VOCABULARY), records);

const resource = fc.constantFrom(
  ...['http://a.org/ark:99999/b1=2D#x', "http://a.org/?a=1&b='é'", 'geo:52.4,4.9', 'urn:isbn:1'],
  ...[DC, `${DC}a.`, `${DC}1a`, `${DC}a-`],
);
const predicate = fc.constantFrom(RDF_TYPE, `${DC}title`, 'http://a.org/p?a&b', 'http://a.org/1é', 'http://a.org/µm');
const text = fc.string({
  unit: fc.oneof(fc.constantFrom(...'"\'\\<>&\n\r\t \u0085\u2028', ']]>'), fc.string({ unit: 'binary', maxLength: 1 })),
});
const kind = fc.constantFrom(
  {},
  { language: 'en-GB' },
  { datatype: `${XSD}gYear` },
  { datatype: 'http://a.org/t?a&b' },
);
// Oxigraph's RDF/XML parser drops text that is all white space.
const literal = fc.tuple(text, kind).map(([value, options]) => makeLiteral(`${value}x${value}`, options));
const records = fc.array(fc.array(fc.tuple(resource, predicate, fc.oneof(resource, literal)), { maxLength: 6 }), {
  maxLength: 3,
});

describe.each(['turtle', 'ntriples', 'jsonld', 'rdfxml'])('%s', (syntax) => {
  test('an independent parser reads the triples that were written', async () => {
    await fc.assert(
      fc.asyncProperty(records, async (graph) => {
        expect(await readGraph(write(syntax, graph), syntax)).toEqual(linesOf(graph.flat()));
      }),
    );
  });

  test('a blank node stays one node', async () => {
    const triples = [
      ['urn:a', `${DC}creator`, '_:1x'],
      ['_:1x', `${DC}title`, { text: 'T' }],
    ];
    const read = (await readGraph(write(syntax, [triples]), syntax)).map((line) => JSON.parse(line));
    expect(read.find(([, p]) => p === `${DC}creator`)[2]).toBe(read.find(([, p]) => p === `${DC}title`)[0]);
  });
});

test('RDF/XML names a property that it cannot write', () => {
  expect(() => write('rdfxml', [[['urn:a', 'http://a.org/1', 'urn:b']]])).toThrow('<http://a.org/1>');
});
