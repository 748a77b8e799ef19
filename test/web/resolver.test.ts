import { once } from 'node:events';
import { get as httpGet } from 'node:http';
import { describe, expect, test } from 'vitest';
import { readUsage } from '../../src/server/usage.ts';
import { listen } from '../../src/web/server.ts';
import { atEnd } from '../support/clean-up.ts';
import { linesOf, readGraph } from '../support/graphs.ts';
import { book, deletion, field } from '../support/records.ts';
import { settings, TestSite } from '../support/site.ts';

const ARK = '/ark:99999/b11';
const HANDLE = 'https://hdl.example.org/1/a+b?c';
const BROWSER = 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8';

async function opened(yaml, records = [book('1'), book('a/b c')]) {
  const site = new TestSite(yaml);
  await site.publish(records);
  return { site, ...site.open() };
}

const redirect = (response) => `${response.status} ${response.headers.get('Location')}`;

const { site, get, request } = await opened(settings('name: Test Library\nbaseUrl: https://data.example.org'), [
  book('1', 'Atlas', field('100', { a: 'Blaeu' }), field('999', { a: 'Private note' })),
  book('2', 'Secret title'),
  book('a+b'),
  book('h', 'Handle', field('024', { a: HANDLE })),
  book('q', 'Part', field('024', { a: 'https://data.example.org/ark:99999/b11/part' })),
]);
await site.publish([deletion('2')]);

describe('resolving', () => {
  test.each([
    ...['/ark:/99999/b11', '/ARK:99999/b11', '/ark%3A99999/b11', '/ark:99999/b-1-1', '/ark:99999//b11./'],
    ...['/ark:99999/b11/page/3', '/ark:99999/b11.v2', '/ark:99999/b11?utm_source=x'],
  ])('%s', async (path) => {
    expect(redirect(await get(path))).toBe(`303 ${ARK}.html`);
  });

  test('a plus is not a space', async () => {
    expect(redirect(await get('/ark:99999/b1a+b'))).toBe('303 /ark:99999/b1a+b.html');
  });

  test('the longest ARK wins', async () => {
    const found = await get('/ark:99999/b11/part/1', 'text/turtle');
    expect(await (await get(found.headers.get('Location'))).text()).toContain('"Part"');
  });

  test.each([
    ['/ark:99999/B11', 404],
    ['/ark:99999/b11%00', 404],
    ['/ark:99999/', 404],
    ['/ark:hello/x', 400],
    [`/ark:99999/${'x'.repeat(5000)}`, 414],
    ['/records', 400],
    ['/records?id=urn:none', 404],
    ['/records?id=%FF%', 404],
    ['/nothing', 404],
  ])('case %# is refused', async (path, status) => {
    const response = await get(path);
    expect([response.status, response.headers.get('Access-Control-Allow-Origin')]).toEqual([status, '*']);
  });

  test('another NAAN goes to the global resolver', async () => {
    expect(redirect(await get('/ark:/12148/x-1?info'))).toBe('302 https://n2t.net/ark:12148/x1?info');
  });

  test('the well-known path gives the root', async () => {
    const response = await get('/.well-known/ark');
    expect(response.headers.get('Content-Type')).toMatch(/^text\/plain/);
    expect(await response.text()).toBe('/\n');
  });

  test('nothing can be written', async () => {
    expect((await request(ARK, { method: 'DELETE' })).status).toBe(405);
  });

  test('a withdrawn record is gone, and none of its text shows', async () => {
    for (const ending of ['', '.html', '.ttl', '.marcxml', '?info']) {
      const response = await get(`/ark:99999/b12${ending}`, BROWSER);
      expect(response.status).toBe(ending === '?info' ? 200 : 410);
      const text = await response.text();
      expect(text).toContain('withdrawn on');
      expect(text).not.toContain('Secret');
    }
  });

  test.each(['?info', '?', '??', '/page/3?info'])('%s describes the ARK', async (inflection) => {
    const response = await get(ARK + inflection);
    expect(response.headers.get('Link')).toBe(`<${ARK}>; rel="describes"`);
    expect(await response.text()).toMatch(
      /^erc:\nwho: Blaeu\nwhat: Atlas\nwhen: .+\nwhere: https:\/\/data\.example\.org\/ark:99999\/b11\nerc-support:\nwho: Test Library\nwhat: .+\nwhen: \d{8}\nwhere: .+\n$/,
    );
  });

  test('an identifier that is not our ARK has the same documents', async () => {
    const found = await get(`/records?id=${encodeURIComponent(HANDLE)}`, 'text/turtle');
    expect(found.status).toBe(303);
    expect(await (await get(found.headers.get('Location'))).text()).toContain(`<${HANDLE}>`);
  });
});

