import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { commit, inTransaction } from '../../src/publish/commit.ts';
import { readRun, readRuns, runsPath } from '../../src/publish/runs/run-file.ts';
import { pressmark } from '../support/cli.ts';
import { book, collection, deletion, field } from '../support/records.ts';
import { settings, TestSite } from '../support/site.ts';

const ark = (id) => `http://127.0.0.1:8080/ark:99999/b1${id}`;
const books = (count, from = 0) => Array.from({ length: count }, (_, i) => book(`${from + i}`));
const run = (site, ...args) => pressmark(['publish', '--site', site.directory, ...args]);
const liveIn = (site) => site.read((catalogue) => catalogue.generation().liveRecords);
const lastRun = (site) => readRun(site.data, readRuns(site.data)[0].id);
const TITLED = {
  'small.fix': 'use_model(small); marc_map(245a, title); marc_map(100a, creator)',
  'models/small.csv': `field,propertyID,valueNodeType,mandatory,default
    title,dc:title,literal,true,[Untitled]
    creator,dc:creator,literal,,`,
};

async function siteOf(count, files = {}, source = '') {
  const site = new TestSite(settings('', source), files);
  await site.publish(books(count));
  return site;
}

describe('a small source', () => {
  test('may lose five records, but not six', async () => {
    const site = await siteOf(20);
    await expect(site.publish(books(14), { full: true })).rejects.toThrow(/withdraw 6 of the 20 .*--revert/s);
    expect((await site.publish(books(15), { full: true })).changes.withdrawn).toBe(5);
  });

  test('is not emptied by an empty load, unless that is confirmed', async () => {
    const site = await siteOf(2);
    await expect(site.publish([], { full: true })).rejects.toThrow('holds no records');
    expect((await site.publish([], { full: true, confirm: true })).changes.withdrawn).toBe(2);
    expect((await site.publish([], { full: true })).changes.withdrawn).toBe(0);
  });
});

test.each([
  ['part', 0, true],
  ['last parts', 5, false],
  ['last parts', 6, true],
])('a whole export that lacks its %s and withdraws %i of 100: refused is %s', async (lacks, count, isRefused) => {
  const site = await siteOf(100);
  const load = { source: 'catalogue', isEmpty: false, lacks, missing: ['FULL_7.xml'] };
  const { refusal } = await inTransaction(
    site.data,
    () => {},
    (transaction) => {
      for (let id = 0; id < count; id++) transaction.copies.drop({ name: 'catalogue', shoulder: 'b1' }, `${id}`);
      return commit(transaction, transaction.before.setup(), 'this', { dryRun: () => {} }, [load]);
    },
  );
  expect(refusal?.message).toEqual(
    isRefused ? expect.stringMatching(`lacks FULL_7.xml.* ${count} of the 100`) : undefined,
  );
});

describe('a required field that falls to its default', () => {
  const withoutTitles = (site, which = '.') =>
    site.write('small.fix', `${TITLED['small.fix']}\nif all_match(title, '${which}') remove_field(title) end`);

  test('is refused in over a tenth of the records, until it is confirmed', async () => {
    const site = await siteOf(100, TITLED);
    withoutTitles(site, '^Title (.|10)$');
    await expect(site.publish()).rejects.toThrow(/"title" of 11 of the 100 records of "catalogue".*"\[Untitled\]"/);
    withoutTitles(site, '^Title .$');
    expect((await site.publish()).changes.changed).toBe(10);
    withoutTitles(site);
    expect((await site.publish(undefined, { confirm: true })).changes.changed).toBe(90);
    // They had no titles of their own, so another default takes nothing from them.
    site.write('models/small.csv', TITLED['models/small.csv'].replace('Untitled', 'No title'));
    expect((await site.publish()).changes.changed).toBe(100);
  });

  test('is estimated from a sample in a large change', async () => {
    const site = await siteOf(1500, TITLED);
    withoutTitles(site);
    await expect(site.publish()).rejects.toThrow('about 1,500 of the 1,500 records');
  });

  test('is refused in new records if nearly all lack a title', async () => {
    const site = new TestSite(settings(), TITLED);
    withoutTitles(site);
    await expect(site.publish(books(20))).rejects.toThrow(/20 of the 20 new records(?!.*--revert)/);
    withoutTitles(site, '^Title .$');
    expect((await site.publish(books(20))).changes.added).toBe(20);
  });
});

