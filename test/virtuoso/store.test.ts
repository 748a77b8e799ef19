// These have a Virtuoso of their own, which they may kill.
import { beforeEach, expect, test, vi } from 'vitest';
import { Catalogue } from '../../src/catalogue/catalogue.ts';
import { openCatalogue } from '../../src/catalogue/open.ts';
import { writeState } from '../../src/catalogue/state.ts';
import { derive } from '../../src/channels/channels.ts';
import { sparqlChannel } from '../../src/channels/sparql/channel.ts';
import { accessOf, StoreClient } from '../../src/channels/sparql/remote/client.ts';
import { drop, updateStore } from '../../src/channels/sparql/remote/update.ts';
import { scrub } from '../../src/publish/withdraw.ts';
import { loadSite } from '../../src/site/site.ts';
import { sparqlGraph } from '../support/channels.ts';
import { linesOf } from '../support/graphs.ts';
import { book, field } from '../support/records.ts';
import { atEnd, settings, sparqlPath, TestSite, tempDir } from '../support/site.ts';
import { startVirtuoso } from '../support/virtuoso.ts';
import { proxyTo } from './proxy.ts';

const MAX_ROWS = 2000;
const virtuoso = await startVirtuoso(tempDir(), 64, { maxRows: MAX_ROWS });
atEnd(virtuoso.kill);
// For the tests' own updates, and for a proxy that has checked an account itself.
await virtuoso.sql('GRANT SPARQL_UPDATE TO "SPARQL"; checkpoint;');
const proxy = await proxyTo(virtuoso.url);
beforeEach(() => void Object.assign(proxy, { seen: [], before: undefined }));

const books = (count, title) => Array.from({ length: count }, (_, i) => book(`${i}`, `${title} ${i}`));
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 100 });
const isPost = ({ path, body }) => path.includes('graph=') && body.length > 0;

let sites = 0;
function siteOn(more = {}) {
  const store = { ...virtuoso.settings, graphPrefix: `urn:site${++sites}:`, ...more };
  const site = new TestSite(settings(`sparql: ${JSON.stringify({ store }).replaceAll(virtuoso.url, proxy.url)}`));
  return Object.assign(site, { prefix: store.graphPrefix });
}

/** What follows a publish by the command. It gives the warnings. */
async function derived(site) {
  const warnings = [];
  await derive(loadSite(site.directory), (_, reason) => warnings.push(reason));
  return warnings;
}

async function served(records, { onTestFinished }) {
  const site = siteOn();
  await site.publish(records);
  const web = await site.start();
  onTestFinished(() => web.live.close());
  const ask = async (query) => {
    const response = await web.get(sparqlPath(query, query.includes('DESCRIBE') ? 'ntriples' : 'csv'));
    return [response.status, await response.text()];
  };
  const isCurrent = () => eventually(async () => expect(await sparqlGraph(web)).toEqual(linesOf(site.triples())));
  return { site, web, ask, isCurrent };
}

async function directly(query) {
  const response = await fetch(`${virtuoso.url}/sparql`, {
    method: 'POST',
    body: new URLSearchParams({ query, format: 'json' }),
  });
  return (await response.json()).results.bindings;
}

async function graphsWith(text) {
  const rows = await directly(
    `SELECT DISTINCT ?g { GRAPH ?g { ?s <http://www.w3.org/2000/01/rdf-schema#label> "${text}" } }`,
  );
  return rows.map(({ g }) => g.value).sort();
}

function forgetPatches(site) {
  const database = openCatalogue(site.data);
  database.exec('DELETE FROM patches');
  database.close();
}

