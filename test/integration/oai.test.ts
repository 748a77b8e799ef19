import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launch, outputOf, pressmark, serve } from '../support/cli.ts';
import { gunzipped } from '../support/graphs.ts';
import { judged } from '../support/judges.ts';
import { errorIn, headersIn, MISTAKES, nextSecond, pagesOf, responseDateIn } from '../support/oai.ts';
import { book, collection, deletion } from '../support/records.ts';
import { BUSY, mockServer, oaiError } from '../support/remote.ts';
import { shared } from '../support/shared.ts';
import { TestSite, tempDir } from '../support/site.ts';

const ARK = 'http://127.0.0.1:8080/ark:99999/b1';
const CORPUS = ['marcxml', 'marc-other'].flatMap((folder) =>
  readdirSync(shared('corpus', folder)).map((name) => shared('corpus', folder, name)),
);

const site = new TestSite('datasets: { maps: { title: Maps & charts, query: "type:Map" }, none: { query: zzzz } }');
const publish = (args, input) => pressmark(['publish', ...args, '--site', site.directory], { input });
await publish(CORPUS);
await publish(['-'], collection([book('gone'), book('x1'), book('x2'), book('x3')]));
await publish(['-'], collection([deletion('gone')]));
const server = await serve(['--site', site.directory]);

const ask = async (query) => (await server.get(`/oai?${query}`)).text();
const liveEntries = (one) => one.read((catalogue) => [...catalogue.entries()].filter(({ source }) => source));

async function expectValid(schema, documents) {
  const folder = tempDir();
  const files = documents.map((_, index) => join(folder, `${index}.xml`));
  for (const [index, file] of files.entries()) writeFileSync(file, documents[index]);
  const env = { ...process.env, XML_CATALOG_FILES: shared('schemas/catalog.xml') };
  const command = ['xmllint', '--nonet', '--noout', '--schema', shared('schemas', schema), ...files];
  const { status, stderr } = await launch(command, { env }).done;
  expect(status, stderr.replace(/^.*(validates|Skipping import.*)\n/gm, '').slice(0, 2000)).toBe(0);
}

async function catmandu(...options) {
  const lines = await outputOf([
    ...['catmandu', 'convert', 'OAI', '--url', `${server.url}/oai`, ...options],
    ...['to', 'JSON', '--line_delimited', '1'],
  ]);
  return lines.trim().split('\n').map(JSON.parse);
}

test('Catmandu lists the whole corpus, harvests a set, and then exactly the changes', async () => {
  await nextSecond();
  const from = responseDateIn(await ask('verb=Identify'));
  // It takes a minute and a half to read all the records themselves.
  const all = await catmandu('--metadataPrefix', 'oai_dc', '--listIdentifiers', '1');
  const live = all.filter(({ _status }) => _status !== 'deleted');
  expect(live.length).toBeGreaterThan(12_000);
  expect(live.map(({ _id }) => _id).sort()).toEqual(
    liveEntries(site)
      .map(({ iri }) => iri)
      .sort(),
  );
  expect(all.filter(({ _status }) => _status === 'deleted')).toMatchObject([{ _id: `${ARK}gone` }]);
  const maps = await catmandu('--metadataPrefix', 'oai_dc', '--handler', 'raw', '--set', 'maps');
  expect(maps.filter(({ _metadata }) => _metadata.includes('<dc:title'))).toHaveLength(
    site.read((catalogue) => catalogue.generation().sizes.maps),
  );

  await publish(['-'], collection([book('x1', 'Łódź'), deletion('x2'), book('x3'), book('x4')]));
  const changes = await catmandu('--metadataPrefix', 'marc21', '--handler', 'marcxml', '--from', from);
  expect(changes.map(({ _identifier, _status, record }) => [_identifier, _status, record?.at(-1).at(-1)])).toEqual([
    [`${ARK}x1`, '', 'Łódź'],
    [`${ARK}x2`, 'deleted', undefined],
    [`${ARK}x4`, '', 'Title x4'],
  ]);
});

