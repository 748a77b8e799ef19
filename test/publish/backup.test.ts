import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { restore } from '../../src/commands/backup/restore.ts';
import { Harvester, harvested, searched, sparqlGraph } from '../support/channels.ts';
import { outputOf, PRESSMARK, pressmark, serve } from '../support/cli.ts';
import { book, collection, deletion } from '../support/records.ts';
import { SMALL_MAPPING, settings, TestSite, tempDir } from '../support/site.ts';

const ark = (id) => `http://127.0.0.1:8080/ark:99999/b1${id}`;

// By the command line alone, since a restore wants a catalogue that no process has open.
const site = new TestSite(settings('datasets: { first: { query: "dataset:all" } }', 'files: exports/*.xml'));
const run = (...args) => outputOf([...PRESSMARK, ...args, '--site', site.directory]);
const archive = join(tempDir(), 'site.tar.gz');
site.write('exports/1.xml', collection([book('1', 'One'), book('2', 'Two'), book('3', 'Three')]));
await run('publish');
const server = await serve(['--site', site.directory]);
await run('backup', archive);
const saved = { records: await harvested(server), graph: await sparqlGraph(server) };

site.write('exports/2.xml', collection([book('1', 'Changed'), deletion('2'), book('4', 'Four')]));
await run('publish');
const harvesters = [new Harvester(), new Harvester(), new Harvester('first')];
// A datestamp has whole seconds, and the harvesters must not get the records again by that accident.
await new Promise((resolve) => setTimeout(resolve, 1000));
for (const harvester of harvesters) await harvester.visit(server);

test('a backup of a live site comes back in a new folder, with its scripts, and harvesters catch up', async () => {
  const directory = join(tempDir(), 'new');
  await outputOf([...PRESSMARK, 'restore', archive, '--site', directory]);
  expect(readdirSync(directory).sort()).toEqual(['data', 'models', 'pressmark.yaml', 'small.fix']);
  const restored = await serve(['--site', directory]);
  expect(await sparqlGraph(restored)).toEqual(saved.graph);
  expect((await searched(restored, 'dataset:first')).total).toBe(3);
  await harvesters[0].visit(restored);
  // Nothing in the backup knows of the fourth.
  expect(harvesters[0].records).toEqual({ ...saved.records, [ark(4)]: expect.stringContaining('Four') });
  await restored.stop();
});

test('over a site it needs --force and no server, and later ARKs and withdrawals hold', async () => {
  const attempt = (...args) => pressmark(['restore', archive, '--site', site.directory, ...args]);
  expect(await attempt()).toMatchObject({ status: 1, stderr: expect.stringContaining('add --force') });
  expect(await attempt('--force')).toMatchObject({ status: 1, stderr: expect.stringContaining('The site is in use') });
  await server.stop();
  await run('withdraw', ark(3), '--erase');
  site.write('small.fix', 'a mistake');
  await run('restore', archive, '--force');

  const replaced = readdirSync(join(site.directory, 'backups')).find((name) => name.startsWith('replaced'));
  expect(readFileSync(join(site.directory, 'backups', replaced, 'small.fix'), 'utf8')).toBe('a mistake');
  expect(readFileSync(join(site.directory, 'small.fix'), 'utf8')).toBe(SMALL_MAPPING['small.fix']);
  expect(readFileSync(join(site.data, 'catalogue.sqlite'), 'latin1')).not.toMatch(/three/i);
  const restored = await serve(['--site', site.directory]);
  for (const harvester of harvesters.slice(1)) {
    await harvester.visit(restored);
    expect(harvester.records).toEqual({ [ark(1)]: saved.records[ark(1)], [ark(2)]: saved.records[ark(2)] });
  }
  for (const id of [3, 4]) expect((await restored.get(`/ark:99999/b1${id}`)).status).toBe(410);
  await run('publish');
  expect(Object.keys(await harvested(restored))).toEqual([ark(1), ark(4)]);
  await restored.stop();
});

test('over a damaged catalogue it goes ahead with a warning', async () => {
  const { directory } = new TestSite(undefined, { 'data/catalogue.sqlite': 'text '.repeat(200) });
  const warnings = [];
  const { generation } = await restore(archive, directory, true, (kind) => warnings.push(kind));
  expect([generation.liveRecords, warnings]).toEqual([3, [expect.stringContaining('could not be read')]]);
});

describe('an archive changes nothing', () => {
  const whole = readFileSync(archive);
  test.each([
    ['cut in half', whole.subarray(0, whole.length / 2)],
    ['cut in its checksum', whole.subarray(0, -6)],
    ['changed in the middle', Buffer.from(whole).fill(7, whole.length >> 1, (whole.length >> 1) + 4)],
    ['empty', ''],
    ['an export', gzipSync(collection([book('1')]))],
    ['not compressed', 'name: x'],
  ])('if it is %s', async (_, content) => {
    const other = new TestSite('name: Other');
    const path = join(tempDir(), 'bad.tar.gz');
    writeFileSync(path, content);
    await expect(restore(path, other.directory, true, () => {})).rejects.toThrow(/bad\.tar\.gz is (damaged|not a)/);
    expect(readdirSync(other.directory).sort()).toEqual(['models', 'pressmark.yaml', 'small.fix']);
    expect(readFileSync(join(other.directory, 'pressmark.yaml'), 'utf8')).toBe('name: Other');
  });
});

test('a backup is refused inside data/, and over a file that is none', async () => {
  for (const [name, message] of [
    ['data/b.tar.gz', 'outside'],
    ['small.fix', 'is not a backup'],
  ]) {
    const { status, stderr } = await pressmark(['backup', join(site.directory, name), '--site', site.directory]);
    expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
  }
  expect(existsSync(join(site.data, 'b.tar.gz'))).toBe(false);
});