test('killed in the middle of a patch, the store shows none of it, and the patch is finished later', async (context) => {
  const { site, web, ask, isCurrent } = await served(books(50, 'First'), context);
  // The old titles have been deleted by now, and the new ones are yet to come.
  const killed = new Promise((resolve) => {
    proxy.before = async (request, response) => {
      if (!isPost(request)) return;
      await virtuoso.kill();
      proxy.before = (later, answer) => isPost(later) && answer.writeHead(503).end();
      response.writeHead(502).end();
      resolve();
    };
  });
  await site.publish(books(50, 'Second'));
  await killed;
  expect(await derived(site)).toEqual([expect.stringMatching(/The SPARQL store at .* cannot be reached/)]);
  expect(await ask('ASK {}')).toEqual([503, expect.not.stringContaining('127.0.0.1')]);
  expect((await (await web.get('/health')).json()).status).toBe('degraded');

  await virtuoso.restart();
  expect([await graphsWith('First 1'), await graphsWith('Second 1')]).toEqual([[], []]);
  // A mirror reads the store as it is, and writes nothing.
  const catalogue = new Catalogue(site.data);
  const mirror = sparqlChannel.follower({
    site: { ...loadSite(site.directory), mirrorOf: 'http://127.0.0.1/' },
    catalogue,
    log() {},
  });
  context.onTestFinished(() => [mirror.close(), catalogue.close()]);
  await mirror.follow(catalogue.generation());
  const query = { text: 'ASK { ?s ?p "Second 1" }', base: 'urn:a', format: 'csv' };
  await expect(mirror.current.pool.run(query)).rejects.toThrow('being updated');

  proxy.before = undefined;
  await isCurrent();
  expect(await graphsWith('Second 1')).toEqual([`${site.prefix}a`]);
  expect(String(Buffer.from(await mirror.current.pool.run(query)))).toBe('true');
  expect(mirror.state(catalogue.generation()).state).toBe('ready');
});

test('the old graph answers during a full load, and after one that was killed', async (context) => {
  const site = siteOn();
  await site.publish(books(120, 'Old'));
  await derived(site);
  const old = linesOf(site.triples());
  await site.publish(books(120, 'New'));
  forgetPatches(site);

  proxy.before = async (request) => {
    if (!isPost(request)) return;
    // The client repeats a request when a kept connection closes.
    proxy.before = undefined;
    await directly(`INSERT DATA { GRAPH <${site.prefix}b> { <urn:left> <urn:by> "a crash" } }`);
    await virtuoso.kill();
  };
  expect(await derived(site)).toEqual([expect.stringContaining('cannot be reached')]);
  await virtuoso.restart();

  let goOn = null;
  const isLoading = new Promise((reached) => {
    const held = new Promise((resolve) => (goOn = resolve));
    proxy.before = (request) => isPost(request) && (reached() ?? held);
  });
  const web = await site.start();
  context.onTestFinished(() => web.live.close());
  await isLoading;
  expect(await sparqlGraph(web)).toEqual(old);
  goOn();
  await web.live.follow();
  expect(await sparqlGraph(web)).toEqual(linesOf(site.triples()));
  expect([await graphsWith('Old 1'), await graphsWith('New 1')]).toEqual([[], [`${site.prefix}b`]]);
});

test('a new baseUrl leaves no graph behind', async () => {
  const site = siteOn({ graphPrefix: undefined });
  await site.publish([book('1', 'Moving')]);
  await derived(site);
  await derive({ ...loadSite(site.directory), baseUrl: 'https://new.example.org' }, () => {});
  expect(await graphsWith('Moving')).toEqual(['urn:pressmark:graph:a']);
});

test('a large graph is dropped in bounded steps', async () => {
  const site = siteOn();
  await site.publish(books(25, 'Large'));
  await derived(site);
  proxy.seen = [];
  await drop(new StoreClient(accessOf(loadSite(site.directory))), `${site.prefix}a`, 10);
  expect(await graphsWith('Large 1')).toEqual([]);
  // 25 labels and 50 memberships, and the first request is asked to sign in.
  expect(proxy.seen.filter((request) => /DELETE.*LIMIT 10/.test(request))).toHaveLength(3 + 5 + 1);
});

test('a load of which the store takes only a part is not swapped in', async () => {
  const site = siteOn();
  await site.publish(books(3, 'Cut'));
  proxy.before = (request) => {
    if (isPost(request)) request.body = request.text.split('\n').slice(0, 4).join('\n');
  };
  expect(await derived(site)).toEqual([expect.stringContaining('was sent 3 records and shows 0')]);
  expect(proxy.seen.join()).not.toContain('INSERT');
});

