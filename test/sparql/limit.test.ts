import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sparqlGraph } from '../support/channels.ts';
import { pressmark } from '../support/cli.ts';
import { book, collection, field } from '../support/records.ts';
import { settings, sparqlPath, TestSite } from '../support/site.ts';

const REMEDIES = /too large for the embedded SPARQL index, whose limit is 16 MB.*sparql\.datasets.*sparql\.store\./;
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const refusalPath = ({ data }) => join(data, 'sparql-refusal.json');

test('a catalogue that is plainly too large is published, and SPARQL says what to do', async () => {
  const site = new TestSite(settings('sparql: { indexMemory: 16 }'), { 'queries/all.rq': 'SELECT * { ?s ?p ?o }' });
  const authors = times(70, (i) => field('100', { a: `${i}` }));
  const file = site.write('export.xml', collection(times(1100, (i) => book(`${i}`, 'Title', ...authors))));
  const run = (...args) => pressmark([...args, '--site', site.directory]);
  expect(await run('publish', file)).toMatchObject({ status: 0, stderr: expect.stringMatching(REMEDIES) });
  // Only a load that fails leaves this.
  expect(existsSync(refusalPath(site))).toBe(false);
  expect(await run('query', 'ASK {}')).toMatchObject({ status: 1, stderr: expect.stringMatching(REMEDIES) });

  const { get } = await site.start();
  for (const path of [sparqlPath('ASK {}'), '/fragments', '/queries/all']) {
    const response = await get(path);
    expect([response.status, await response.text()]).toEqual([503, expect.stringMatching(REMEDIES)]);
  }
  for (const type of ['text/html', 'text/turtle']) expect(await (await get('/sparql', type)).text()).toMatch(REMEDIES);
  for (const path of ['/ark:99999/b11.ttl', '/search?q=title', '/dumps/all.nt.gz', '/oai?verb=Identify']) {
    expect((await get(path)).status, path).toBe(200);
  }
  expect(await (await get('/datasets/all', 'text/turtle')).text()).not.toContain('sparqlEndpoint');
});

test('one that proves too large is not tried again until it has shrunk', async () => {
  const site = new TestSite(settings('sparql: { indexMemory: 16 }'));
  await site.publish(times(20, (i) => book(`${i}`, `${i}`.padEnd(500_000, 'x'))));
  const { live, get } = await site.start();
  const { ino } = statSync(refusalPath(site));
  await site.publish([book('new')]);
  await live.follow();
  expect(await (await get(sparqlPath('ASK {}'))).text()).toMatch(REMEDIES);
  expect(statSync(refusalPath(site)).ino).toBe(ino);

  await site.publish(times(20, (i) => book(`${i}`)));
  await live.follow();
  expect(await sparqlGraph({ get })).toHaveLength(site.triples().length);
  expect(existsSync(refusalPath(site))).toBe(false);
});
