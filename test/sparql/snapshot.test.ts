import { closeSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { snapshotPath } from '../../src/channels/sparql/index-file.ts';
import { openSnapshot } from '../../src/channels/sparql/oxigraph.ts';
import { linesOf, readGraph } from '../support/graphs.ts';
import { book } from '../support/records.ts';
import { sparqlPath, TestSite } from '../support/site.ts';

const site = new TestSite();
const { generation } = await site.publish([book('1', 'The Canterbury tales, with woodcuts'), book('2', 'Łódź 東京')]);
const path = snapshotPath(site.data, generation);
const first = await site.start();

const answer = async ({ get }, query, format) => (await get(sparqlPath(query, format))).text();
const everything = async (web) => readGraph(await answer(web, 'CONSTRUCT WHERE { ?s ?p ?o }'), 'turtle');

test('a restart answers from the same file, with the same triples and other UUIDs', async () => {
  const { ino } = statSync(path);
  const second = await site.start();
  expect(statSync(path).ino).toBe(ino);
  const uuids = [];
  for (const web of [first, second]) {
    expect(await everything(web)).toEqual(linesOf(site.triples()));
    uuids.push(await answer(web, 'SELECT (UUID() AS ?id) {}', 'csv'));
  }
  expect(uuids[0]).toContain('urn:uuid:');
  expect(uuids[0]).not.toBe(uuids[1]);
});

test.each([
  ['cut short', (bytes) => bytes.subarray(0, -1)],
  [
    'changed in one word',
    (bytes) => Buffer.from(bytes.toString('latin1').replaceAll('woodcuts', 'woodcats'), 'latin1'),
  ],
  ['from another engine', (bytes) => bytes.fill('0', 12, 40)],
])('a snapshot that is %s is rebuilt', async (_, damage) => {
  const damaged = damage(readFileSync(path));
  writeFileSync(path, damaged);
  const web = await site.start();
  expect(await everything(web)).toEqual(linesOf(site.triples()));
  expect(web.log).toEqual([]);
  expect(readFileSync(path).equals(damaged)).toBe(false);
  closeSync(openSnapshot(path).fd);
});