test('a query that a patch overtakes is run again', async (context) => {
  const { site, web, ask } = await served(books(2, 'Before'), context);
  proxy.before = async ({ text }, response) => {
    if (!text.includes('FROM')) return;
    proxy.before = undefined;
    await site.publish(books(2, 'After'));
    await web.live.follow();
    response.end('{"results":{"bindings":[]}}');
  };
  expect(await ask('ASK { ?s ?p "After 1" }')).toEqual([200, 'true']);
});

test('a wiped store is loaded again, and that of another catalogue is left alone', async (context) => {
  const { site, isCurrent } = await served(books(2, 'Ours'), context);
  for (const name of ['control', 'a']) await directly(`DROP SILENT GRAPH <${site.prefix}${name}>`);
  await isCurrent();

  const other = siteOn({ graphPrefix: site.prefix });
  await other.publish(books(2, 'Theirs'));
  expect(await derived(other)).toEqual([expect.stringMatching(/another catalogue.*graphPrefix/)]);
  await isCurrent();
});

test('an erased record is in no graph, without a full load, or the command says why not', async () => {
  const site = siteOn();
  await site.publish([book('1', 'Secret'), book('2', 'Stays')]);
  await derived(site);
  await directly(
    `INSERT DATA { GRAPH <${site.prefix}b> { <urn:left> <http://www.w3.org/2000/01/rdf-schema#label> "Secret" } }`,
  );
  proxy.before = (_, response) => response.writeHead(503).end();
  await expect(site.erase('ark:99999/b11')).rejects.toThrow(/not yet erased: The SPARQL store.*Run this again/);
  proxy.before = undefined;
  await site.erase('ark:99999/b11');
  expect([await graphsWith('Secret'), await graphsWith('Stays')]).toEqual([[], [`${site.prefix}a`]]);
});

test("a mirror's catalogue is never written to the store, nor answered from another's graphs", async () => {
  const site = siteOn();
  await site.publish([book('1', 'Ours')]);
  const mirror = { ...loadSite(site.directory), mirrorOf: 'http://127.0.0.1/' };
  const database = openCatalogue(site.data);
  const catalogue = new Catalogue(database);
  await scrub(mirror, catalogue, () => {});
  // As for `pressmark query` in a mirror's folder.
  writeState(database, 'mirror', {});
  await expect(updateStore(loadSite(site.directory), catalogue)).rejects.toThrow('yet to load it');
  expect(await graphsWith('Ours')).not.toContain(`${site.prefix}a`);

  const other = siteOn({ graphPrefix: site.prefix });
  await other.publish([book('1', 'Theirs')]);
  await derived(other);
  await expect(updateStore(mirror, catalogue)).rejects.toThrow('does not hold this catalogue');
  database.close();
});