describe('negotiation', () => {
  test.each([
    [BROWSER, 'html'],
    ['*/*', 'html'],
    ['text/html, image/gif, *; q=.2, */*; q=.2', 'html'],
    ['TEXT/Turtle; charset=utf-8', 'ttl'],
    ['application/ld+json;profile="http://a.org/x,y";q=0.9, text/turtle;q=0.8', 'jsonld'],
    ['application/json', 'jsonld'],
    ['application/n-triples', 'nt'],
    ['text/n3', 'n3'],
    ['text/turtle;q=0.1, application/rdf+xml;q=0.5', 'rdf'],
    ['application/marcxml+xml', 'marcxml'],
    ['text/html;q=0, */*', 'ttl'],
  ])('%s', async (accept, extension) => {
    const response = await get(ARK, accept);
    expect(redirect(response)).toBe(`303 ${ARK}.${extension}`);
    expect(Object.fromEntries(response.headers)).toMatchObject({ vary: 'Accept', 'access-control-allow-origin': '*' });
  });

  test.each(['jsonld', 'application/ld+json'])('format=%s overrides the header', async (format) => {
    expect(redirect(await get(`${ARK}?format=${format}`, BROWSER))).toBe(`303 ${ARK}.jsonld`);
  });

  test('a refusal lists what is on offer', async () => {
    const [byHeader, byName] = [await get(ARK, 'image/png'), await get(`${ARK}?format=png`)];
    expect([byHeader.status, await byHeader.text()]).toEqual([406, expect.stringContaining('text/turtle')]);
    expect([byName.status, await byName.text()]).toEqual([400, expect.stringContaining('turtle')]);
  });
});

describe('documents', () => {
  test.each([
    ['ttl', 'turtle', 'text/turtle; charset=utf-8'],
    ['jsonld', 'jsonld', 'application/ld+json'],
    ['nt', 'ntriples', 'application/n-triples'],
    ['n3', 'n3', 'text/n3; charset=utf-8'],
    ['rdf', 'rdfxml', 'application/rdf+xml'],
  ])('.%s holds the triples', async (extension, syntax, type) => {
    const response = await get(`${ARK}.${extension}`);
    const iri = `https://data.example.org${ARK}`;
    expect(response.headers.get('Content-Type')).toBe(type);
    expect(await readGraph(await response.text(), syntax)).toEqual(
      linesOf([
        [iri, 'http://www.w3.org/2000/01/rdf-schema#label', { text: 'Atlas' }],
        [iri, 'http://purl.org/dc/elements/1.1/creator', { text: 'Blaeu' }],
        [iri, 'http://rdfs.org/ns/void#inDataset', 'https://data.example.org/datasets/all'],
        [iri, 'http://rdfs.org/ns/void#inDataset', 'https://data.example.org/datasets/catalogue'],
      ]),
    );
  });

  test('MARC-XML is the public view', async () => {
    const text = await (await get(`${ARK}.marcxml`)).text();
    expect(text).toContain('<subfield code="a">Atlas</subfield>');
    expect(text).not.toContain('Private');
  });

  test('an ETag lasts until its record changes', async () => {
    const { site, request } = await opened();
    const etag = (await request(`${ARK}.ttl`, { method: 'HEAD' })).headers.get('ETag');
    const status = async (path) => (await request(path, { headers: { 'If-None-Match': `"x", W/${etag}` } })).status;
    await site.publish([book('2')]);
    expect([await status(`${ARK}.ttl`), await status(`${ARK}.nt`)]).toEqual([304, 200]);
    await site.publish([book('1', 'Changed')]);
    expect(await status(`${ARK}.ttl`)).toBe(200);
  });
});

