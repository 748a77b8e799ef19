import fc from 'fast-check';
import { Store } from 'oxigraph';
import { expect, test } from 'vitest';
import { hasService } from '../../src/channels/sparql/service/local.ts';
import { bind, parseSavedQuery } from '../../src/site/content/saved-query.ts';

const XSD = 'http://www.w3.org/2001/XMLSchema#';
const parsed = (text) => parseSavedQuery(text, 'q.rq');
const bound = (text, values = {}) => bind(parsed(text), new Map(Object.entries(values)));
const echo = (declaration) => `#+ parameters: { p: ${declaration} }\nSELECT ?v { BIND ($p AS ?v) }`;
const store = new Store();

test.each([
  ['text', ' Co\u0302te ', '" Côte "'],
  ['integer', ' -012 ', `"-12"^^<${XSD}integer>`],
  ['decimal', '1.50', `"1.5"^^<${XSD}decimal>`],
  ['boolean', 'TRUE', `"true"^^<${XSD}boolean>`],
  ['year', '800', `"0800"^^<${XSD}gYear>`],
  ['year', '-195', `"-0195"^^<${XSD}gYear>`],
  ['date', '1900-01-31', `"1900-01-31"^^<${XSD}date>`],
  ['iri', 'https://example.org/a?b#c', '<https://example.org/a?b#c>'],
  ['iri', 'dc:title', '<http://purl.org/dc/elements/1.1/title>'],
])('the %s %j is the term %s', (type, p, term) => {
  expect(store.query(bound(echo(`{ type: ${type} }`), { p })).map((row) => `${row.get('v')}`)).toEqual([term]);
});

test.each([
  ['integer', '1.5'],
  ['integer', '1 }'],
  ['decimal', '1,5'],
  ['boolean', 'yes'],
  ['year', '1600s'],
  ['date', '1900-02-30'],
  ['date', '01/02/1900'],
  ['iri', 'Venice'],
  ['iri', 'http://example.org/a> . ?s ?p <urn:b'],
  ['iri', 'http://example.org/\\u003e'],
])('the %s %j is refused', (type, p) => {
  expect(() => bound(echo(`{ type: ${type} }`), { p })).toThrow('The parameter "p" must be');
});

test('no text can change the structure of a query', () => {
  const signs = [
    ...'"\'\\\n\r\t\0#<>{}().\u2028\ud800',
    '"""',
    '\\u0022',
    '\\U00000022',
    'u0022',
    '$p',
    '$q',
    '$&',
    'dc:x',
  ];
  const text = fc
    .array(
      fc.oneof(
        fc.constantFrom(...signs, ' SERVICE <urn:a> {', '#+ title'),
        fc.string({ unit: 'binary', maxLength: 2 }),
      ),
      { minLength: 1 },
    )
    .map((parts) => parts.join('') || ' ');
  const query = '#+ parameters: { p: {}, q: {} }\nSELECT * { BIND ($p AS ?a) BIND (?q AS ?b) BIND ("end" AS ?c) }';
  const property = fc.property(text, text, (p, q) => {
    const sparql = bound(query, { p, q });
    const rows = store.query(sparql).map((row) => [...'abc'].map((name) => row.get(name).value));
    expect(rows).toEqual([[p, q, 'end'].map((one) => one.toWellFormed().normalize('NFC'))]);
    expect([hasService(sparql), sparql.startsWith('SELECT')]).toEqual([false, true]);
  });
  fc.assert(property, { numRuns: 500 });
});

test('only the variable itself is replaced', () => {
  const rest = `?pp "$p" '''a\n$p''' <http://example.org/?p> # $p`;
  expect(bound(`#+ parameters: { p: { type: integer } }\nASK { $p ?p ${rest}`, { p: '1' })).toBe(`ASK { 1 1 ${rest}`);
});

test('a no-break space is a space, except in a string', () => {
  const query = '#+ parameters:\n#+   p: { default: a }\nASK { $p ?q "b c" }'.replaceAll(' ', '\xa0');
  expect(bound(query)).toBe('ASK { "a" ?q "b\xa0c" }');
});

test('a default stands in for a value that is absent or blank', () => {
  const query = echo('{ type: integer, default: 7 }');
  expect([{}, { p: '' }, { p: '0' }].map((values) => /\((\d+) AS/.exec(bound(query, values))[1])).toEqual([
    '7',
    '7',
    '0',
  ]);
  expect(bound(echo('{ default: "" }'))).toContain('("" AS');
  expect(() => bound(echo('{}'))).toThrow('Give the parameter "p"');
  expect(() => bound(query, { pp: '1' })).toThrow('There is no parameter "pp"');
});

test('known prefixes are declared, unless the query has its own', () => {
  const query = 'prefix dc: <urn:own:>\nSELECT * { ?s dc:a/rdfs:label "xsd:a" }';
  expect(bound(query)).toBe(`PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>\n\n${query}`);
});

test.each([
  ['#+ title: Maps: the top #10', 'Maps: the top #10'],
  ['#+ title: [Draft] maps', '[Draft] maps'],
  ['#+ title: "Maps: \\"all\\""', 'Maps: "all"'],
  ["#+ title: 'Maps: all'", 'Maps: all'],
  ["#+ title: 't Zand", "'t Zand"],
  ['#+ title: "Atlas" and "Globe"', '"Atlas" and "Globe"'],
  ['#+title: 1600  ', '1600'],
  ['#+ title: Maps\r\n#+   and charts\r', 'Maps and charts'],
  ['#+ title: >\n#+   Maps', 'Maps'],
  ['#+ title:', undefined],
])('the title of %j is %j', (heading, title) => {
  expect(parsed(`${heading}\n#+ description: More\nSELECT * {}`)).toMatchObject({
    title,
    description: 'More',
    text: 'SELECT * {}',
  });
});

test.each([
  ['#+ titel: Maps', 'titel'],
  ['#+ parameters: { p: Venice }', 'parameters.p: write it as { type: text, default: VALUE }'],
  ['#+ parameters: { p: { type: string } }', 'must be one of text, integer'],
  ['#+ parameters: { p: { type: year, default: soon } }', 'has a default that is not a year'],
  ['#+ parameters: { p: {', 'not YAML'],
  ['#+ parameters: { pp: {} }', 'is not a variable of the query'],
  ['#+ parameters: { format: {} }', 'a name that the site uses itself'],
  ['#+ parameters: { s: {} }', 'SELECT cannot list it'],
])('%j is a mistake', (heading, message) => {
  const attempt = () => parsed(`${heading}\nSELECT (STR(?p) AS ?v) ?s { ?s ?p ?o }`);
  expect(attempt).toThrow(/^q\.rq: /);
  expect(attempt).toThrow(message);
});
