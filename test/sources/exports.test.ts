// What is live follows from the exports and their dates, whatever the order in which they arrive.
// Set RUNS and SEED to look further.
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadSite } from '../../src/site/site.ts';
import { namedFiles } from '../../src/sources/choose-files.ts';
import { book, collection, deletion } from '../support/records.ts';
import { mockServer, oaiResponse } from '../support/remote.ts';
import { settings, TestSite } from '../support/site.ts';

const RUNS = Number(process.env.RUNS ?? 25);
const WITH_FULL = 'files: "exports/*", full: "exports/FULL_*"';
const books = (from, to, title) => Array.from({ length: to - from + 1 }, (_, i) => book(`${from + i}`, title));

class Library extends TestSite {
  constructor(source = WITH_FULL) {
    super(settings('', source));
  }

  add(name, ...records) {
    return this.write(`exports/${name}`, collection(records));
  }

  remove(name) {
    rmSync(join(this.directory, 'exports', name));
  }

  deliver(name, ...records) {
    this.add(name, ...records);
    return this.publishConfigured();
  }
}

const DECEMBER = [book('1', 'December'), book('2'), book('3')];
const SECOND = [book('1', 'Corrected'), deletion('2'), book('4', 'New')];
const AFTER_BOTH = { b11: 'Corrected', b13: 'Title 3', b14: 'New' };

describe('a whole export that comes after later changes undoes none of them', () => {
  test('with the setting full, even if the changes are gone from the folder', async () => {
    const site = new Library();
    await site.deliver('FULL_20241101.xml', book('1', 'November'), book('2'), book('9'));
    await site.deliver('changes_20241202.xml', ...SECOND);
    site.remove('changes_20241202.xml');
    const { counts } = await site.deliver('FULL_20241201.xml', ...DECEMBER);
    expect([site.labels(), counts.superseded]).toEqual([AFTER_BOTH, 2]);
    expect((await site.publishConfigured()).report.read).toBe(0);
  });

  test.each([
    ['with --full', '', true],
    ['named on the command line', WITH_FULL, false],
  ])('%s', async (_, source, full) => {
    const site = new Library(source);
    await site.publish([book('9')]);
    await site.publish(SECOND, { name: 'exports/changes_20241202.xml' });
    await site.publish(DECEMBER, { name: 'exports/FULL_20241201.xml', full });
    expect(site.labels()).toEqual(AFTER_BOTH);
  });

  test('nor those of a harvest', async () => {
    const header = (id, status = '') => `<header${status}><identifier>oai:x:${id}</identifier></header>`;
    const list = `<ListRecords><record>${header(1)}<metadata>${SECOND[0]}</metadata></record>
      <record>${header(2, ' status="deleted"')}</record></ListRecords>`;
    const server = await mockServer(() => oaiResponse(list, '2024-12-02T12:00:00Z'));
    const site = new Library(`${WITH_FULL}, oai: { url: "${server.url}" }`);
    await site.publishConfigured();
    server.answer = () => oaiResponse('<ListRecords/>', '2024-12-03T12:00:00Z');
    await site.deliver('FULL_20241201.xml', ...DECEMBER);
    expect(site.labels()).toEqual({ b11: 'Corrected', b13: 'Title 3' });
  });

  test('nor those of a later whole export of a complete source', async () => {
    const site = new Library('files: "exports/*", complete: true');
    await site.publish([book('1', 'Later')], { name: 'all_20241202.xml', full: true });
    const { report } = await site.deliver('all_20241201.xml', ...DECEMBER);
    expect([site.labels(), report.supersededFiles]).toEqual([{ b11: 'Later' }, 1]);
  });
});

test('a complete source takes the latest export of each series', async () => {
  const site = new Library('files: "exports/*", complete: true');
  site.add('books-2024-11-01.xml', book('1'), book('2'));
  await site.deliver('maps-2024-10-01.xml', book('3'));
  await site.deliver('books-2024-12-01.xml', book('1'));
  expect(Object.keys(site.labels()).sort()).toEqual(['b11', 'b13']);
});

test('dated changes apply to an export without a date, though it was loaded long after them', async () => {
  const site = new Library('files: "exports/*"');
  await site.publish(DECEMBER, { full: true });
  await site.deliver('changes_20241202.xml', ...SECOND);
  expect(site.labels()).toEqual(AFTER_BOTH);
});

