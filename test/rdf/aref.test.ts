import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { Parser } from 'n3';
import oxigraph from 'oxigraph';
import { describe, expect, test } from 'vitest';
import { arefToTriples } from '../../src/rdf/aref.ts';
import { isIri } from '../../src/rdf/iri.ts';
import { makeLiteral } from '../../src/rdf/literal.ts';
import { isBlank, XSD } from '../../src/rdf/terms.ts';
import { run } from '../fix/support.ts';

const ID = 'http://example.org/1';
const TITLE = 'http://purl.org/dc/terms/title';

function decode(record, options = {}) {
  const warnings = [];
  const triples = arefToTriples(record, { blankPrefix: 'r', warn: (kind) => warnings.push(kind), ...options });
  return { triples, warnings };
}

function fromRdfJs({ termType, value, language, datatype }) {
  if (termType !== 'Literal') return termType === 'BlankNode' ? `_:${value}` : value;
  if (language) return { text: value, language: language.toLowerCase() };
  return datatype.value === `${XSD}string` ? { text: value } : { text: value, datatype: datatype.value };
}

/** Sorted lines in which a blank node is named by the triples that it is in. */
function graph(triples) {
  const blank = (term) => typeof term === 'string' && isBlank(term);
  const name = (node) =>
    triples
      .filter((triple) => triple.includes(node))
      .map((triple) => JSON.stringify(triple.map((term) => (term === node ? 'this' : blank(term) ? 'other' : term))))
      .sort();
  return triples.map((triple) => JSON.stringify(triple.map((term) => (blank(term) ? name(term) : term)))).sort();
}

describe("Catmandu's graphs", () => {
  const lines = readFileSync(new URL('../fix/cases/aref.jsonl', import.meta.url), 'utf8')
    .trim()
    .split('\n');
  test.each(lines.map((line) => JSON.parse(line)))('$id', ({ fix, input, expected_ntriples }) => {
    const record = run(fix, input);
    const expected = new Parser()
      .parse(expected_ntriples.join('\n'))
      .map(({ subject, predicate, object }) => [subject, predicate, object].map(fromRdfJs));
    expect(graph(record ? decode(record).triples : [])).toEqual(graph(expected));
  });
});

test.each([
  ['a_b', { text: 'a_b' }, 'kept as text'],
  ['<Untitled>', { text: '<Untitled>' }, 'kept as text'],
  ['dc_motors', 'http://purl.org/dc/elements/1.1/motors', 'read as a prefixed name'],
  ['Art@Home', { text: 'Art', language: 'home' }, 'read as a language tag'],
  ['x@en-a', { text: 'x@en-a' }, 'malformed language tag'],
  ['x^nosuchprefix_year', { text: 'x^nosuchprefix_year' }, 'unknown prefix'],
  ['note:torn', 'note:torn', 'read as an IRI'],
  ['re: your letter', { text: 're: your letter' }, 'kept as text'],
  [true, undefined, 'dropped'],
  ['http://example.org/@anke', 'http://example.org/@anke', undefined],
  ['http://example.org/a b\n', 'http://example.org/a%20b', undefined],
  ['two\nlines@', { text: 'two\nlines' }, undefined],
  ['two\nlines@en', { text: 'two\nlines', language: 'en' }, undefined],
  ['bibo_Book', 'http://purl.org/ontology/bibo/Book', undefined],
])('the value %j', (value, object, warning) => {
  const { triples, warnings } = decode({ _id: ID, dct_title: value });
  expect(triples).toEqual(object ? [[ID, TITLE, object]] : []);
  expect(warnings).toEqual(warning ? [expect.stringContaining(warning)] : []);
});

test('the given subject serves only a record that has no IRI of its own', () => {
  const subjects = (record) => decode(record, { subject: ID }).triples.map(([subject]) => subject);
  expect(subjects({ _id: '7', dct_title: 'x' })).toEqual([ID]);
  expect(subjects({ dct_creator: { foaf_name: 'x' } })).toEqual([ID, '_:rb1']);
  expect(subjects({ _id: 'urn:x:7', dct_title: 'x' })).toEqual(['urn:x:7']);
  expect(subjects({ 'urn:x:7': { dct_title: 'x' } })).toEqual(['urn:x:7']);
  expect(decode({ _id: '7', dct_title: 'x' })).toEqual({ triples: [], warnings: [expect.stringContaining('no IRI')] });
});

