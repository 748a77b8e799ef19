import { createHash } from 'node:crypto';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { TestMirror } from '../mirror/mirror.ts';
import { book, field } from '../support/records.ts';
import { TestSite, tempDir } from '../support/site.ts';

const BASE = "https://data.example.org/o'neill";
const ALL = '/dumps/all.parquet';
const duckdb = await (await DuckDBInstance.create()).connect();
await duckdb.run("SET TimeZone = 'UTC'");

/** Downloads a file, and runs a query in which FILE stands for it. */
async function query(response, sql = 'FROM FILE') {
  expect(response.status).toBe(200);
  const path = join(tempDir(), 'download.parquet');
  writeFileSync(path, Buffer.from(await response.arrayBuffer()));
  return (await duckdb.runAndReadAll(sql.replace('FILE', `'${path}'`))).getRowObjectsJson();
}
const typesIn = async (response) =>
  Object.fromEntries((await query(response, 'DESCRIBE FROM FILE')).map((one) => [one.column_name, one.column_type]));
const labelsIn = async (response) => (await query(response)).flatMap(({ label }) => label);
const filesOf = (site) => readdirSync(join(site.data, 'dumps')).filter((name) => !/\.(segments|jsonl?)$/.test(name));

/** Lists the child processes that start during the rest of a test. Each build has one. */
function watchBuilds() {
  const children = [];
  const note = ({ process }) => children.push(process);
  subscribe('child_process', note);
  onTestFinished(() => void unsubscribe('child_process', note));
  return children;
}
const begun = (builds) => vi.waitUntil(() => builds[0], { interval: 1, timeout: 50_000 });

