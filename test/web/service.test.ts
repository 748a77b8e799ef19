import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { beforeEach, describe, expect, test } from 'vitest';
import { endpoint, JSON_RESULTS } from '../sparql/endpoint.ts';
import { book } from '../support/records.ts';
import { settings, sparqlPath, TestSite } from '../support/site.ts';

const XML_RESULTS = 'application/sparql-results+xml';
const remote = await endpoint('<urn:work> <urn:title> "Łódź"; <urn:note> "a \\"b\\",\\nc"@en, 12 .');
const other = await endpoint();
const SERVICE = `SERVICE <${remote.url}>`;

async function siteWith(limits) {
  const site = new TestSite(settings(`sparql: { ${limits} }`));
  await site.publish([book('1', 'Łódź'), book('2', 'SERVICE')]);
  const { get } = await site.start();
  return async (query, format) => {
    const response = await get(sparqlPath(query, format));
    return [response.status, await response.text()];
  };
}

const services = `services: { works: "${remote.url}" }`;
const ask = await siteWith(`maxResults: 50, memory: 32, workers: 1, ${services}`);
beforeEach(remote.reset);

const answerWith = (body, headers = {}, status = 200) => {
  remote.answer = (response) => response.writeHead(status, { 'Content-Type': JSON_RESULTS, ...headers }).end(body);
};
const table = (...terms) => JSON.stringify({ head: { vars: ['o'] }, results: { bindings: terms.map((o) => ({ o })) } });
const XML_TABLE = `<sparql xmlns="http://www.w3.org/2005/sparql-results#"><head><variable name="o"/></head><results>
  <result><binding name="o"><uri>urn:one</uri></binding></result></results></sparql>`;
const ONE = { type: 'uri', value: 'urn:one' };
const simple = (silent = '') => `SELECT * { VALUES ?n { 1 } SERVICE ${silent} <${remote.url}> { <urn:a> <urn:b> ?o } }`;

test.each([
  ...['json', 'xml', 'csv', 'tsv'].flatMap((format) => [
    ['SELECT ?s ?note', format],
    ['ASK', format],
  ]),
  ...['turtle', 'jsonld', 'ntriples', 'rdfxml', 'n3'].map((format) => [
    'CONSTRUCT { ?s <http://a.org/note> ?note }',
    format,
  ]),
  ['DESCRIBE ?s', 'ntriples'],
])('%s as %s is written as without SERVICE', async (form, format) => {
  const query = (part) => `${form} { ?s ?p ?title . ${part} } ORDER BY STR(?note)`;
  const expected = await ask(query('VALUES (?title ?note) { ("Łódź" "a \\"b\\",\\nc"@en) ("Łódź" 12) }'), format);
  expect(await ask(query(`${SERVICE} { ?w <urn:title> ?title; <urn:note> ?note }`), format)).toEqual(expected);
  expect([expected[0], remote.queries.length]).toEqual([200, 1]);
});

test.each([
  `PREFIX r: <${new URL('/', remote.url)}> ASK { SERVICE r:query { ?s ?p ?o } }`,
  `BASE <${new URL('/a/b', remote.url)}> ASK { SERVICE <../query> { ?s ?p ?o } }`,
])('a listed endpoint can be written as in %s', async (query) => {
  expect(await ask(query, 'csv')).toEqual([200, 'true']);
});

test('a listed SERVICE within another is left to that endpoint', async () => {
  answerWith(table(ONE));
  expect(await ask(`SELECT ?o { ${SERVICE} { ${SERVICE} { ?s ?p ?o } } }`, 'csv')).toEqual([200, 'o\r\nurn:one\r\n']);
  expect(remote.queries).toEqual([expect.stringContaining(SERVICE)]);
});

describe('another address', () => {
  const refused = [400, expect.stringContaining(`may call only: <${remote.url}> (works)`)];

  test.each([
    ['plainly', `ASK { SERVICE <${other.url}> {} }`],
    ['with SILENT', `ASK { SERVICE SILENT <${other.url}> {} }`],
    ['after a listed one', `ASK { ${SERVICE} { ?s ?p ?o } FILTER EXISTS { SERVICE <${other.url}> {} } }`],
    ['in a variable', `ASK { VALUES ?at { <${other.url}> } SERVICE ?at {} }`],
    ['by BASE', `BASE <${other.url}> ASK { SERVICE <query> {} }`],
    ['by a prefix', `PREFIX o: <${remote.url}> PREFIX o: <${other.url}> ASK { SERVICE o: {} }`],
    ['within a listed one', `ASK { ${SERVICE} { SERVICE SILENT <${other.url}> {} } }`],
    ['in FROM', `ASK FROM <${other.url}> { ${SERVICE} {} }`],
    ['in FROM NAMED', `ASK FROM NAMED <${other.url}> { ${SERVICE} {} }`],
    ['that begins like a listed one', `ASK { SERVICE <${remote.url}?x> {} }`],
    ['of a file', 'ASK { SERVICE <file:///none.ttl> {} }'],
  ])('is refused %s', async (_, query) => {
    expect(await ask(query)).toEqual(refused);
    expect([remote.queries, other.queries]).toEqual([[], []]);
  });

  test('cannot be hidden behind an escape', async () => {
    const query = `ASK { ${SERVICE} { ?s ?p "\\u0022 SERVICE <${other.url}> {} ?s ?p \\u0022" } }`;
    expect(await ask(query)).toEqual([400, expect.stringContaining('escapes')]);
    expect(remote.queries).toEqual([]);
  });

  test.each([302, 307])('is refused in a redirect with %i', async (status) => {
    answerWith('', { Location: other.url }, status);
    expect([await ask(simple()), await ask(simple('SILENT'))]).toEqual([refused, refused]);
    expect(other.queries).toEqual([]);
  });

  test.each([
    [200, JSON_RESULTS, table(ONE)],
    [502, 'text/turtle', `<> <http://www.w3.org/ns/hydra/core#next> <${other.url}> .`],
    [502, 'text/turtle', `<> <http://www.w3.org/ns/sparql-service-description#endpoint> <${other.url}> .`],
    [502, 'application/ld+json', JSON.stringify({ '@context': other.url })],
    [502, 'application/json', JSON.stringify({ '@context': other.url })],
  ])('is not fetched when an answer links to it: %i for %s', async (status, type, body) => {
    answerWith(body, { 'Content-Type': type, Link: `<${other.url}>; rel="next", <${other.url}>; rel="alternate"` });
    expect((await ask(simple()))[0]).toBe(status);
    expect([remote.queries.length, other.queries]).toEqual([1, []]);
  });
});

