// A site in catalogue format 2, described in fixtures/README.md.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dumped, searched, sparqlGraph } from '../support/channels.ts';
import { filesIn } from '../support/fixtures.ts';
import { readGraph } from '../support/graphs.ts';
import { headersIn } from '../support/oai.ts';
import { book, collection } from '../support/records.ts';
import { TestSite } from '../support/site.ts';

const files = await filesIn(join(import.meta.dirname, 'fixtures/format-2.tar.gz'));
const [WHOLE, CHANGES] = ['FULL_20241101_new.xml', 'changes_20241202_new.xml'];
const LABELS = { b11: 'Łódź in summer', b12: 'A part', b13: 'December', b17: 'New' };
const DECEMBER = collection([book('1', 'One'), book('2', 'Two'), book('3'), book('4'), book('5'), book('6')]);

function oldSite(exports = [WHOLE, CHANGES], more = '') {
  const site = new TestSite(`${files['pressmark.yaml']}`.replace('exports/*', `exports/*${more}`), {});
  for (const [name, content] of Object.entries(files)) if (name !== 'pressmark.yaml') site.write(name, content);
  for (const name of exports) site.write(`exports/${name}`, files[`seen/${name}`]);
  return site;
}

test('it is served as it was, and its exports are not loaded again', async () => {
  const site = oldSite();
  const { report, changes } = await site.publishConfigured();
  expect([report.read, changes]).toEqual([0, { added: 0, changed: 0, withdrawn: 0 }]);
  const web = await site.start();
  const triples = await readGraph(`${files['seen/all.nt']}`, 'ntriples');
  expect(await sparqlGraph(web)).toEqual(triples);
  expect(await readGraph(await dumped(web, 'all.nt'), 'ntriples')).toEqual(triples);
  const headers = await (await web.get('/oai?verb=ListIdentifiers&metadataPrefix=oai_dc')).text();
  expect(headersIn(headers)).toEqual(headersIn(`${files['seen/headers.xml']}`));
  expect((await searched(web, 'lodz')).total).toBe(2);
  expect(readdirSync(join(site.directory, 'backups')).sort()).toEqual([
    expect.stringMatching(/^catalogue-format-2-/),
    'register.sqlite',
  ]);
});

test('the same records, mapped again, are no change', async () => {
  const site = oldSite();
  site.write('own.fix', `${files['own.fix']}\nremove_field(unused)`);
  expect(await site.publish()).toMatchObject({ remapped: 5, changes: { added: 0, changed: 0, withdrawn: 0 } });
});

test('its last publish can be reverted', async () => {
  const site = oldSite();
  await site.revert();
  expect(site.labels()).toEqual({ b11: LABELS.b11, b12: LABELS.b12, b13: 'November', b14: 'Deleted' });
});

test('a late whole export undoes neither its changes nor its take-downs', async () => {
  const site = oldSite(undefined, ', full: exports/FULL_*');
  site.write('exports/FULL_20241201_new.xml', DECEMBER);
  await site.publishConfigured();
  expect(site.labels()).toEqual({ ...LABELS, b11: 'One', b12: 'Two' });
});

test('a late whole export is refused if the changes that it would undo are gone', async () => {
  const site = oldSite([], ', full: exports/FULL_*');
  site.write('exports/FULL_20241201_new.xml', DECEMBER);
  await expect(site.publishConfigured()).rejects.toThrow(CHANGES);
  expect(site.labels()).toEqual(LABELS);
});
