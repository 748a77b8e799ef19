import { mkdirSync, renameSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import {
  hasDeletions,
  inExportOrder,
  latestExport,
  missingFiles,
  parseExportName,
} from '../../src/sources/export-names.ts';
import { book, collection, deletion } from '../support/records.ts';
import { settings, TestSite } from '../support/site.ts';

const JOB = '6489560050006421';
const full = (day, part, job = JOB) => `fulldump_${job}_202405${day}_190142[050]_new_${part}.xml`;
const daily = (day, kind = 'new') => `incremental_${JOB}_202405${day}_021500[055]_${kind}.xml`;

function siteWith(files, more = '') {
  const site = new TestSite(settings('', `files: "exports/**", ${more}`));
  site.add = (name, ...records) => site.write(`exports/${name}`, collection(records));
  for (const [name, records] of Object.entries(files)) site.add(name, ...records);
  return site;
}

test.each([
  ['uva_alma_maps_marc_new.tar.gz', false, undefined],
  [`fulldump_${JOB}_20210126_190142[050]_new_2.tar.gz`, false, '20210126190142'],
  [`incremental_${JOB}_20210414_100424[055]_delete.xml.tar.gz`, true, '20210414100424'],
  ['export_2024-05-01_delete_10', true, '20240501'],
  ['RDU_2024111001_59369796380006381_new.tar.gz', false, '20241110010000'],
  ['RDU_2024111001_20110512340006381_delete_2.tar.gz', true, '20241110010000'],
  ['export-2026-05-01.xml', false, '20260501'],
  ['20260501.mrc', false, '20260501'],
  ['export_2026_05_01.mrc.gz', false, '20260501'],
  ['export-2026-05-01T02:15:00Z.xml', false, '20260501021500'],
  ['export-2026-05-01T02-15-00.xml', false, '20260501021500'],
  ['export20260501T0215.xml', false, '20260501021500'],
  ['export_20260501021500.xml', false, '20260501021500'],
  ['records_20250428_1063_utf8.mrc', false, '20250428'],
  ['changes_20260501_to_20260502.xml', false, '20260502'],
  ['FULL_2026-05.xml', false, '202605'],
  ['exports/2026-05-01/records.xml', false, '20260501'],
  ['migration-20260501/records.xml', false, undefined],
  ['export_20261301.xml', false, undefined],
  ['export_20990501.xml', false, undefined],
  ['unsuppressed_991227850000541.xml', false, undefined],
  ['to_delete/export.xml', false, undefined],
  ['never_deleted.xml', false, undefined],
])('what %s says', (name, deletes, date) => {
  const { day, time = '' } = parseExportName(name);
  expect([hasDeletions(name), day && day + time]).toEqual([deletes, date]);
});

test('deletions follow the rest of their export, and no other', () => {
  const names = ['a_delete.xml', 'a_new.xml', 'a_new_2.xml', 'b_new.xml'];
  expect(inExportOrder(names)).toEqual(['a_new.xml', 'a_new_2.xml', 'a_delete.xml', 'b_new.xml']);
});

test.each([
  [[full('01', 1), full('01', 2), full('01', 4)], [full('01', 3)]],
  [[full('01', 2), full('01', 3)], [full('01', 1)]],
  [['all_20240501_0001.xml', 'all_20240501_0003.xml'], ['all_20240501_0002.xml']],
  [['part1of3.mrc', 'part2of3.mrc'], ['part3of3.mrc']],
  [['all.0.mrc', 'all.1.mrc'], []],
  [['maps_1900.xml', 'maps_1950.xml'], []],
  [['export_2.xml'], []],
])('%j lack %j', (names, missing) => {
  expect(missingFiles(names, []).missing).toEqual(missing);
});

test('the parts of one export may have different times', () => {
  const latest = [full('02', 1, '70000000'), full('03', 2, '70000000')];
  expect(latestExport([full('01', 1), ...latest])).toEqual(latest);
});

test('exports are read oldest first, _2 before _10, and a _delete file deletes whatever its leaders say', async () => {
  const site = siteWith({
    [daily('01')]: [book('1', 'Before the dump')],
    [full('02', 2)]: [book('1', 'Dump'), book('2', 'Part 2'), book('3'), book('4')],
    [full('02', 10)]: [book('2', 'Part 10')],
    [daily('03', 'delete')]: [book('3'), book('4')],
    [daily('04')]: [book('4', 'Back')],
  });
  await site.publishConfigured();
  expect(site.labels()).toEqual({ b11: 'Dump', b12: 'Part 10', b14: 'Back' });
});

test('a name with brackets and no extension is taken as it is, and the format from the content', async () => {
  const site = new TestSite(settings('', 'files: "dump[050]_new"'));
  site.write('dump[050]_new', gzipSync(`<collection>${book('1')}${book('2')}${deletion('2')}</collection>`));
  await site.publishConfigured();
  expect(site.labels()).toEqual({ b11: 'Title 1' });
});

test('a file undoes nothing when it is touched, moved or read with --full, but does when it changes', async () => {
  const site = siteWith({ 'a.xml': [book('1', 'Old')] });
  await site.publishConfigured();
  await site.publish([book('1', 'Newer')]);
  const path = join(site.directory, 'exports/a.xml');
  utimesSync(path, 1, 1);
  expect((await site.publishConfigured()).report).toMatchObject({ read: 0, knownFiles: 1 });
  mkdirSync(join(site.directory, 'exports/done'));
  renameSync(path, join(site.directory, 'exports/done/a.xml'));
  await site.publishConfigured();
  expect(site.labels()).toEqual({ b11: 'Newer' });
  await site.publishConfigured({ full: true });
  expect(site.labels()).toEqual({ b11: 'Newer' });
  site.add('done/a.xml', book('1', 'New'));
  await site.publishConfigured();
  expect(site.labels()).toEqual({ b11: 'New' });
});

test('an export that is renamed to make way for the next is not replayed', async () => {
  const site = siteWith({ 'export.xml': [book('1', 'Old')] });
  await site.publishConfigured();
  renameSync(join(site.directory, 'exports/export.xml'), join(site.directory, 'exports/yesterday.xml'));
  site.add('export.xml', book('1', 'New'));
  await site.publishConfigured();
  expect(site.labels()).toEqual({ b11: 'New' });
});

test('an export that arrives late does not undo newer ones', async () => {
  const site = siteWith({ [daily('01')]: [book('3')], [daily('03')]: [book('1', 'Newest')] });
  await site.publishConfigured();
  site.add(daily('02'), book('1', 'Late'), book('2'));
  expect((await site.publishConfigured()).report.knownFiles).toBe(2);
  expect(site.labels()).toEqual({ b11: 'Newest', b12: 'Title 2', b13: 'Title 3' });
});

test('files are still due after a dry run or a failure', async () => {
  const site = siteWith({ 'a.xml': [book('1')] });
  await site.publishConfigured({ dryRun() {} });
  site.write('exports/b.xml', `<collection>${book('2')}<rec`);
  await expect(site.publishConfigured()).rejects.toThrow('b.xml');
  site.add('b.xml', book('2'));
  await site.publishConfigured();
  expect(Object.keys(site.labels())).toEqual(['b11', 'b12']);
});

test('a complete source reads all parts of its latest export, and no others', async () => {
  const site = siteWith({ [full('01', 1)]: [book('1')], [full('01', 2)]: [book('2')] }, 'complete: true');
  await site.publishConfigured();
  expect((await site.publishConfigured()).report.read).toBe(0);
  site.add(full('01', 2), book('3'));
  await site.publishConfigured();
  expect(Object.keys(site.labels()).sort()).toEqual(['b11', 'b13']);
  site.add(full('08', 1, '70000000'), book('3'));
  await site.publishConfigured();
  expect(Object.keys(site.labels())).toEqual(['b13']);
});

test('a full load fails if one of its patterns matches nothing', async () => {
  const site = new TestSite(settings('', 'files: [a.xml, "b*.xml"]'), { 'a.xml': collection([book('1')]) });
  await expect(site.publishConfigured({ full: true })).rejects.toThrow('no file matches b*.xml');
});
