// What a query can and cannot do to a server whose index is on disk.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { quote } from '../../src/support/serialiser.ts';
import { endpoint } from '../sparql/endpoint.ts';
import { serve } from '../support/cli.ts';
import { book, field } from '../support/records.ts';
import { settings, sparqlPath } from '../support/site.ts';
import { childrenOf, isRunning, openFilesOf, published, scratchOf, soon, times } from './support.ts';

const RECORDS = 20_000;
const TEXTS = ["'); DROP TABLE terms; --", '$1 $c1 ? $$', '"a" \\ \\u0000 %_', "' || version() || '", '["a"]', '< a'];
const next = (i) => field('856', { u: `http://127.0.0.1:8080/ark:99999/b1${(i + 1) % RECORDS}` });
const site = await published(times(RECORDS, (i) => book(`${i}`, TEXTS[i] ?? `Title ${i}`, next(i))));

const LABEL = '<http://www.w3.org/2000/01/rdf-schema#label>';
const PAIRS = `?a ${LABEL} ?x . ?b ${LABEL} ?y`;
const SLOW_TEXT = times(5, () => 0).reduce((text) => `REPLACE(${text}, ".", "$0$0$0$0$0$0$0")`, '?x');
const RUNAWAYS = {
  'an endless join': `ASK { ${PAIRS} . ?c ${LABEL} ?z FILTER (STRLEN(CONCAT(?x, ?y, ?z)) = 0) }`,
  'a path': 'SELECT (COUNT(*) AS ?n) { ?a <http://www.w3.org/2000/01/rdf-schema#seeAlso>+ ?b }',
  'a function of Oxigraph': `ASK { ?a ${LABEL} ?x FILTER (SHA512(${SLOW_TEXT}) = "") }`,
};

async function served(limits) {
  site.configure(settings(`sparql: { ${limits} }`));
  const server = await serve(['--site', site.directory]);
  const ask = async (query, format = 'csv') => {
    const response = await server.get(sparqlPath(query, format));
    return [response.status, await response.text()];
  };
  return { ...server, ask, children: () => childrenOf(server.child.pid, site) };
}

test('a runaway query does not keep others from being answered', async () => {
  const server = await served('timeout: 150, workers: 2');
  const client = new AbortController();
  const runaway = server.request(sparqlPath(RUNAWAYS['an endless join']), { signal: client.signal }).catch(() => {});
  await setTimeout(300);
  expect(await Promise.race([runaway, server.ask('ASK { ?s ?p ?o }')])).toEqual([200, 'true']);
  client.abort();
  await server.stop();
});

test('runaway queries end at the time limit with their processes', async () => {
  const server = await served('timeout: 4, workers: 1');
  for (const [name, query] of Object.entries(RUNAWAYS)) {
    const before = server.children();
    expect(await server.ask(query), name).toEqual([500, expect.stringContaining('time limit of 4 s')]);
    await soon(() => [before.filter(isRunning), scratchOf(site)]).toEqual([[], []]);
    await soon(() => server.ask('ASK { ?s ?p ?o }')).toEqual([200, 'true']);
  }
  await server.stop();
});

test('a query that needs too much memory or disk is told so', async () => {
  const server = await served('memory: 16, timeout: 120, maxResults: 1000000000');
  for (const [query, limit] of [
    [`SELECT * { ${PAIRS} } ORDER BY ?y ?x`, /64 MB .* on temporary files/],
    [`SELECT (GROUP_CONCAT(?y) AS ?all) { ${PAIRS} }`, /memory limit of 16 MB|on temporary files/],
    [`SELECT ?x ("${'x'.repeat(500)}" AS ?long) { ${PAIRS} }`, /result passes the limit of 64 MB/],
  ]) {
    const [status, text] = await server.ask(query);
    expect([status, text.slice(0, 300)], query).toEqual([500, expect.stringMatching(limit)]);
    await soon(() => scratchOf(site).filter((name) => /\/./.test(name))).toEqual([]);
  }
  expect(await server.ask('ASK { ?s ?p ?o }')).toEqual([200, 'true']);
  await server.stop();
  expect(scratchOf(site)).toEqual([]);
});