test("one record's prefixes do not reach the next", () => {
  expect(decode({ _id: ID, _ns: { dct: 'urn:x:' }, dct_title: 'x' }).triples[0][1]).toBe('urn:x:title');
  expect(decode({ _id: ID, dct_title: 'x' }).triples[0][1]).toBe(TITLE);
});

function throughStore({ text, language, datatype }) {
  const store = new oxigraph.Store();
  const mark = language ? `@${language}` : datatype ? `^^<${datatype}>` : '';
  store.load(`<${ID}> <${TITLE}> ${JSON.stringify(text)}${mark} .`, { format: 'application/n-triples' });
  return fromRdfJs(store.match()[0].object);
}

test('any value gives a valid IRI, a literal that the store gives back, or a warning', () => {
  const unit = fc.constantFrom(...'ax1 <>@^_:-/%\n\0é', '\ud800', 'http://', 'en', 'xsd_int', 'dct_', '-x-');
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 6 }), (value) => {
      const { triples, warnings } = decode({ _id: ID, dct_title: value });
      const object = triples[0]?.[2];
      if (object === undefined) expect(warnings).toHaveLength(1);
      else if (typeof object === 'string') expect(isBlank(object) || isIri(object)).toBe(true);
      else expect(throughStore(object)).toEqual(object);
    }),
    { numRuns: 2000 },
  );
});

describe('literals', () => {
  const joined = (...parts) =>
    fc.tuple(...parts.map((choices) => fc.constantFrom(...choices))).map((texts) => texts.join(''));
  const number = fc.oneof(
    joined(
      ['', '+', '-'],
      ['', '0', '007', '16777217', '9'.repeat(22)],
      ['', '.', '.0', '.50', '.1234567891'],
      ['', '', 'E3', 'e-9', 'e400'],
    ),
    fc.constantFrom('INF', '-inf', 'NaN', 'true', '1', 'x'),
    fc.double().map(String),
  );
  const [year, zone] = [
    ['0000', '-0000', '-0001', '1900', '2024', '9999', '12345'],
    ['', 'Z', '+00:00', '-00:00', '+01:00'],
  ];
  const [day, time] = [
    ['-02-28', '-02-30', '-12-31'],
    ['10:00:00', '10:00:05.500', '24:00:00', '24:00:00.0', '10:00:00.'],
  ];
  const duration = joined(
    ['P', '-P'],
    ['', '0Y', '1Y'],
    ['', '14M'],
    ['', '40D'],
    ['', 'T', 'T36H', 'T90M0S', 'T61.50S', 'T.5S'],
  );
  const texts = {
    ...Object.fromEntries(
      ['integer', 'int', 'nonNegativeInteger', 'decimal', 'double', 'float', 'boolean'].map((name) => [name, number]),
    ),
    ...Object.fromEntries(['duration', 'dayTimeDuration', 'yearMonthDuration'].map((name) => [name, duration])),
    dateTime: joined(year, day, ['T'], time, zone),
    dateTimeStamp: joined(year, day, ['T'], time, zone),
    date: joined(year, day, zone),
    time: joined(time, zone),
    gYear: joined(year, zone),
    gYearMonth: joined(year, ['-02'], zone),
    gMonthDay: joined(['-'], day, zone),
  };

  test.each(Object.keys(texts))('an xsd:%s comes back from the store unchanged, and keeps its value', (name) => {
    fc.assert(
      fc.property(texts[name], (text) => {
        const given = { text, datatype: XSD + name };
        const literal = makeLiteral(text, given);
        expect(throughStore(literal)).toEqual(literal);
        const stored = throughStore(given);
        if (stored.text !== text) expect(literal).toEqual(stored);
      }),
      { numRuns: 300 },
    );
  });

  test('text is made fit for XML, and tags are checked', () => {
    expect(makeLiteral('a\0\x1b\ud800😀\t', { datatype: `${XSD}string` })).toEqual({ text: 'a\ufffd😀\t' });
    expect(makeLiteral('x', { language: 'zh-Hant-TW' })).toEqual({ text: 'x', language: 'zh-hant-tw' });
    expect(makeLiteral('x', { language: 'en_GB' })).toBeUndefined();
    expect(makeLiteral('x', { datatype: 'not an IRI' })).toBeUndefined();
  });
});
