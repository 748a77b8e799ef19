// The index on disk gives Oxigraph's answers. Set QUERIES for a longer run.
import { describe, expect, test } from 'vitest';
import { XSD } from '../../src/rdf/terms.ts';
import { atEnd } from '../support/clean-up.ts';
import { BothEngines } from '../support/disk.ts';
import { answersTo, expectSameAnswers, PROLOGUE } from '../support/queries.ts';

const QUERIES = Number(process.env.QUERIES ?? 100);
const SEED = Number(process.env.SEED ?? 1456) * 100_000;

const ex = (name) => `http://example.org/${name}`;
const TITLES = [
  'The end of Ends',
  'Één stad',
  'İstanbul ΟΔΟΣ',
  '東京 1900',
  'Straße 😀',
  '',
  "it's; -- $1",
  '1900',
  'a',
];
const TRIPLES = Array.from({ length: 24 }, (_, n) => {
  const record = ex(`record/${n}`);
  return [
    [record, ex('title'), { text: TITLES[n % 9], language: [undefined, 'en', undefined, 'nl-be'][n % 4] }],
    [record, ex('year'), { text: ['1900', '0800', '1999', '2020'][n % 4], datatype: `${XSD}gYear` }],
    [record, ex('creator'), [ex(`person/${n % 5}`), { text: `Name ${n % 4}` }, `_:someone${n % 6}`][n % 3]],
    [record, ex('partOf'), ex(`record/${(n * 7) % 20}`)],
    [`_:someone${n % 6}`, ex('title'), { text: `Name ${n % 6}` }],
    [ex(`person/${n % 5}`), ex('place'), { text: `POINT(${n} 1)`, datatype: ex('shape') }],
  ].filter((_, index) => (n + index) % 5 > 0);
}).flat();

async function engines(triples) {
  const both = await BothEngines.of(triples);
  atEnd(() => both.close());
  return both;
}

const both = await engines(TRIPLES);

async function expectSame(query, engine = both) {
  const { inMemory, onDisk } = await answersTo(engine, {
    text: PROLOGUE + query,
    isOrdered: query.includes('ORDER BY'),
  });
  expect(onDisk, query).toEqual(inMemory);
  return onDisk;
}

test('random queries get the same answers, before and after patches', { timeout: 600 * QUERIES }, async () => {
  const changing = await engines(TRIPLES.slice(40));
  let answered = await expectSameAnswers(changing, TRIPLES, SEED, QUERIES / 2);
  await changing.patch({ removed: TRIPLES.slice(60, 90), added: TRIPLES.slice(0, 20) });
  await changing.patch(
    { removed: TRIPLES.slice(0, 8), added: TRIPLES.slice(20, 40) },
    { removed: TRIPLES.slice(36, 44), added: TRIPLES.slice(60, 70) },
  );
  await expectSame('SELECT * { ?s ?p ?o } ORDER BY ?o ?p DESC(?s)', changing);
  answered += await expectSameAnswers(changing, TRIPLES, SEED + QUERIES, QUERIES / 2);
  expect(answered).toBeGreaterThan(QUERIES / 4);
});

test('random queries get the same answers in the SQL that a large index gets', { timeout: 600 * QUERIES }, async () => {
  const large = await engines(TRIPLES);
  const count = large.database.count.bind(large.database);
  // The translator chooses by the counts of patterns, so some are made to seem far larger than others.
  let calls = 0;
  large.database.count = async (condition) => (await count(condition)) * [1e6, 1, 1e3][calls++ % 3];
  expect(await expectSameAnswers(large, TRIPLES, SEED + 2 * QUERIES, QUERIES / 2)).toBeGreaterThan(QUERIES / 8);
});

test.for([
  'SELECT * { {} {} OPTIONAL {} MINUS {} FILTER EXISTS {} }',
  'SELECT * { VALUES () { () () } }',
  'SELECT * { ?s :year ?y OPTIONAL { VALUES (?a ?b) {} } }',
  'SELECT * { VALUES (?__proto__ ?type ?termType) { (1 2 3) (UNDEF 4 UNDEF) } }',
  'SELECT * FROM :other { ?s ?p ?o }',
  'SELECT * { ?s :year ?y OPTIONAL { GRAPH ?g { ?s ?p ?o } } }',
  'ASK { ?s ?p ?o } LIMIT 0',
  'SELECT (GROUP_CONCAT(DISTINCT STR(?y)) AS ?all) { SELECT ?y { ?s :year ?y } ORDER BY DESC(?y) }',
  'SELECT (COUNT(DISTINCT *) AS ?n) { { ?s :year ?y } UNION { ?s :year ?y } }',
  'SELECT ?var0 (COUNT(*) AS ?n) { ?s :year ?y } GROUP BY (YEAR(?y) AS ?var0)',
  'SELECT ?y (COUNT(*) AS ?n) { ?s :year ?y } GROUP BY ?y VALUES ?y { "1900"^^xsd:gYear }',
])('both engines agree on %s', async (query) => {
  await expectSame(`PREFIX : <${ex('')}> ${query}`);
});