test('a complete source reads every dated document, and counts the exports that it leaves out', async () => {
  const site = new Library('files: "exports/*", complete: true');
  site.add('letter_1923-05-01.xml', book('1'));
  site.add('letter_1924-05-01.xml', book('2'));
  site.add('books_20240501.xml', book('3'));
  const { report } = await site.deliver('books_20240601.xml', book('4'));
  expect([Object.keys(site.labels()).sort(), report.supersededFiles]).toEqual([['b11', 'b12', 'b14'], 1]);
});

test('numbered documents may have gaps', async () => {
  const site = new Library('files: "exports/*", complete: true');
  site.add('ms_1.xml', book('1'));
  await site.deliver('ms_2.xml', book('2'));
  expect((await site.deliver('ms_4.xml', book('4'))).changes.added).toBe(1);
});

test('an undated whole export is not read over a dated one', async () => {
  const site = new Library();
  await site.deliver('FULL_initial.xml', book('1', 'Old'), book('2'));
  await expect(site.deliver('FULL_20241201.xml', book('1', 'New'))).rejects.toThrow('FULL_initial.xml has no date');
  site.remove('FULL_initial.xml');
  await site.publishConfigured();
  expect(site.labels()).toEqual({ b11: 'New' });
});

test('--full puts dated changes on top of a new undated export', async () => {
  const site = new Library('files: "exports/*"');
  await site.deliver('all.xml', book('1', 'November'), book('2'), book('9'));
  await site.deliver('changes_20241202.xml', ...SECOND);
  site.add('all.xml', ...DECEMBER);
  await site.publishConfigured({ full: true });
  expect(site.labels()).toEqual(AFTER_BOTH);
});

test('--full does not read an old change over the undated whole export that replaced it', async () => {
  const site = new Library('files: "exports/*"');
  await site.deliver('changes_20241202.xml', book('1', 'Second'));
  await site.deliver('changes_20241203.xml', book('1', 'Third'));
  await site.publish([book('1', 'Fourth'), book('2')], { name: 'exports/all.xml', full: true });
  site.add('all.xml', book('1', 'Fifth'));
  await site.publishConfigured({ full: true });
  expect(site.labels()).toEqual({ b11: 'Fifth' });
});

test('--full with named files follows the setting full', () => {
  const site = new Library();
  const paths = ['FULL_20241101.xml', 'FULL_20241201.xml', 'changes_20241202.xml'].map((name) => site.add(name));
  const loaded = loadSite(site.directory);
  expect([...namedFiles(loaded.sources[0], paths, true, loaded).wholes]).toEqual([paths[1]]);
});

test('without dates, deletions are read after the new records of their export', async () => {
  const site = new Library('files: "exports/*"');
  site.add('maps_new.xml', book('1'), book('2'));
  await site.deliver('maps_delete.xml', book('2'));
  expect(site.labels()).toEqual({ b11: 'Title 1' });
});

describe('a corrected export', () => {
  async function loaded() {
    const site = new Library('files: "exports/*"');
    await site.deliver('export-2026-04-30.xml', book('2', 'April'));
    await site.deliver('export-2026-05-01.xml', book('1', 'First'), book('2', 'Mistake'), book('3', 'Mistake'));
    await site.deliver('export-2026-05-02.xml', book('1', 'Second'));
    return site;
  }

  test('stays under later ones, and takes back what it no longer says', async () => {
    const site = await loaded();
    await site.deliver('export-2026-05-01.xml', book('1', 'Corrected'));
    expect(site.labels()).toEqual({ b11: 'Second', b12: 'April' });
  });

  test('withdraws nothing that an export which is gone may have held', async () => {
    const site = await loaded();
    site.remove('export-2026-04-30.xml');
    const { warnings } = await site.deliver('export-2026-05-01.xml', book('1', 'Corrected'));
    expect(site.labels()).toEqual({ b11: 'Second', b12: 'Mistake', b13: 'Mistake' });
    expect([...warnings.keys()]).toEqual([expect.stringContaining('earlier exports are gone')]);
  });

  test('brings back nothing that an export which is gone may have deleted', async () => {
    const site = new Library();
    await site.deliver('FULL_20241201.xml', ...DECEMBER);
    await site.deliver('changes_20241202.xml', deletion('2'));
    await site.deliver('changes_20241203.xml', deletion('2'), book('4'));
    site.remove('changes_20241202.xml');
    await site.deliver('changes_20241203.xml', book('4'));
    expect(Object.keys(site.labels()).sort()).toEqual(['b11', 'b13', 'b14']);
  });
});

test('a change of format keeps what was published from the command line', async () => {
  const site = new Library('files: "exports/*"');
  await site.deliver('all.xml', ...DECEMBER);
  await site.publish(SECOND);
  site.configure(settings('', 'files: "exports/*", format: marcxml'));
  expect((await site.publishConfigured()).report.read).toBe(3);
  expect(site.labels()).toEqual(AFTER_BOTH);
});