describe('with the bundled model', async () => {
  const site = new TestSite(`baseUrl: ${BASE}
datasets: { atlases: { query: atlas, license: "https://example.org/terms" }, none: { query: nothing } }`);
  await site.publish([
    book(
      '1',
      'Atlas "maior" Łódź 𠮷',
      field('100', { a: 'Blaeu, Joan', 0: 'http://id.example.org/blaeu' }),
      field('260', { c: '1662' }),
      field('700', { a: 'Hondius', 4: 'egr' }),
      field('999', { a: 'Private' }),
    ),
    book('2', 'A map', field('773', { w: '1' })),
  ]);
  const web = await site.start();
  const [first, second] = site.read((catalogue) => [...catalogue.entries()]);

  test('a file is made when it is first asked for, and requests share the build', async () => {
    const builds = watchBuilds();
    await web.get('/datasets/all', 'application/json');
    expect([builds.length, filesOf(site)]).toEqual([0, []]);
    const responses = await Promise.all([ALL, ALL, '/dumps/none.parquet', ALL].map((path) => web.get(path)));
    expect(await Promise.all(responses.map(async (one) => (await query(one)).length))).toEqual([2, 2, 0, 2]);
    await web.get(ALL);
    expect([builds.length, filesOf(site).length]).toEqual([2, 2]);
    expect((await web.get('/dumps/other.parquet')).status).toBe(404);
  });

  test('a row has typed values, lists, and links with their labels', async () => {
    const rows = await query(await web.get(ALL));
    expect(Object.keys(rows[0]).slice(0, 4)).toEqual(['id', 'sourceName', 'datasets', 'datestamp']);
    expect(rows).toMatchObject([
      {
        id: first.iri,
        sourceName: first.source,
        datasets: expect.arrayContaining(['all', 'atlases']),
        type: [{ uri: 'https://schema.org/Book', label: 'Book' }],
        label: 'Atlas "maior" Łódź 𠮷',
        title: ['Atlas "maior" Łódź 𠮷'],
        creator: [{ uri: 'http://id.example.org/blaeu', label: 'Blaeu, Joan' }],
        year: 1662,
        subject: null,
        roles: [{ role: 'egr', uri: null, label: 'Hondius' }],
      },
      { id: second.iri, year: null, isPartOf: [{ uri: first.iri, label: first.label }] },
    ]);
    expect(JSON.stringify(rows)).not.toMatch(/Private|role_/);
    expect(await labelsIn(await web.get('/dumps/atlases.parquet'))).toEqual([first.label]);
  });

  test('the metadata has the licences and the generation', async () => {
    const sql = 'SELECT decode(key) AS key, decode(value) AS value FROM parquet_kv_metadata(FILE)';
    const pairs = await query(await web.get('/dumps/atlases.parquet'), sql);
    const { id, licenses } = await (await web.get('/datasets/atlases', 'application/json')).json();
    expect(licenses).toHaveLength(2);
    expect(Object.fromEntries(pairs.map(({ key, value }) => [key, value]))).toEqual({
      dataset: id,
      license: licenses.join(' '),
      generation: '1',
      published: web.live.catalogue.generation().committedAt,
    });
  });

  test('HEAD, ETag and Range work, and only a download from the start is counted', async () => {
    const count = vi.spyOn(web.live.usage, 'count');
    const whole = Buffer.from(await (await web.get(ALL)).arrayBuffer());
    const etag = `"${createHash('sha256').update(whole).digest('hex')}"`;
    expect(Object.fromEntries((await web.request(ALL, { method: 'HEAD' })).headers)).toMatchObject({
      etag,
      'content-length': `${whole.length}`,
      'content-type': 'application/vnd.apache.parquet',
      link: expect.stringContaining('rel="license"'),
    });
    expect((await web.request(ALL, { headers: { 'If-None-Match': etag } })).status).toBe(304);
    const end = await web.request(ALL, { headers: { Range: 'bytes=-4' } });
    expect([end.status, await end.text()]).toEqual([206, 'PAR1']);
    expect(count.mock.calls).toEqual([['dumps', 'all']]);
  });

  test('a mirror makes the same bytes', async () => {
    const mirror = new TestMirror(site);
    await mirror.pull();
    const [ours, theirs] = await Promise.all([web, mirror.open()].map((one) => one.get(ALL)));
    expect([theirs.status, theirs.headers.get('ETag')]).toEqual([200, ours.headers.get('ETag')]);
  });

  test.each([
    ['en', 'As a table'],
    ['nl', 'Als tabel'],
  ])('the page in %s shows how to open it, with the address as one string', async (language, heading) => {
    const page = (await (await web.get(`/datasets/atlases?lang=${language}`)).text()).replaceAll('&#39;', "'");
    const url = "'https://data.example.org/o%27neill/dumps/atlases.parquet'";
    for (const text of [heading, `SELECT * FROM ${url}`, `read_parquet(${url})`]) expect(page).toContain(text);
  });
});

