import { expect, test } from 'vitest';
import { Catalogue } from '../../src/catalogue/catalogue.ts';
import { cataloguePath } from '../../src/catalogue/open.ts';
import { Sqlite } from '../../src/support/sqlite.ts';
import { book } from '../support/records.ts';
import { atEnd, TestSite } from '../support/site.ts';

test.each([
  ['user_version = 99', /catalogue\.sqlite has format 99, and this Pressmark reads format \d+\. Upgrade/],
  ['application_id = 7', /catalogue\.sqlite is not a Pressmark catalogue/],
])('a catalogue with %s is refused', async (pragma, message) => {
  const site = new TestSite();
  await site.publish([book('1')]);
  const database = new Sqlite(cataloguePath(site.data));
  database.exec(`PRAGMA ${pragma}`);
  database.close();
  expect(() => site.open()).toThrow(message);
  await expect(site.publish([book('2')])).rejects.toThrow(message);
});

test('a file that is no database is named', () => {
  const site = new TestSite(undefined, { 'data/catalogue.sqlite': 'text '.repeat(200) });
  expect(() => site.open()).toThrow(/catalogue\.sqlite cannot be opened: .*restore a backup/);
});

test('a reader that holds a generation does not see a later publish', async () => {
  const site = new TestSite();
  await site.publish([book('1', 'Old')]);
  const catalogue = new Catalogue(site.data);
  atEnd(() => catalogue.close());
  expect(catalogue.beginRead().number).toBe(1);
  await site.publish([book('1', 'New')]);
  expect(catalogue.find('ark:99999/b11').label).toBe('Old');
  catalogue.endRead();
  expect(catalogue.find('ark:99999/b11').label).toBe('New');
});
