// Remote stores other than Virtuoso, as a mock that follows the standards or imitates one store's errors.
import { beforeEach, describe, expect, test } from 'vitest';
import { onLoopback } from '../support/ports.ts';
import { settingsAt, standardStore } from '../support/standard-store.ts';
import { QUERIES, REFUSED_ON_VIRTUOSO, servedFrom } from '../support/store-queries.ts';

const store = standardStore();
const url = await onLoopback(store.server);
const { ask, judge } = await servedFrom(settingsAt(url));
beforeEach(() => void Object.assign(store, { alter: undefined }));

let asked = 0;
/** Makes a query that no cache has seen. */
const titles = () => `SELECT ?t { ?s :title ?t } ORDER BY DESC(?t) LIMIT ${100 + asked++}`;
const isOfTitles = (query) => query.includes('/title>');

test.each([...QUERIES, ...REFUSED_ON_VIRTUOSO.map(([query]) => query)])('%s', async (query) => {
  expect(await ask(query)).toEqual(judge(query));
});

test('the store is sent the query as it stands, with no parameter of any dialect', async () => {
  await ask('SELECT ?s (SUM(?n) / 2 AS ?half) { ?s :extent/:hasPart? ?n } GROUP BY ?s OFFSET 1');
  const sent = [...new URLSearchParams(store.seen.findLast((body) => body.includes('SUM')))];
  const path = '<http://purl.org/dc/terms/extent>/(<http://purl.org/dc/terms/hasPart>?)';
  const pattern = `GRAPH <urn:pressmark:graph:a> { ?v0 ${path} ?v2 . }`;
  expect(sent).toEqual([
    ['query', expect.stringContaining(`((SUM(?v2) / 2) AS ?v1)  WHERE { ${pattern} } GROUP BY ?v0 LIMIT`)],
  ]);
});

describe("a store's errors", () => {
  const json = (status, body) => ({
    status,
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify(body),
  });
  const text = (status, body) => ({ status, headers: { 'Content-Type': 'text/plain' }, body });
  const qlever = (status, exception) => json(status, { query: 'x'.repeat(100_000), status: 'ERROR', exception });
  const brokenOff = (reason) => ({
    body: `{"head":{"vars":["v0"]},"results":{"bindings":[{"v0"\n !!!!>># An error has occurred. The error message was:\n${reason}`,
  });
  const TIME_LIMIT = [500, 'The store stopped the query at its time limit'];

  test.each([
    ["QLever's time limit", qlever(429, 'Operation timed out. Last operation: Join'), ...TIME_LIMIT],
    ["QLever's time limit, in the middle of an answer", brokenOff('Operation timed out.'), ...TIME_LIMIT],
    ["GraphDB's time limit", text(503, 'Query interrupted: Query evaluation took too long'), ...TIME_LIMIT],
    [
      'a query that QLever cannot parse',
      qlever(400, 'Not supported: MD5\nat line 1'),
      400,
      'query: Not supported: MD5.',
    ],
    [
      'a failure of QLever',
      qlever(500, `Tried to allocate 8 GB at ${url}`),
      502,
      'Tried to allocate 8 GB at http://….',
    ],
    ['a failure in the middle of an answer', brokenOff('Out of memory'), 502, 'query: Out of memory.'],
    ['JSON without a reason', json(500, null), 502, 'status 500'],
    ["a proxy's limit on requests", text(429, 'Too Many Requests'), 503, 'does not answer'],
  ])('%s', async (_, answer, status, words) => {
    store.alter = (query) => (isOfTitles(query) ? answer : undefined);
    expect(await ask(titles())).toEqual([status, expect.stringContaining(words)]);
  });
});

describe('GraphDB', () => {
  const cuttingAt = (most) => (_, answer) => {
    const { head, results } = JSON.parse(answer.body);
    // Oxigraph does not keep the branches of a UNION in order.
    const rows = results.bindings.toSorted((a, b) => ('end' in a) - ('end' in b));
    const body = JSON.stringify({ head, results: { bindings: rows.slice(0, most) } });
    return { headers: { ...answer.headers, Server: 'GraphDB/10.8.0' }, body };
  };

  test.each([titles(), 'SELECT (IRI("a") AS ?iri) {}', 'SELECT ?t { ?s :none ?t }'])(
    'gives all of %s',
    async (query) => {
      store.alter = cuttingAt(10);
      expect(await ask(query)).toEqual(judge(query));
    },
  );

  test('an answer that it cuts without a sign is an error', async () => {
    store.alter = cuttingAt(2);
    expect(await ask(titles())).toEqual([500, expect.stringContaining('at its limit on time or on rows')]);
  });
});
