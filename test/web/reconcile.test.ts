import { expect, test } from 'vitest';
import { item, jsonAt, numberOf, pathWith } from '../search/support.ts';
import { field } from '../support/records.ts';
import { TestSite } from '../support/site.ts';

const BASE = 'https://data.example.org/library';
const BLAEU = 'http://id.example.org/blaeu';
const iri = (number) => `${BASE}/ark:99999/b1${number}`;

const site = new TestSite(`name: Test Library\nbaseUrl: ${BASE}`);
await site.publish([
  item('a', 'Atlas minor', { year: 1688, isMap: true, creator: { a: 'Blaeu, Joan, 1596-1673', 0: BLAEU } }),
  item('b', 'Atlas minor', { year: 1607, creator: 'Mercator, Gerard', subjects: ['Tides', 'Winds'] }),
  item('c', 'Łódź in winter : a <b>history</b>', {
    more: [
      field('020', { a: '0399552650' }),
      field('022', { a: '1234-5679' }),
      field('024', { a: '10.1000/xyz', 2: 'doi' }),
      field('035', { a: '(OCoLC)ocm00123456' }),
      field('246', { a: 'Snowbound streets' }),
    ],
  }),
  item('d', 'The mineral industry'),
  item('e', 'Mineral industry'),
  item('f', 'Harbour works : a survey'),
  item('g', 'Harbour works of the north'),
  item('h', 'Learning C++'),
  item('i', ''),
  item('j', 'Cartography'),
  item('k', 'Gone for good'),
  item(1984, 'Gardening'),
  item(990012345, 'Beekeeping'),
  ...Array.from({ length: 230 }, (_, i) => item(`r${i}`, 'Annual report', { year: 1700 + i })),
]);
await site.withdraw(iri('k'));
const web = site.open();

const post = (fields) => web.request('/library/reconcile', { method: 'POST', body: new URLSearchParams(fields) });
const batch = async (queries) => (await post({ queries: JSON.stringify(queries) })).json();
const resultOf = async (query) => (await batch({ q0: typeof query === 'string' ? { query } : query })).q0.result;
/** The best candidate, with ! if it is a match. */
const verdict = ([best]) => (best ? numberOf(best) + (best.match ? '!' : '') : '');

test('every address in the manifest answers', async () => {
  const { view, preview, suggest, extend, ...manifest } = await jsonAt(web, '/reconcile');
  expect(manifest).toMatchObject({ versions: ['0.2'], name: 'Test Library', identifierSpace: `${BASE}/ark:` });
  expect(manifest.defaultTypes.map(({ id }) => id)).toEqual(['Record', 'Book', 'Map']);
  const services = [...Object.values(suggest), extend.propose_properties];
  const addresses = [
    ...[view, preview].map(({ url }) => url.replace('{{id}}', encodeURIComponent(iri('c')))),
    ...services.map(({ service_url, service_path }) => service_url + service_path),
    manifest.schemaSpace,
  ];
  const responses = await Promise.all(addresses.map((one) => web.get(one.replace('https://data.example.org', ''))));
  expect(responses.map(({ status }) => status)).toEqual([303, 200, 200, 200, 200, 200, 200]);
  expect(responses.map(({ headers }) => headers.get('Access-Control-Allow-Origin'))).toEqual(Array(7).fill('*'));
});

test('a batch as OpenRefine sends it has an answer for each key, by POST or GET', async () => {
  const queries = {
    q0: { query: 'Atlas minor', type: 'Map', type_strict: 'should' },
    q1: { query: 'Zzyzx', limit: 3 },
    q2: { query: '' },
  };
  const found = {
    id: iri('a'),
    name: 'Atlas minor',
    description: 'Blaeu, Joan, 1596-1673 · 1688',
    score: 100,
    match: true,
  };
  const expected = {
    q0: { result: [{ ...found, type: [{ id: 'Map', name: 'Map' }] }] },
    q1: { result: [] },
    q2: { result: [] },
  };
  expect(await batch(queries)).toEqual(expected);
  expect(await jsonAt(web, '/reconcile', { queries: JSON.stringify(queries) })).toEqual(expected);
});

test.each([
  ['lodz in winter', 'c!'],
  [' ŁÓDŹ IN WINTER: a <b>history</b>. ', 'c!'],
  ['Lodz in wnter', 'c'],
  ['Cartograhpy', 'j'],
  ['Cartography: an introduction', 'j'],
  ['Jane Doe, Cartography (1999)', 'j'],
  ['Snowbound streets', 'c'],
  ['0399552650', 'c!'],
  ['ISBN 978-0-399-55265-6', 'c!'],
  ['1234-5679', 'c!'],
  ['https://doi.org/10.1000/XYZ', 'c!'],
  ['(OCoLC)123456', 'c!'],
  ['ark:/99999/b1c', 'c!'],
  [990012345, '990012345!'],
  ['Gone for good', ''],
  [iri('k'), ''],
])('%j gives %j', async (query, expected) => {
  expect(verdict(await resultOf({ query }))).toBe(expected);
});

test.each([
  ['two records have the title', 'Atlas minor'],
  ['another has it with an article', 'Mineral industry'],
  ['another title begins so', 'Harbour works'],
  ['its signs differ', 'Learning C#'],
  ["a record's number could be a title", '1984'],
  ['too many have the title to look at all', 'Annual report'],
  ['only one of its namesakes is asked for', { query: 'Atlas minor', limit: 1 }],
  ['the year differs', { query: 'Atlas minor', properties: [{ pid: 'year', v: 1689 }] }],
  ['only an author is given', { properties: [{ pid: 'creator', v: 'Mercator' }] }],
])('there are candidates but no match when %s', async (_, query) => {
  const result = await resultOf(query);
  expect(result.length).toBeGreaterThan(0);
  expect(result.filter(({ match }) => match)).toEqual([]);
  expect(result.map(({ score }) => score)).toEqual(result.map(({ score }) => score).sort((a, b) => b - a));
});