describe('a confirmation on the command line', () => {
  const exporting = (site, records) => site.write('all.xml', collection(records));
  const codeIn = ({ stderr }) => /--confirm-code (\w+)/.exec(stderr)[1];

  test('with a code holds for the records that were shown', async () => {
    const site = await siteOf(30, {}, 'files: all.xml, complete: true');
    exporting(site, books(20));
    const code = codeIn(await run(site, '--dry-run'));
    exporting(site, books(20, 10));
    const again = await run(site, '--confirm-code', code);
    expect([again.status, liveIn(site)]).toEqual([1, 30]);
    expect([(await run(site, '--confirm-code', codeIn(again))).status, liveIn(site)]).toEqual([0, 20]);
  });

  test.each([[[]], [['--dry-run']]])('without one does no more than publish %j showed', async (args) => {
    const site = await siteOf(40, {}, 'files: all.xml, complete: true');
    exporting(site, books(30));
    await run(site, ...args);
    exporting(site, books(20));
    expect(await run(site, '--confirm')).toMatchObject({ status: 1, stderr: expect.stringContaining('20 of the 40') });
    expect([(await run(site, '--confirm')).status, liveIn(site)]).toEqual([0, 20]);
    exporting(site, books(1, 50));
    expect([(await run(site, '--confirm')).status, liveIn(site)]).toEqual([0, 1]);
  });
});

test('a dry run and a report give the triples gained and lost, and erasing removes the examples', async () => {
  const site = new TestSite(settings(), TITLED);
  await site.publish([book('1', 'Zebra', field('100', { a: 'Ann' })), book('2', 'Two')]);
  const file = site.write('next.xml', collection([book('1', 'Okapi'), deletion('2')]));
  const { stderr } = await run(site, file, '--dry-run');
  expect(stderr).toMatch(/ 1 +2 +dc:title\n.*b11 \(id 1\)\n +before: "Zebra"\n +after: +"Okapi"/);
  expect(stderr).toMatch(/ 0 +1 +dc:creator/);
  await run(site, file);
  expect(lastRun(site).details.comparison.properties[0]).toEqual({
    name: 'dc:title',
    gained: 1,
    lost: 2,
    examples: [{ record: `${ark(1)} (id 1)`, before: '"Zebra"', after: '"Okapi"' }],
  });
  await site.erase(ark(1));
  expect(readFileSync(runsPath(site.data), 'latin1')).not.toMatch(/Zebra|Okapi/);
});

test('settings that do nothing are reported, with the nearest name', async () => {
  const datasets = {
    typo: 'title:zebar',
    partly: 'type:Book OR type:Mapp',
    sound: 'type:Book OR type:Map',
    none: 'type:Map',
  };
  const lines = Object.entries(datasets).map(([name, query]) => `  ${name}: { query: "${query}" }`);
  const site = new TestSite(
    `sources: { catalogue: { fix: [marc-to-edm.fix, fixes/local.fix] } }\ndatasets:\n${lines.join('\n')}`,
    {
      'fixes/local.fix': '',
      'fixes/edm/notes.fix': '',
      'fixes/edm/subject.fix': '',
      'fixes/relators.csv': '',
      'fixes/.DS_Store': '',
    },
  );
  await run(site, site.write('export.xml', collection([book('1', 'Zebra')])));
  const warnings = Object.fromEntries(lastRun(site).details.warnings.map(({ kind, examples }) => [kind, examples]));
  expect(warnings).toEqual({
    'The dataset "typo" matches no record': ['title:zebar. Did you mean "zebra"?'],
    'The dataset "none" matches no record': ['type:Map.'],
    'The dataset "partly" names a class that the mapping does not give': ['type:mapp. Did you mean "Map"?'],
    'Nothing uses the file fixes/edm/subject.fix': [expect.stringContaining('"fixes/edm/subjects.fix"')],
    'Nothing uses the file fixes/relators.csv': [expect.stringContaining('"fixes/codes/relators.csv"')],
  });
});