test('every verb and error is valid', async () => {
  const empty = new TestSite().open();
  const answers = await Promise.all(
    [
      'verb=Identify',
      'verb=ListSets',
      'verb=ListMetadataFormats',
      `verb=ListMetadataFormats&identifier=${ARK}x1`,
      'verb=ListIdentifiers&metadataPrefix=oai_dc&set=maps&from=2002-01-01&until=9999-01-01',
      `verb=GetRecord&metadataPrefix=oai_dc&identifier=${ARK}x1`,
      `verb=GetRecord&metadataPrefix=marc21&identifier=${ARK}x1`,
      `verb=GetRecord&metadataPrefix=oai_dc&identifier=${ARK}gone`,
    ].map(ask),
  );
  expect(answers.filter(errorIn)).toEqual([]);
  const errors = await Promise.all(MISTAKES.map(([query]) => ask(query)));
  expect(errors.map(errorIn)).toEqual(MISTAKES.map(([, code]) => code));
  const unpublished = ['Identify', 'ListSets'].map(async (verb) => (await empty.get(`/oai?verb=${verb}`)).text());
  await expectValid('oai-response.xsd', [...answers, ...errors, ...(await Promise.all(unpublished))]);
});

test.each([
  ['oai_dc', 'oai-response.xsd', 12_000],
  ['marc21', 'oai-response.xsd', 12_000],
  ['edm', 'oai-response-edm.xsd', 4000],
])('the corpus is valid as %s', async (prefix, schema, least) => {
  const pages = await pagesOf(server, 'ListRecords', `metadataPrefix=${prefix}`);
  expect(pages.flatMap(headersIn).filter(({ isDeleted }) => !isDeleted).length).toBeGreaterThan(least);
  await expectValid(schema, pages);
});

test('rdf has a valid envelope around the triples of the dump', async () => {
  const pages = await pagesOf(server, 'ListRecords', 'metadataPrefix=rdf&set=maps');
  // RDF/XML has no schema.
  const envelopes = pages.map((page) => page.replace(/<metadata>.*?<\/metadata>/gs, ''));
  await expectValid('oai-response.xsd', envelopes);
  const elements = pages.flatMap((page) => page.match(/<rdf:RDF.*?<\/rdf:RDF>/gs));
  const joined = elements.join('').replace(/<\/rdf:RDF><rdf:RDF[^>]*>/g, '');
  const dump = await gunzipped(await server.get('/dumps/maps.nt.gz'));
  expect(await judged(joined, 'rdfxml')).toEqual(await judged(dump, 'ntriples'));
});

test.each([
  ['marc', 'MARC21slim.xsd'],
  ['dc', 'oai-response.xsd'],
])('the %s.xml dumps are valid, even when empty', async (kind, schema) => {
  const dumps = await Promise.all(
    ['all', 'none'].map(async (name) => gunzipped(await server.get(`/dumps/${name}.${kind}.xml.gz`))),
  );
  expect(dumps[0].match(/<record>/g)).toHaveLength(liveEntries(site).length);
  await expectValid(schema, dumps);
});

test('one site harvests another through 503s, cut connections and expired tokens', async () => {
  const expired = () => oaiError('badResumptionToken');
  const cut = (body) => ({ body, cut: true });
  const [busy, whole] = [() => BUSY, (body) => body];
  let faults = [busy, whole, cut, whole, expired, cut, whole, busy, whole, whole, expired];
  const proxy = await mockServer(async ({ url }) => (faults.shift() ?? whole)(await (await server.get(url)).text()));
  const copy = new TestSite(`sources: { maps: { oai: { url: "${proxy.url}/oai", set: maps } } }`);
  const harvest = () => pressmark(['publish', '--site', copy.directory]);
  const shown = (entries) => entries.map(({ iri, label }) => `${iri} ${label}`).sort();
  const expectSame = () => {
    const maps = liveEntries(site).filter(({ datasets }) => datasets.includes('maps'));
    expect(maps.length).toBeGreaterThan(600);
    expect([faults, shown(liveEntries(copy))]).toEqual([[], shown(maps)]);
  };
  const map = (id, title) => book(id, title).replace('nam', 'nem');

  await publish(['-'], collection([map('m1'), map('m2'), map('m3')]));
  // Beyond the second of overlap.
  for (let i = 0; i < 2; i++) await nextSecond();
  expect(await harvest()).toMatchObject({ status: 0 });
  expectSame();

  await publish(['-'], collection([map('m1', 'Changed'), deletion('m2'), book('m3'), map('m4')]));
  const before = shown(liveEntries(copy));
  faults = [whole, ...Array(6).fill(busy)];
  expect(await harvest()).toMatchObject({ status: 1, stderr: expect.stringContaining('answered 503') });
  expect(shown(liveEntries(copy))).toEqual(before);
  faults = [busy, whole, cut];
  const { status, stderr } = await harvest();
  expect([status, stderr]).toEqual([0, expect.stringMatching(/Read 2 records.*1 new, 1 changed, 2 withdrawn/s)]);
  expectSame();
});