test('a record without a title is not found by what stands in for one', async () => {
  expect(await resultOf('Untitled')).toEqual([]);
});

test.each([
  ['year', 1688],
  ['year', '1688.0'],
  ['date', '[1688?]'],
  ['date', '1688-01-01T00:00:00Z'],
  ['year', ['1500', null, '1688']],
  ['creator', 'Joan Blaeu'],
  ['Creator', 'J. Blaeu'],
  ['author', 'Blaeu'],
  ['creator', { id: BLAEU, name: 'Another name' }],
  ['creator', { id: 'Q1', name: 'Joan Blaeu' }],
])('%s %j tells namesakes apart', async (pid, v) => {
  expect(verdict(await resultOf({ query: 'Atlas minor', type: 'Record', properties: [{ pid, v }] }))).toBe('a!');
});

test('a year picks one of hundreds, and an ISBN needs no title', async () => {
  expect(verdict(await resultOf({ query: 'Annual report', properties: [{ pid: 'date', v: '1925' }] }))).toBe('r225!');
  expect(verdict(await resultOf({ properties: [{ pid: 'identifier', v: '9780399552656' }] }))).toBe('c!');
});

test('an odd cell does not fail its batch', async () => {
  const cells = ['word '.repeat(5000), '"(*) NOT title:', '\0\ud800', '中'.repeat(5000), true, null];
  const queries = cells.map((query) => ({ query, properties: [{ pid: 'creator', v: query }] }));
  const answer = await batch({ ...queries, last: { query: 'Cartography' } });
  expect(Object.values(answer).map(({ result }) => verdict(result))).toEqual([...cells.map(() => ''), 'j!']);
});

test.each([
  [{ queries: '{' }, 400, 'queries is not JSON'],
  [{ queries: '{"q0":{"limit":"many"}}' }, 400, 'queries.q0.limit'],
  [{ queries: '{"q0":{"properties":[{"pid":"creater","v":"a"}]}}' }, 400, 'Did you mean'],
  [
    { queries: JSON.stringify({ q0: { properties: Array(2).fill({ pid: 'title', v: Array(51).fill(1) }) } }) },
    400,
    '100 values',
  ],
  [
    { queries: JSON.stringify({ q0: { properties: { pid: 'title', v: Array(6).fill('a'.repeat(4000)) } } }) },
    400,
    '20000 characters',
  ],
  [{ query: 'Atlas' }, 400, 'queries or extend'],
  [{ queries: JSON.stringify({ ...Array(51).fill({}) }) }, 413, '50 queries'],
])('a mistake is named (%#)', async (fields, status, message) => {
  const response = await post(fields);
  expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(message)]);
});

test('suggestions complete what is being typed', async () => {
  const suggested = async (kind, prefix, more) =>
    (await jsonAt(web, `/reconcile/suggest/${kind}`, { prefix, ...more })).result.map(numberOf);
  expect(await suggested('entity', 'Łódź in wi')).toEqual(['c']);
  expect(await suggested('entity', 'lodz w')).toEqual(['c']);
  expect(await suggested('entity', iri('j'))).toEqual(['j']);
  expect(await suggested('entity', '"(')).toEqual([]);
  expect(await suggested('entity', 'annual rep', { cursor: 228 })).toEqual(['r228', 'r229']);
  expect(await suggested('type', 'ma')).toEqual(['Map']);
  expect(await suggested('property', 'first y')).toEqual(['year']);
});

test('a preview can be framed, and its text stays text', async () => {
  const response = await web.get(pathWith('/reconcile/preview', { id: iri('c') }));
  expect(await response.text()).toContain('a &lt;b&gt;history');
  expect(response.headers.get('Content-Security-Policy')).not.toContain('frame-ancestors');
  expect((await web.get(pathWith('/reconcile/preview', { id: iri('k') }))).status).toBe(404);
});

test('columns are offered, and fetched for each record that is asked for', async () => {
  const offered = await jsonAt(web, '/reconcile/properties', { type: 'Map', limit: 2 });
  expect(offered).toMatchObject({ type: 'Map', properties: [{ id: 'type' }, { id: 'label' }] });
  const extend = { ids: [iri('b'), iri('k'), 'none'], properties: [{ id: 'subject', settings: {} }, { id: 'year' }] };
  const empty = { subject: [], year: [] };
  expect(await (await post({ extend: JSON.stringify(extend) })).json()).toEqual({
    meta: [
      { id: 'subject', name: 'Subject' },
      { id: 'year', name: 'First year' },
    ],
    rows: {
      [iri('b')]: { subject: [{ str: 'Tides' }, { str: 'Winds' }], year: [{ str: '1607' }] },
      [iri('k')]: empty,
      none: empty,
    },
  });
});

test('a site with nothing published has a manifest, and no candidates', async () => {
  const empty = new TestSite().open();
  expect((await jsonAt(empty, '/reconcile')).defaultTypes.length).toBe(1);
  expect(await jsonAt(empty, '/reconcile', { queries: '{"q0":{"query":"a"}}' })).toEqual({ q0: { result: [] } });
});

test('a property with too many words to look up is still compared', async () => {
  const others = Array.from({ length: 99 }, (_, i) => `Somebody Else ${i}`);
  const properties = [{ pid: 'creator', v: [...others, 'Gerard Mercator'] }];
  expect(verdict(await resultOf({ query: 'Atlas minor', properties }))).toBe('b!');
});
