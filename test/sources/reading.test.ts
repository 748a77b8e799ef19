import { expect, test } from 'vitest';
import { openCatalogue } from '../../src/catalogue/open.ts';
import { mockServer } from '../support/remote.ts';
import { SourceSite } from './support.ts';

const XML = '<all><box><n>1</n><title>Box</title></box><item><n>2</n><title>Item</title></item></all>';
const BOXES = { files: 'a.xml', element: 'box', id: 'n' };

async function published(source) {
  const site = new SourceSite(source);
  site.write('a.xml', XML);
  await site.publishConfigured();
  return site;
}

test.each([
  [false, ['b11', 'b12']],
  [true, ['b12']],
])('a file is read again, once, when the way of reading changes (complete: %s)', async (complete, ids) => {
  const site = await published({ ...BOXES, complete });
  site.set({ ...BOXES, complete, element: 'item' });
  await site.publishConfigured({ dryRun() {} });
  await site.publishConfigured();
  expect(Object.keys(site.labels()).sort()).toEqual(ids);
  expect((await site.publishConfigured()).report).toMatchObject({ read: 0, knownFiles: 1 });
});

test('a download whose records were all skipped is read again when the id is corrected', async () => {
  const { url } = await mockServer(() => XML);
  const site = await published({ url, element: 'box', id: 'number' });
  site.set({ url, element: 'box', id: 'n' });
  expect((await site.publishConfigured()).changes.added).toBe(1);
});

test('naming one file does not count as reading the others again', async () => {
  const site = await published(BOXES);
  site.set({ ...BOXES, element: 'item' });
  await site.publish(XML.replace('2', '3'));
  expect((await site.publishConfigured()).changes.added).toBe(1);
});

test('files that an earlier release loaded are not read again', async () => {
  const site = await published(BOXES);
  const database = openCatalogue(site.data);
  expect(database.run("DELETE FROM load_state WHERE name = 'reading'")).toBe(1);
  database.close();
  expect((await site.publishConfigured()).report).toMatchObject({ read: 0, knownFiles: 1 });
});