test('a revert takes back the date of an export too', async () => {
  const site = new Library();
  await site.deliver('FULL_20241101.xml', book('1', 'November'));
  await site.deliver('FULL_20251101.xml', book('1', 'Misdated'));
  await site.revert();
  await site.deliver('changes_20241102.xml', book('1', 'Changed'));
  expect(site.labels()).toEqual({ b11: 'Changed' });
});

describe('a whole export in parts', () => {
  const name = (day, part) => `FULL_202412${day}01_593697963800${day}381_new_${part}.xml`;
  const addParts = (site, day, parts) => {
    for (const part of parts) site.add(name(day, part), ...books(10 * part, 10 * part + 9));
  };
  const TWELVE = Array.from({ length: 12 }, (_, i) => i + 1);

  test.each([7, 12])('is refused while it lacks part %i', async (part) => {
    const site = new Library();
    addParts(site, '01', TWELVE);
    await site.publishConfigured();
    addParts(site, '08', TWELVE.toSpliced(part - 1, 1));
    await expect(site.publishConfigured()).rejects.toThrow(`_new_${part}.xml`);
    addParts(site, '08', [part]);
    expect((await site.publishConfigured()).changes.withdrawn).toBe(0);
    expect(Object.keys(site.labels())).toHaveLength(120);
  });
});

test.each([
  ['', ['a.xml', 'b.xml']],
  ['complete: true', ['a.xml', 'b.xml']],
  ['complete: true', ['all_20241201_1.xml', 'all_20241201_2.xml']],
])('files that are put back are loaded again (%s, %j)', async (more, names) => {
  for (const [index, name] of names.entries()) {
    const site = new Library(`files: "exports/*", ${more}`);
    const paths = names.map((one, i) => site.add(one, book(`${i}`)));
    await site.publishConfigured();
    renameSync(paths[index], join(site.directory, name));
    await site.publishConfigured({ full: true, confirm: true });
    expect(Object.keys(site.labels())).toEqual([`b1${1 - index}`]);
    renameSync(join(site.directory, name), paths[index]);
    await site.publishConfigured();
    expect(Object.keys(site.labels()).sort()).toEqual(['b10', 'b11']);
  }
});

test('a deletion that leaves the record published by another source says so', async () => {
  const site = new TestSite('sources: { a: { shoulder: b1, fix: small.fix }, b: { shoulder: b1, fix: small.fix } }');
  await site.publish([book('1'), book('2'), book('3')], { source: 'a' });
  await site.publish([book('2'), book('3'), book('4'), book('5')], { source: 'b' });
  const { report, warnings } = await site.publish([deletion('1'), book('3'), deletion('4'), book('5')], {
    source: 'b',
    full: true,
  });
  expect(report.heldElsewhere).toBe(2);
  expect([...warnings.values()][0].examples).toEqual(['"1" of "b" is in "a"', '"2" of "b" is in "a"']);
});

const TWO_SOURCES = `sources:
  a: { shoulder: b1, fix: small.fix, files: "a/*", full: "a/FULL_*" }
  b: { shoulder: b1, fix: small.fix, files: "b/*", full: "b/FULL_*" }`;

describe('of two sources on one shoulder', () => {
  async function deliver(site, name, title) {
    site.write(name, collection([book('1', title)]));
    await site.publishConfigured();
    return site.labels().b11;
  }

  test('the later export is shown, even if its record is unchanged, until it is reverted', async () => {
    const site = new TestSite(TWO_SOURCES);
    await deliver(site, 'b/changes_20241202.xml', 'Second');
    expect(await deliver(site, 'a/FULL_20241201.xml', 'First')).toBe('Second');
    expect(await deliver(site, 'a/FULL_20241203.xml', 'First')).toBe('First');
    await site.revert();
    expect(site.labels().b11).toBe('Second');
  });

  test('a file without a date counts from its arrival', async () => {
    const site = new TestSite(TWO_SOURCES);
    await deliver(site, 'a/FULL_20241101.xml', 'November');
    await deliver(site, 'b/changes_20241202.xml', 'December');
    expect(await deliver(site, 'a/correction.xml', 'Corrected')).toBe('Corrected');
    expect(await deliver(site, 'b/changes_20241203.xml', 'Later')).toBe('Later');
  });

  test('a late export undoes no harvest', async () => {
    const list = `<ListRecords><record><header><identifier>oai:x:1</identifier></header>
      <metadata>${book('1', 'Harvested')}</metadata></record></ListRecords>`;
    const server = await mockServer(() => oaiResponse(list, '2024-12-02T12:00:00Z'));
    const site = new TestSite(TWO_SOURCES.replace('files: "b/*", full: "b/FULL_*"', `oai: { url: "${server.url}" }`));
    await site.publishConfigured();
    server.answer = () => oaiResponse('<ListRecords/>', '2024-12-03T12:00:00Z');
    expect(await deliver(site, 'a/FULL_20241201.xml', 'First')).toBe('Harvested');
  });
});