test("a site's own models give the columns", async () => {
  const head = 'shapeID,field,propertyID,repeatable,valueNodeType,valueDataType,valueShape,internal';
  const site = new TestSite(
    'sources: { objects: { fix: a.fix, id: _id, shoulder: b1 }, loans: { fix: b.fix, id: _id, shoulder: c1 } }',
    {
      'a.fix': 'use_model(a)',
      'b.fix': 'use_model(b)',
      'models/a.csv': `${head}
      Object,ID,dc:identifier,false
      ,isbn,bf:isbn,false
      ,oldIsbn,bf:isbn,false
      ,year,dc:date,false,,xsd:gYear
      ,day,dct:created,false,,xsd:date
      ,seen,dct:modified,false,,xsd:dateTime
      ,pages,schema:numberOfPages,true,,xsd:integer
      ,weight,schema:weight,false,,xsd:decimal
      ,isFree,schema:isAccessibleForFree,false,,xsd:boolean
      ,size,dct:extent,false,,xsd:integer
      ,binder,schema:maker,false,IRI literal
      ,price,schema:price,false,,,,true
      ,box,schema:location,false,,,Box
      Box,name,schema:name,false
      ,code,schema:serialNumber,false,,,,true
      ,within,schema:containedInPlace,false,,,Box`,
      'models/b.csv': `${head}\nLoan,size,dct:extent,true\n,binder,schema:maker,false`,
    },
  );
  const object = {
    ...{ _id: 'a', ID: 'x\ud800y', isbn: '1', oldIsbn: '2', year: '-0195', day: '1662-03-01+02:00', pages: [3, 4] },
    ...{ seen: '2001-02-03T04:05:06+01:00', weight: '1.5', isFree: 'true', size: 7, binder: 'Magnus', price: 'Secret' },
    box: { name: 'Box', code: 'Secret', within: { name: 'Shelf', within: { uri: 'http://example.org/room' } } },
  };
  await site.publish(JSON.stringify(object), { source: 'objects', name: 'a.jsonl' });
  await site.publish('{"_id": "b", "size": ["large"], "binder": "Anon"}', { source: 'loans', name: 'b.jsonl' });
  const web = site.open();
  const types = await typesIn(await web.get(ALL));
  expect(Object.keys(types).slice(4).join(' ')).toBe(
    'ID_ isbn year day seen pages weight isFree size binder box roles',
  );
  expect(types).toMatchObject({ year: 'INTEGER', day: 'DATE', pages: 'BIGINT[]', size: 'VARCHAR[]' });
  const rows = await query(await web.get(ALL));
  expect(rows).toMatchObject([
    {
      ...{ ID_: expect.stringMatching(/^x.?y$/), isbn: ['1', '2'], year: -195, day: '1662-03-01', pages: ['3', '4'] },
      ...{ weight: 1.5, isFree: true, size: ['7'], binder: { uri: null, label: 'Magnus' } },
      box: { name: 'Box', within: { name: 'Shelf', within: { uri: 'http://example.org/room' } } },
    },
    { sourceName: 'loans', size: ['large'], binder: { uri: null, label: 'Anon' }, box: null },
  ]);
  expect(Date.parse(rows[0].seen)).toBe(Date.parse(object.seen));
  expect(JSON.stringify(rows)).not.toMatch(/Secret|code/);
});

describe('a file belongs to one generation', async () => {
  const site = new TestSite();
  await site.publish(['1', '2', '3', '4'].map((id) => book(id)));
  const web = site.open();
  const arks = site.read((catalogue) => [...catalogue.entries()].map(({ iri }) => iri));

  test('after a take-down, the old file is not served and is deleted', async () => {
    expect(await labelsIn(await web.get(ALL))).toHaveLength(4);
    const [old] = filesOf(site);
    await site.withdraw(arks[0]);
    expect(await labelsIn(await web.get(ALL))).toEqual(['Title 2', 'Title 3', 'Title 4']);
    expect(filesOf(site)).toEqual([expect.not.stringContaining(old)]);
  });

  test('an erasure deletes it, and what a crash left of another', async () => {
    writeFileSync(join(site.data, 'dumps/crashed.partial'), 'Title 2');
    await site.erase(arks[1]);
    expect(filesOf(site)).toEqual([]);
  });

  test('a take-down during the build makes it start again', async () => {
    const builds = watchBuilds();
    const response = web.get(ALL);
    await begun(builds);
    await site.withdraw(arks[2]);
    expect(await labelsIn(await response)).toEqual(['Title 4']);
    expect([builds.length, filesOf(site).length, web.log]).toEqual([2, 1, []]);
  });

  test('it is made again if its folder is deleted', async () => {
    rmSync(join(site.data, 'dumps'), { recursive: true });
    expect(await labelsIn(await web.get(ALL))).toEqual(['Title 4']);
  });

  test('a client that leaves gets no open file, and the build goes on', async () => {
    await site.reinstate(arks[0]);
    const [builds, client] = [watchBuilds(), new AbortController()];
    const response = web.request(ALL, { signal: client.signal });
    await begun(builds);
    client.abort();
    expect([(await response).status, filesOf(site).length]).toEqual([408, 1]);
  });

  test('a build that fails is logged, and is not repeated at once', async () => {
    const builds = watchBuilds();
    const response = web.get('/dumps/catalogue.parquet');
    await begun(builds);
    builds[0].kill('SIGKILL');
    for (const { status, headers } of [await response, await web.get('/dumps/catalogue.parquet')]) {
      expect([status, headers.get('Retry-After')]).toEqual([503, '60']);
    }
    expect([builds.length, web.log]).toEqual([1, [expect.stringContaining('catalogue could not be made')]]);
  });
});