describe('settings', () => {
  test('landingPage takes browsers, and only browsers', async () => {
    const { get } = await opened(settings('', 'landingPage: "https://opac.example.org/?id={id}"'));
    expect(redirect(await get('/ark:99999/b1a=2Fb=20c', BROWSER))).toBe('303 https://opac.example.org/?id=a%2Fb%20c');
    expect(redirect(await get(ARK, 'text/turtle'))).toBe(`303 ${ARK}.ttl`);
    expect((await get(`${ARK}.html`, BROWSER)).status).toBe(200);
  });

  test('fallback takes names that were never held, and not withdrawn ones', async () => {
    const { site, get } = await opened(settings('ark: { fallback: "https://opac.example.org/{id}" }'));
    await site.publish([deletion('1')]);
    expect(redirect(await get('/ark:99999/b1x=2Dy'))).toBe('302 https://opac.example.org/x-y');
    expect([(await get(ARK)).status, (await get('/ark:99999/c17')).status]).toEqual([410, 404]);
  });

  test('a wrong check character is told', async () => {
    const { get } = await opened(settings('', 'shoulder: fk4, checkCharacter: true'), [book('gt78t')]);
    expect((await get('/ark:99999/fk4gt78tq')).status).toBe(303);
    expect(await (await get('/ark:99999/fk4gt87tq')).text()).toContain('mistyped');
  });

  test('a baseUrl with a path works whether or not a proxy removes it', async () => {
    const { get } = await opened(settings('baseUrl: https://example.org/data/'));
    for (const path of [ARK, `/data${ARK}`]) expect(redirect(await get(path))).toBe(`303 /data${ARK}.html`);
    expect(await (await get('/data')).text()).toContain('href="/data/sparql"');
  });
});

describe('over HTTP', async () => {
  const own = new TestSite(`
baseUrl: http://127.0.0.1:8080/data
sources:
  catalogue: { shoulder: b1 }
  linked: { shoulder: c1, fix: small.fix }
datasets: { whole: { query: whole } }`);
  const part = book('2', 'A part', field('773', { t: 'Whole', w: '1' }));
  await own.publish([book('1', 'The whole 東京'), part, book('a-3'), book('4')], { source: 'catalogue' });
  await own.publish([book('1', 'Its own', field('024', { a: 'https://example.org/ark:99999/b12.nt' }))], {
    source: 'linked',
  });
  await own.withdraw('ark:99999/b14');
  const logged = [];
  const web = own.open({ logRequest: (line) => logged.push(line) });
  const listener = await listen('127.0.0.1', 0);
  listener.serve(web.app);
  atEnd(() => listener.close());

  async function ask(path, headers = {}) {
    const [response] = await once(httpGet(listener.url + path, { headers }), 'response');
    const { date, connection, 'keep-alive': _, ...rest } = response.headers;
    return { status: response.statusCode, headers: rest, body: Buffer.concat(await response.toArray()).toString() };
  }

  test.each(['b11', 'b12', 'b1a=2D3', 'b14', 'b19', 'b1-1'])(
    '%s is answered in one look-up just as it is from its whole entry, which a query calls for',
    async (name) => {
      for (const end of ['', '.ttl', '.nt', '.rdf', '.n3', '.jsonld', '.html', '.x', '/page']) {
        const accepts = end ? ['*/*'] : ['', 'text/html', 'text/turtle;q=0.5, application/ld+json', 'image/png'];
        for (const accept of accepts) {
          const path = `/data/ark:99999/${name}${end}`;
          // A page repeats its query in its links, but never this parameter.
          const [short, long] = await Promise.all([ask(path, { accept }), ask(`${path}?lang=xx`, { accept })]);
          expect(short).toEqual(long);
          expect(short.headers).toMatchObject({
            'access-control-allow-origin': '*',
            'x-content-type-options': 'nosniff',
          });
        }
      }
    },
  );

  test('a request that fails does not fail those that arrive with it', async () => {
    const responses = await Promise.all(['b19', 'b11', 'b14', 'b11.ttl'].map((name) => web.get(`/ark:99999/${name}`)));
    expect(responses.map(({ status }) => status)).toEqual([404, 303, 410, 200]);
  });

  test('answers are logged and counted', async () => {
    const counts = () => {
      web.live.usage.save();
      const rows = readUsage(own.data).filter(({ dataset }) => dataset === 'whole');
      return ['ark', 'documents'].map((name) => rows.find(({ channel }) => channel === name)?.count ?? 0);
    };
    const before = counts();
    await ask('/data/ark:99999/b11');
    await ask('/data/ark:99999/b11.ttl');
    expect(counts()).toEqual(before.map((count) => count + 1));
    expect(logged.slice(-2)).toMatchObject([
      { path: '/ark:99999/b11', status: 303 },
      { path: '/ark:99999/b11.ttl', status: 200 },
    ]);
  });

  test('a conditional request is answered without the document', async () => {
    const { headers } = await ask('/ark:99999/b11.ttl');
    expect(await ask('/ark:99999/b11.ttl', { 'if-none-match': headers.etag })).toMatchObject({ status: 304, body: '' });
  });

  test('a withdrawal shows at once', async () => {
    expect((await ask('/ark:99999/b11.ttl')).status).toBe(200);
    await own.withdraw('ark:99999/b11');
    for (const path of ['/ark:99999/b11', '/ark:99999/b11.ttl']) expect((await ask(path)).status).toBe(410);
  });
});