test('the public sees no other graph, and reaches nothing but standard queries', async (context) => {
  const { site, ask } = await served([book('1', 'Public', field('856', { u: 'urn:hidden' }))], context);
  await directly('INSERT DATA { GRAPH <urn:private> { <urn:hidden> <urn:says> "confidential" } }');
  for (const query of [
    'SELECT * { ?s ?p ?o }',
    'SELECT * FROM <urn:private> { ?s ?p ?o }',
    'SELECT * FROM NAMED <urn:private> { GRAPH ?g { ?s ?p ?o } }',
    `SELECT * { GRAPH <${site.prefix}control> { ?s ?p ?o } }`,
    'SELECT * { <urn:hidden> !<urn:none> ?o }',
    'SELECT * { <urn:hidden> <urn:says>+ ?o }',
    'SELECT (IF(EXISTS { <urn:hidden> ?p ?o }, "confidential", "") AS ?seen) {}',
    'SELECT (IF(EXISTS { <urn:hidden> <urn:says>+ ?o }, "confidential", "") AS ?seen) {}',
    'SELECT (IF(EXISTS { <urn:hidden> !<urn:none> ?o }, "confidential", "") AS ?seen) {}',
    'SELECT (IF(EXISTS { SELECT * { <urn:hidden> ?p ?o } }, "confidential", "") AS ?seen) {}',
    'DESCRIBE <urn:hidden>',
    'DESCRIBE ?o { ?s ?p ?o }',
  ]) {
    const [status, text] = await ask(query);
    expect(text, query).not.toMatch(/confidential|serial|openlinksw|urn:site/);
    // Virtuoso itself cannot do this one.
    if (!/EXISTS.*\+/.test(query)) expect(status, query).toBe(200);
  }

  proxy.seen = [];
  for (const query of [
    'DEFINE input:default-graph-uri <urn:private> SELECT * { ?s ?p ?o }',
    'SELECT (bif:length("a") AS ?n) {}',
    'SELECT (<sql:length>("a") AS ?n) {}',
    'SELECT (<urn:function>("a") AS ?n) {}',
    'PREFIX b: <bif:con> SELECT * { ?s ?p ?o . ?o b:tains "public" }',
    'SELECT * { ?s ?p ?o . ?o <\\u0062if:contains> "public" }',
    'SELECT * { ?s <http://www.openlinksw.com/schemas/bif#contains> "public" }',
    'SELECT * { ?s ?p ?o MINUS { SELECT ?s { ?s ?p 1 } GROUP BY ?s } }',
    'SELECT * { ?s ?p ?o OPTION (TRANSITIVE) }',
    `SELECT * { \\u0053ERVICE <${proxy.url}/elsewhere> { ?s ?p ?o } }`,
  ]) {
    expect((await ask(query))[0], query).toBe(400);
  }
  expect(proxy.seen.filter((request) => !request.includes('?entry'))).toEqual([]);
});

test('an answer that the store cuts, or stops at its time limit, is an error', async (context) => {
  const { ask } = await served(books(100, 'Many'), context);
  const pairs = 'SELECT * { ?a ?b ?c . ?d ?e ?f }';
  expect(await ask(pairs)).toEqual([500, expect.stringContaining(`its own limit of ${MAX_ROWS} rows`)]);
  expect((await ask(`${pairs} LIMIT ${MAX_ROWS}`))[0]).toBe(200);
  proxy.before = (request) => {
    request.body = String(request.body).replace('timeout=30000', 'timeout=1000');
  };
  const endless = `SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l
    FILTER (CONCAT(STR(?c), STR(?f), STR(?i), STR(?l)) = "") }`;
  expect(await ask(endless)).toEqual([500, expect.stringContaining('The store stopped the query')]);
});

test.for([
  ['Basic', { username: 'näme', password: 'env:STORE_SECRET' }, `Basic ${btoa('n\xc3\xa4me:zq9:secret')}`],
  ['Bearer', { username: undefined, password: undefined, token: 'env:STORE_SECRET' }, 'Bearer zq9:secret'],
])('%s authentication', async ([scheme, account, expected]) => {
  proxy.before = (request, response) => {
    const { authorization, ...headers } = request.headers;
    const challenge = { 'WWW-Authenticate': `${scheme} realm="a, Digest b"`, 'Content-Type': 'text/plain' };
    if (authorization !== expected) response.writeHead(401, challenge).end(`Not ${authorization}`);
    Object.assign(request, { headers, path: request.path.replace('-auth', '') });
  };
  const site = siteOn(account);
  await site.publish(books(200, scheme));
  process.env.STORE_SECRET = 'zq9:wrong';
  expect(await derived(site)).toEqual([expect.stringMatching(/status 401: Not \w+ …\. Check the account/)]);
  process.env.STORE_SECRET = 'zq9:secret';
  expect(await derived(site)).toEqual([]);
  expect(await graphsWith(`${scheme} 1`)).toEqual([`${site.prefix}a`]);
});

test('a wrong password for Digest is told', async () => {
  process.env.STORE_SECRET = 'zq9:wrong';
  const site = siteOn({ password: 'env:STORE_SECRET' });
  await site.publish(books(1, 'Digest'));
  expect(await derived(site)).toEqual([expect.stringMatching(/status 401.*Check the account/)]);
});
