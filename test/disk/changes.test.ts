import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ALWAYS_PATCHED } from '../../src/catalogue/patches.ts';
import { sparqlGraph } from '../support/channels.ts';
import { launchPressmark, outputOf, PRESSMARK, serve } from '../support/cli.ts';
import { book, collection, deletion } from '../support/records.ts';
import { ENDLESS_QUERY, sparqlPath, TestSite, tempDir } from '../support/site.ts';
import {
  books,
  expectInStep,
  filesOf,
  isRunning,
  manifestOf,
  pausedBuild,
  published,
  scratchOf,
  soon,
} from './support.ts';

const MANY = ALWAYS_PATCHED + 1;
const has = async (web, label) => (await web.get(sparqlPath(`ASK { ?s ?p "${label}" }`, 'csv'))).text();
const follow = ({ live }) => live.sparql.follow(live.catalogue.generation());

test('each small publish makes a new file of changes, until they pile up and the base is built anew', async () => {
  const site = await published(books(3));
  const web = await site.start();
  const manifests = [manifestOf(site)];
  for (const letter of 'abc') {
    await site.publish(books(100, letter.repeat(80_000)));
    await follow(web);
    await expectInStep(site, web);
    manifests.push(manifestOf(site));
  }
  expect(manifests.map(({ base }) => base === manifests[0].base)).toEqual([true, true, true, false]);
  expect(manifests.map(({ changes }) => changes !== undefined)).toEqual([false, true, true, false]);
  expect([filesOf(site).length, web.log]).toEqual([2, []]);
});

test('during a rebuild the old index answers, but not after a take-down', async () => {
  const site = await published(books(3, 'Old'));
  const web = await site.start();
  await site.publish(books(MANY, 'New'));
  const { resume } = await pausedBuild(process.pid, site);
  await site.publish([book('1', 'Meanwhile')]);
  expect([await has(web, 'Old 0'), await has(web, 'New 0')]).toEqual(['true', 'false']);
  await site.withdraw('ark:99999/b12');
  expect(await has(web, 'Old 2').finally(resume)).toContain('not ready');
  await follow(web);
  await expectInStep(site, web);
  expect([await has(web, 'Meanwhile'), await has(web, 'New 2'), web.log]).toEqual(['true', 'false', []]);
});

test('a query that needs a new process just after a publish has deleted its files is answered', async () => {
  const site = await published(books(3), 'workers: 1, timeout: 20');
  // This server does not poll, and so has not seen the next publish when the query comes.
  const web = site.open();
  await follow(web);
  await site.publish([deletion('0')]);
  await follow(web);
  const client = new AbortController();
  const runaway = web.request(sparqlPath(ENDLESS_QUERY.replaceAll('1 ', '1e0 ')), { signal: client.signal });
  await outputOf([...PRESSMARK, 'publish', '-', '--site', site.directory], { input: collection([book('1', 'New')]) });
  const waiting = has(web, 'New');
  client.abort();
  expect([await waiting, (await runaway).ok]).toEqual(['true', false]);
});

test('an erased record is out of SPARQL while the index is still being rebuilt', async () => {
  const site = await published(books(MANY));
  const web = site.open();
  await follow(web);
  const { base } = manifestOf(site);
  const erasure = launchPressmark(['withdraw', 'ark:99999/b11', '--erase', '--site', site.directory]);
  // The erasure first writes a file of changes, and then a new base.
  await soon(() => manifestOf(site)?.changes).toBeDefined();
  const { resume } = await pausedBuild(erasure.child.pid, site);
  expect(await has(web, 'Title 1').finally(resume)).toBe('false');
  expect(await erasure.done).toMatchObject({ status: 0 });
  await follow(web);
  await expectInStep(site, web);
  expect(manifestOf(site).base).not.toBe(base);
  expect([filesOf(site).length, web.log]).toEqual([2, []]);
});

test('a build ends with the publish that is killed, and what a power cut leaves is cleared', async () => {
  const site = await published(books(3));
  const publish = launchPressmark(['publish', '-', '--site', site.directory], { input: collection(books(MANY)) });
  const { builder, resume } = await pausedBuild(publish.child.pid, site);
  publish.child.kill('SIGKILL');
  resume();
  await soon(() => [isRunning(builder), scratchOf(site)]).toEqual([false, []]);

  for (const pid of [publish.child.pid, process.pid]) {
    utimesSync(join(site.write(`data/sparql/scratch-${pid}-left/result-1`, ''), '..'), 0, 0);
  }
  const web = await site.start();
  expect(scratchOf(site)).toEqual([]);
  await expectInStep(site, web);
});

test('a restore over a site brings back the triples of the backup', async () => {
  // By the command line alone, since a restore wants a catalogue that no process has open.
  const site = new TestSite();
  const run = (...args) => outputOf([...PRESSMARK, ...args, '--site', site.directory]);
  await run('publish', site.write('old.xml', collection(books(3))));
  const archive = join(tempDir(), 'site.tar.gz');
  await run('backup', archive);
  await run('publish', site.write('new.xml', collection([book('1', 'Later')])));
  await run('restore', archive, '--force');
  const server = await serve(['--site', site.directory]);
  await expectInStep(site, server);
  expect((await sparqlGraph(server)).join()).toMatch(/^(?!.*Later).*Title 1/);
});