test('a join on many variables that may be unbound is answered', async () => {
  const row = (cell) => `(${Array.from({ length: 20 }, (_, n) => cell(n)).join(' ')})`;
  const rows = [2, 3, 5].map((step) => row((n) => (n % step ? (step === 5 ? -n : n) : 'UNDEF')));
  const values = `VALUES ${row((n) => `?v${n}`)} { ${rows.join(' ')} ${row(() => 'UNDEF')} }`;
  expect(await expectSame(`SELECT * { ${values} ${values} }`)).toHaveLength(2 + 12);
});

test('a filter can look for hundreds of words', async () => {
  const tests = Array.from({ length: 400 }, (_, n) => `CONTAINS(LCASE(?t), "${1800 + n}")`);
  const lines = await expectSame(`SELECT * { ?s <${ex('title')}> ?t FILTER (${tests.join(' || ')}) }`);
  expect(lines.length).toBeGreaterThan(2);
});

test('a path whose SQL would double at each of many levels is refused', async () => {
  const path = `${'('.repeat(30)}<x:p>${')+'.repeat(30)}`;
  await expect(both.onDisk(`ASK { ?s ${path} ?o }`)).rejects.toThrow(/limit on nesting/);
});

test('a long CONSTRUCT template is stopped at the limit on triples, before it has filled the memory', async () => {
  const objects = Array.from({ length: 2000 }, (_, n) => n).join(', ');
  const text = `CONSTRUCT { [] <x:p> ${objects} } { ?a ?b ?c . ?d ?e ?f . ?g <${ex('year')}> [] }`;
  const parts = both.engine.answer({ text, base: ex(''), format: 'ntriples' }, { maxResults: 1000 });
  await parts.next();
  await expect(parts.next()).rejects.toThrow(/limit of 1,000 triples/);
});

describe('each function that SQL computes agrees with Oxigraph on every kind of term', () => {
  const TERMS = `"" "a" "A" "ab" "a"@en "ab"@en "a"@nl "en" "EN-gb" "*" "É😀" "a\\\\u0041\\n\\"" 0 2 -3 9223372036854775807 2.0 2e0 true
    false "x"^^xsd:integer "1900"^^xsd:gYear "a"^^<x:type> <x:a> UNDEF`;
  // The copies are computed, so that they reach each function as numbers, booleans and blank nodes of SQL's own.
  const COPIES = ['?t', 'xsd:integer(?t)', 'isIRI(?t)', 'BNODE(STR(STRLEN(?t)))'];
  const calls = [
    ...['=', '!=', '<', '>', '<=', '>=', '+', '-', '*', '&&', '||'].map((operator) => `A ${operator} B`),
    ...'sameTerm LANGMATCHES CONTAINS STRSTARTS STRENDS STRBEFORE STRAFTER CONCAT SUBSTR COALESCE'
      .split(' ')
      .map((name) => `${name}(A, B)`),
    ...'isIRI isBlank isLiteral STR LANG DATATYPE STRLEN LCASE UCASE !'.split(' ').map((name) => `${name}(A)`),
    ...['IF(A, B, 1)', 'A IN (B, "a")', 'A NOT IN ()', 'SUBSTR("abc", A, B)'],
  ];

  test.for(calls)('%s', async (call) => {
    const columns = COPIES.map((copy, n) => {
      const [a, b] = [copy.replace('?t', '?a'), (n === 3 ? '?t' : copy).replace('?t', '?b')];
      return `(${call.replace(/\bA\b/, a).replace(/\bB\b/, b)} AS ?v${n})`;
    });
    const mixed = `(${call.replace(/\bA\b/, 'xsd:integer(?a)').replace(/\bB\b/, '?b')} AS ?mixed)`;
    await expectSame(`SELECT ?a ?b ${columns.join(' ')} ${mixed} { VALUES ?a { ${TERMS} } VALUES ?b { ${TERMS} } }`);
  });

  test('LCASE and UCASE, on every character', async () => {
    const characters = Array.from({ length: 0x1f000 }, (_, code) => String.fromCodePoint(code)).filter(
      (one) => /\p{L}|\p{M}|\p{So}|\p{Nl}|\p{Cn}/u.test(one) && !/\p{Lo}|[\ufffe\uffff]/u.test(one),
    );
    const cased = characters.filter(
      (one) =>
        one < '\u3000' ||
        /[\ua640-\uabff\ufb00-\uff5a\u{10400}-\u{10dff}\u{118a0}-\u{118df}\u{16e40}-\u{16eff}\u{1e900}-\u{1e94f}]/u.test(
          one,
        ),
    );
    await expectSame(
      `SELECT (LCASE(?t) AS ?l) (UCASE(?t) AS ?u) { VALUES ?t { ${cased.map((one) => `"a${one}"`).join(' ')} } }`,
    );
  });

  test('REGEX', async () => {
    const texts = ['', 'a\nb', 'ab\n', 'Één 12', 'é ٣', 'a\vb', 'K ſ', 'a.b', '[a]', 'İı', 'ß'].map((text) =>
      JSON.stringify(text),
    );
    const patterns = String.raw`^a b$ a.b a\.b \d+ \w$ \bn \s [^a-z] [É\d] k|s (a|é)+\W ^.{2}$ ^.{2,}? i ss [[] a** ^* \p{L} (?i)k a{01} (a{40}){40}`;
    const columns = patterns
      .split(' ')
      .flatMap((pattern) => ['', 'i', 's'].map((flags) => `REGEX(?t, ${JSON.stringify(pattern)}, "${flags}")`));
    await expectSame(
      `SELECT (ENCODE_FOR_URI(?t) AS ?text) ${columns.map((call, n) => `(${call} AS ?v${n})`).join(' ')} { VALUES ?t { ${texts.join(' ')} } }`,
    );
  });
});