test.each([
  ['XML', () => answerWith(XML_TABLE, { 'Content-Type': XML_RESULTS }), '<urn:one>'],
  [
    'a language in XML',
    () =>
      answerWith(XML_TABLE.replace(/<uri>.*<.uri>/, '<literal xml:lang="en-GB">a</literal>'), {
        'Content-Type': XML_RESULTS,
      }),
    '"a"@en-gb',
  ],
  ['gzip', () => answerWith(gzipSync(table(ONE)), { 'Content-Encoding': 'gzip' }), '<urn:one>'],
  ['typed-literal', () => answerWith(table({ type: 'typed-literal', value: 'a', datatype: 'urn:t' })), '"a"^^<urn:t>'],
  ['a space in an IRI', () => answerWith(table({ type: 'uri', value: 'http://a.org/b c' })), '<http://a.org/b%20c>'],
])('an answer with %s is read', async (_, prepare, cell) => {
  prepare();
  expect(await ask(simple(), 'tsv')).toEqual([200, `?n\t?o\n1\t${cell}\n`]);
});

test.each([
  ['an error', () => answerWith('Too busy', { 'Content-Type': 'text/plain' }, 503), 'status 503: Too busy'],
  ['a page', () => answerWith('<html>', { 'Content-Type': 'text/html' }), 'text/html'],
  ['half of the JSON', () => answerWith(table(ONE, ONE).slice(0, -3)), 'not a complete'],
  ['half of the XML', () => answerWith(XML_TABLE.slice(0, -19), { 'Content-Type': XML_RESULTS }), 'not a complete'],
  ['rows left out', () => answerWith(table(ONE), { 'X-SPARQL-MaxRows': '1' }), 'cut its answer short'],
  ['a bad IRI', () => answerWith(table(ONE, { type: 'uri', value: 'urn:a>) (<urn:b' })), 'not valid RDF'],
  ['a bad language', () => answerWith(table({ type: 'literal', value: 'a', 'xml:lang': 'en) (1' })), 'not valid RDF'],
  ['a term that is null', () => answerWith(table(ONE, null)), ''],
  ['a broken connection', () => Object.assign(remote, { answer: (response) => response.destroy() }), 'closed'],
])('%s is a 502, or with SILENT one empty solution', async (_, prepare, reason) => {
  prepare();
  expect(await ask(simple())).toEqual([502, expect.stringMatching(`^The service works .*${reason}`)]);
  expect(await ask(simple('SILENT'), 'csv')).toEqual([200, 'n,o\r\n1,\r\n']);
});

test('SILENT after a failure keeps the rows that it would have been joined with', async () => {
  answerWith('', {}, 500);
  const query = `SELECT ?t { ?s ?p ?t FILTER (?t = "Łódź") SERVICE SILENT <${remote.url}> { ?w ?q ?t } }`;
  expect(await ask(query, 'csv')).toEqual([200, 't\r\nŁódź\r\n']);
});

function endlessly(response) {
  const spaces = Array(2000).fill(' '.repeat(2 ** 16));
  Readable.from(spaces).pipe(response.writeHead(200, { 'Content-Type': JSON_RESULTS }), { end: false });
}

test.each([
  ['too many rows', () => answerWith(table(...Array(51).fill(ONE))), /50 rows .*sparql\.maxResults/],
  ['no end', () => Object.assign(remote, { answer: endlessly }), /1 MB .*sparql\.memory/],
  ['much in little', () => answerWith(gzipSync(' '.repeat(2 ** 24)), { 'Content-Encoding': 'gzip' }), /1 MB/],
])('an answer with %s meets a limit, even with SILENT', async (_, prepare, limit) => {
  prepare();
  expect(await ask(simple('SILENT'))).toEqual([500, expect.stringMatching(limit)]);
});

test('an endpoint that never answers meets the time limit', async () => {
  const impatient = await siteWith(`timeout: 1, ${services}`);
  remote.answer = () => {};
  expect(await impatient(simple())).toEqual([500, expect.stringContaining('sparql.timeout')]);
});

test('a mistake is told', async () => {
  expect(await ask(`ASK {\n${SERVICE} { ?s } }`)).toEqual([400, expect.stringMatching(/syntax error.*line 2/s)]);
  expect(await ask(`ASK { ${SERVICE} { ?s dc:title ?o } }`)).toEqual([400, expect.stringMatching(/prefix/i)]);
});

test('with no endpoints listed, SERVICE is refused with a remedy, and the mere word is not', async () => {
  const alone = await siteWith('');
  expect(await alone(simple('SILENT'))).toEqual([400, expect.stringContaining('sparql.services')]);
  expect(await alone('ASK { ?service ?p "SERVICE" } # SERVICE', 'csv')).toEqual([200, 'true']);
  expect(remote.queries).toEqual([]);
});
