// A site in catalogue format 1, described in fixtures/README.md.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { referrersOf } from '../../src/channels/search/embedded.ts';
import { BROWSE, search } from '../../src/channels/search/search.ts';
import { backup } from '../../src/commands/backup/backup.ts';
import { restore } from '../../src/commands/backup/restore.ts';
import { ntriples } from '../../src/rdf/syntaxes.ts';
import { loadSite } from '../../src/site/site.ts';
import { dumped, searched, sparqlGraph } from '../support/channels.ts';
import { serve } from '../support/cli.ts';
import { filesIn } from '../support/fixtures.ts';
import { readGraph } from '../support/graphs.ts';
import { headersIn } from '../support/oai.ts';
import { book, field } from '../support/records.ts';
import { TestSite, tempDir } from '../support/site.ts';

const FIXTURE = join(import.meta.dirname, 'fixtures/format-1.tar.gz');
const files = await filesIn(FIXTURE);
const oldSite = () => new TestSite(files['pressmark.yaml'], files);
const [TRIPLES, EARLIER] = await Promise.all(
  ['all', 'earlier'].map((name) => readGraph(`${files[`seen/${name}.nt`]}`, 'ntriples')),
);
const HEADERS = headersIn(`${files['seen/headers.xml']}`);
const CREATORS = ['Alder, Anna 3', 'Birch, Bram 2'];

const counts = (values) => values.map(({ value, count }) => `${value} ${count}`);
const headersOf = async ({ get }) =>
  headersIn(await (await get('/oai?verb=ListIdentifiers&metadataPrefix=oai_dc')).text());
const triplesOf = (site) => readGraph(ntriples.write(site.triples()), 'ntriples');
const found = (site, text) => site.ask(search, { ...BROWSE, text, offset: 0, limit: 20 });
const creatorsOf = async (site) => counts((await found(site, '')).facets.creator);

test('serve shows it as it was, with facets at once', async () => {
  const site = oldSite();
  const server = await serve(['--site', site.directory]);
  const { facets, years } = await searched(server, '');
  expect([counts(facets.creator), counts(facets.dataset)]).toEqual([CREATORS, ['catalogue 5', 'early 2']]);
  expect(years.reduce((sum, { count }) => sum + count, 0)).toBe(5);
  expect((await searched(server, 'lodz OR kept OR never OR held')).items.map(({ label }) => label).sort()).toEqual([
    'Kept as it was',
    'Łódź in summer',
  ]);
  expect(HEADERS.length).toBe(8);
  expect(await headersOf(server)).toEqual(HEADERS);
  expect(await sparqlGraph(server)).toEqual(TRIPLES);
  expect(await readGraph(await dumped(server, 'all.nt'), 'ntriples')).toEqual(TRIPLES);
  for (const [number, status] of [
    [1, 303],
    [4, 410],
    [5, 410],
    [8, 404],
  ]) {
    expect((await server.get(`/ark:99999/b1${number}`)).status).toBe(status);
  }
  expect(site.read((catalogue) => referrersOf(catalogue, catalogue.entry(1)))).toEqual([2]);
  expect(readdirSync(join(site.directory, 'backups')).sort()).toEqual([
    expect.stringMatching(/^catalogue-format-1-/),
    'register.sqlite',
  ]);
  await server.stop();

  await site.revert();
  expect(await triplesOf(site)).toEqual(EARLIER);
});

test('a publish without changes changes no record, even after a dry run', async () => {
  const site = oldSite();
  await site.publish(undefined, { dryRun: () => {} });
  expect((await site.publish()).changes).toEqual({ added: 0, changed: 0, withdrawn: 0 });
  expect([await triplesOf(site), await creatorsOf(site)]).toEqual([TRIPLES, CREATORS]);
  expect(await headersOf(site.open())).toEqual(HEADERS);
});

test('a publish changes only its own records, and one that fails keeps its facets', async () => {
  const site = oldSite();
  const { changes } = await site.publish([
    book('10', 'New', field('100', { a: 'Cedar, Carl' })),
    book('1', 'Fails', field('500', { a: 'x' })),
  ]);
  expect(changes).toEqual({ added: 1, changed: 0, withdrawn: 0 });
  expect(await creatorsOf(site)).toEqual([...CREATORS, 'Cedar, Carl 1']);
  expect((await headersOf(site.open())).filter(({ id }) => id !== 'b110')).toEqual(HEADERS);
});

test('the last publish of the old version can be reverted, and that again', async () => {
  const site = oldSite();
  await site.revert();
  expect([await triplesOf(site), (await found(site, 'winter OR lent')).total]).toEqual([EARLIER, 2]);
  expect(counts((await found(site, 'lodz')).facets.creator)).toEqual(['Birch, Bram 1']);
  await site.revert();
  expect([await triplesOf(site), await creatorsOf(site)]).toEqual([TRIPLES, CREATORS]);
});

test('records can be withdrawn, and reinstated from the old version', async () => {
  const site = oldSite();
  await site.withdraw('ark:99999/b19');
  expect(await creatorsOf(site)).toEqual(['Alder, Anna 3', 'Birch, Bram 1']);
  await site.reinstate('ark:99999/b15');
  expect(counts((await found(site, 'held')).facets.creator)).toEqual(['Birch, Bram 1']);
});

test.each([
  ['an old backup, to a new folder', async () => [FIXTURE, new TestSite()]],
  ['an old backup, over the old site', async () => [FIXTURE, oldSite()]],
  [
    'a new backup of the old site',
    async () => {
      const path = join(tempDir(), 'site.tar.gz');
      await backup(loadSite(oldSite().directory), path, () => {});
      return [path, new TestSite()];
    },
  ],
])('restore takes %s', async (_, prepare) => {
  const [path, site] = await prepare();
  const warnings = [];
  await restore(path, site.directory, true, (warning) => warnings.push(warning));
  expect([await triplesOf(site), await creatorsOf(site), warnings]).toEqual([TRIPLES, CREATORS, []]);
  // A restore dates every record anew, so that harvesters fetch it again.
  const undated = (headers) => Object.fromEntries(headers.map(({ datestamp, ...rest }) => [rest.id, rest]));
  expect(undated(await headersOf(site.open()))).toEqual(undated(HEADERS));
  expect(readFileSync(join(site.directory, 'own.fix'))).toEqual(files['own.fix']);
});