describe('any history of exports', () => {
  const id = fc.integer({ min: 1, max: 6 });
  const content = fc.uniqueArray(fc.tuple(id, fc.constantFrom('alder', 'birch', 'cedar', 'deleted')), {
    selector: ([number]) => number,
    maxLength: 5,
  });
  /** Each version of a file takes the place of the one before. `turns` say when each is delivered. */
  const file = fc.record({
    versions: fc.array(content, { minLength: 1, maxLength: 2 }),
    turns: fc.tuple(fc.nat(99), fc.nat(99)),
    publishes: fc.boolean(),
  });
  const day = fc.record({
    whole: fc.option(fc.array(file, { minLength: 1, maxLength: 2 }), { nil: undefined, freq: 2 }),
    new: fc.option(file, { nil: undefined }),
    delete: fc.option(file, { nil: undefined, freq: 2 }),
  });
  const SPELLINGS = [
    (number) => `202412${number}`,
    (number) => `2024-12-${number}`,
    (number) => `202412${number}01_5936979638${number}06381`,
    (number) => `64895600500${number}421_202412${number}_021500[055]`,
  ];

  /** The files of one source. Their `rank` is the order of their dates, in which the source's name breaks a tie. */
  function filesOf(days, spell, source) {
    return days.flatMap(({ whole = [], ...changes }, index) => {
      const date = spell(10 + index);
      const placed = (name, kind) => ({ name: `${source}/${name}.xml`, rank: `${index} ${kind} ${source}` });
      return [
        ...whole.map((one, part) => ({
          ...one,
          ...placed(`FULL_${date}_new_${part + 1}`, 0),
          startsWhole: part === 0,
        })),
        ...['new', 'delete'].flatMap((kind, i) =>
          changes[kind] ? { ...changes[kind], ...placed(`changes_${date}_${kind}`, i + 1), deletes: i === 1 } : [],
        ),
      ];
    });
  }

  /** What a source has when the last versions of its files are read in the order of their dates. */
  function recordsOf(files) {
    const live = new Map();
    for (const { versions, startsWhole, deletes, rank } of files) {
      if (startsWhole) live.clear();
      for (const [number, title] of versions.at(-1)) {
        if (deletes || title === 'deleted') live.delete(number);
        else live.set(number, { number, title, rank });
      }
    }
    return [...live.values()];
  }

  test.each([
    ['one source', ['a'], TWO_SOURCES.replace(/\n.*$/, '')],
    ['two sources on one shoulder', ['a', 'b'], TWO_SOURCES],
  ])(
    'gives the same live records in any order of delivery, with %s',
    { timeout: RUNS * 10_000 },
    async (_, names, yaml) => {
      const histories = fc.tuple(...names.map(() => fc.array(day, { minLength: 2, maxLength: 6 - names.length })));
      const property = fc.asyncProperty(histories, fc.constantFrom(...SPELLINGS), async (daysOfEach, spell) => {
        const sources = daysOfEach.map((days, i) => filesOf(days, spell, names[i]));
        fc.pre(sources.flat().length > 0);
        const deliveries = sources
          .flat()
          .flatMap(({ versions, turns, ...one }) =>
            versions.map((version, i) => ({ ...one, version, turn: turns.toSorted((a, b) => a - b)[i] })),
          );
        const site = new TestSite(yaml);
        for (const { name, version, publishes } of deliveries.sort((a, b) => a.turn - b.turn)) {
          site.write(
            name,
            collection(version.map(([n, title]) => (title === 'deleted' ? deletion(`${n}`) : book(`${n}`, title)))),
          );
          if (publishes) await site.publishConfigured({ confirm: true });
        }
        await site.publishConfigured({ confirm: true });
        const oldestFirst = sources.flatMap(recordsOf).sort((a, b) => a.rank.localeCompare(b.rank));
        expect(site.labels()).toEqual(
          Object.fromEntries(oldestFirst.map(({ number, title }) => [`b1${number}`, title])),
        );
      });
      await fc.assert(property, { numRuns: RUNS });
    },
  );
});