test.for([
  ['integer', '10 9 -2 -11 9007199254740993 9007199254740992'],
  ['double', '1.5 -INF 10 INF 0.25'],
  ['gYear', '1719 0800 0001 -0001 -0044 -2500 12000'],
  ['date', '1719-05-03 -0044-03-15 -0044-01-01 -0100-12-31'],
  ['dateTime', '2020-02-01T10:00:00Z 2020-02-01T10:00:00.5Z 2020-02-01T11:30:00+02:00'],
  ['dayTimeDuration', 'P10D P9D PT5M -P1D -PT1H'],
])('values of xsd:%s sort by value: stored, added by a patch, or computed', async ([type, texts]) => {
  const triples = texts.split(' ').map((text) => [ex('a'), ex('value'), { text, datatype: XSD + type }]);
  const engine = await engines(triples.filter((_, index) => index % 2));
  await engine.patch({ removed: [], added: triples });
  const sorted = await expectSame('SELECT ?o { ?s ?p ?o } ORDER BY ?o', engine);
  expect(await expectSame('SELECT ?o { ?s ?p ?o } ORDER BY STRDT(STR(?o), DATATYPE(?o))', engine)).toEqual(sorted);
});

test.for([
  ['?a / 4 * 100', '"200"^^<http://www.w3.org/2001/XMLSchema#decimal>'],
  ['?a - 3 - 2', '3'],
  ['?a -1 * 6 / 3 * 2 -1', '"3"^^<http://www.w3.org/2001/XMLSchema#decimal>'],
  ['(?a + 1) - (2 - 1) + -2', '6'],
])('both engines read %s from the left', async ([expression, value]) => {
  expect(await expectSame(`SELECT (${expression} AS ?v) { VALUES ?a { 8 } }`)).toContain(value);
});

test.for(['<', '>='])('IRIs compare by %s as their texts do, also those that a patch added', async (operator) => {
  const engine = await engines(TRIPLES.slice(40));
  await engine.patch({ removed: [], added: TRIPLES.slice(0, 40) });
  const pairs = `SELECT ?a ?b { ?r ?p ?a ; ?q ?b FILTER (isIRI(?a) && isIRI(?b) && STR(?a) ${operator} STR(?b)) }`;
  expect((await expectSame(pairs, engine)).length).toBeGreaterThan(3);
});

test('a join does not change what the LIMIT of a subquery keeps', async () => {
  const page = `{ SELECT ?r ?y { ?r <${ex('year')}> ?y } ORDER BY ?r LIMIT 9 OFFSET 2 }`;
  expect(await expectSame(`SELECT * { VALUES ?r { <${ex('record/12')}> } ${page} }`)).toHaveLength(3);
});

test('GeoSPARQL functions work, and an unknown function is refused', async () => {
  const wkt = (text) => `"${text}"^^<http://www.opengis.net/ont/geosparql#wktLiteral>`;
  const within = `<http://www.opengis.net/def/function/geosparql/sfWithin>(${wkt('POINT(1 1)')}, ${wkt('POLYGON((0 0, 2 0, 2 2, 0 2, 0 0))')})`;
  expect(await expectSame(`SELECT (${within} AS ?v) {}`)).toContain('true');
  await expect(both.onDisk(`SELECT * { ?s <${ex('none')}> ?o FILTER <${ex('f')}>(?o) }`)).rejects.toThrow(
    /not supported/,
  );
});

test('RAND, UUID and BNODE give each row a value of its own, and NOW one for all', async () => {
  const counts = ['RAND()', 'UUID()', 'BNODE()', 'NOW()'].map((call, n) => `(COUNT(DISTINCT ${call}) AS ?n${n})`);
  const [, row] = (await both.onDisk(`SELECT (COUNT(*) AS ?all) ${counts.join(' ')} { ?s ?p ?o }`)).split('\n');
  const [all, ...distinct] = row.split('\t');
  expect(distinct).toEqual([all, all, all, '1']);
  expect(await both.onDisk('ASK { FILTER (UUID() = UUID()) }')).toBe('false');
});