test('a server that is killed leaves no process or file', async () => {
  const server = await served('workers: 3, maxResults: 1000000000');
  for (const query of [RUNAWAYS['a function of Oxigraph'], `SELECT * { ${PAIRS} }`]) server.ask(query).catch(() => {});
  await soon(() => scratchOf(site).join()).toContain('result');
  const children = server.children();
  expect(children.length).toBeGreaterThan(1);
  server.child.kill('SIGKILL');
  await soon(() => [children.filter(isRunning), scratchOf(site)]).toEqual([[], []]);
});

describe('with the usual limits', () => {
  let server = {};
  beforeAll(async () => {
    server = await served('');
  });

  test('a large result comes from a file, which is closed however the request ends', async () => {
    const query = `SELECT ?x ("${'x'.repeat(1000)}" AS ?long) { ?a ${LABEL} ?x }`;
    const path = sparqlPath(query, 'tsv');
    const files = () => [...openFilesOf(server.child.pid), ...scratchOf(site)].filter((one) => /result-/.test(one));
    const [status, text] = await server.ask(query, 'tsv');
    expect([status, text.split('\n').length]).toEqual([200, RECORDS + 2]);
    const head = await server.request(path, { method: 'HEAD' });
    expect([head.status, head.headers.get('Content-Length')]).toEqual([200, String(Buffer.byteLength(text))]);
    expect(await server.ask(query, 'html')).toEqual([500, expect.stringContaining('2 MB for a page')]);
    await soon(files).toEqual([]);

    const [unread] = await once(get(server.url + path, { agent: false }), 'response');
    await setTimeout(300);
    expect(files()).toEqual([expect.stringContaining('(deleted)')]);
    unread.on('error', () => {}).destroy();
    for (const ms of [20, 100, 300]) await server.request(path, { signal: AbortSignal.timeout(ms) }).catch(() => {});
    await server.ask('ASK {}');
    await soon(files).toEqual([]);
  });

  test.each([...TEXTS, 'a\0b'])('%j stays text, in the data and in a query', async (text) => {
    const given = quote(text);
    const [, json] = await server.ask(
      `SELECT ?all (COUNT(?s) AS ?n) {
        { SELECT (GROUP_CONCAT(?v; separator=${given}) AS ?all) { VALUES ?v { ${given} ${given} } } }
        OPTIONAL { ?s ${LABEL} ${given}, ?x
          FILTER (CONTAINS(?x, ${given}) && ?x IN (${given}) && MD5(CONCAT(?x, "")) = MD5(${given})) } } GROUP BY ?all`,
      'json',
    );
    expect(JSON.parse(json).results.bindings).toMatchObject([
      { all: { value: text.repeat(3) }, n: { value: TEXTS.includes(text) ? '1' : '0' } },
    ]);
  });

  test('a query that is too deep for DuckDB is told of the limit', async () => {
    const binds = times(1200, (i) => `BIND(1 AS ?${i})`).join('');
    const response = await server.request('/sparql', {
      method: 'POST',
      body: new URLSearchParams({ query: `ASK { ${binds} }` }),
    });
    expect([response.status, await response.text()]).toEqual([500, expect.stringContaining('limit on nesting')]);
  });

  test('a query reaches no file and no other server', async () => {
    const other = await endpoint();
    const file = site.write('private.nt', '<urn:a> <urn:b> "private" .');
    const written = join(site.directory, 'written');
    for (const iri of [pathToFileURL(file).href, other.url]) {
      expect(await server.ask(`ASK FROM <${iri}> { ?s ?p ?o }`)).toEqual([200, 'false']);
      expect(await server.ask(`ASK { GRAPH <${iri}> { ?s ?p ?o } }`)).toEqual([200, 'false']);
      expect((await server.ask(`ASK { SERVICE <${iri}> { ?s ?p ?o } }`))[0]).toBe(400);
    }
    for (const query of [
      `SELECT (<read_text>("${file}") AS ?text) {}`,
      `SELECT (read_text("${file}") AS ?text) {}`,
      `ASK {}; COPY terms TO '${written}'`,
    ]) {
      expect((await server.ask(query))[0], query).toBe(400);
    }
    expect([other.queries, existsSync(written)]).toEqual([[], false]);
  });
});
