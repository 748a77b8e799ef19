import { createHash } from 'node:crypto';
import { cpSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { indexFolder } from '../../src/channels/sparql/index-file.ts';
import { launch, PRESSMARK, pressmark } from '../support/cli.ts';
import { book, collection, deletion } from '../support/records.ts';
import { sparqlPath, TestSite } from '../support/site.ts';
import { books, expectInStep, manifestOf, published, times } from './support.ts';

// Texts that do not compress fill several blocks, which DuckDB reads only when a query needs them.
const noise = (seed) => createHash('shake256', { outputLength: 1000 }).update(`${seed}`).digest('hex');
const original = await published(times(600, (i) => book(`${i}`, noise(i))));
const first = original.open();
await first.live.follow();
await original.publish([deletion('1'), ...times(300, (i) => book(`new${i}`, noise(-i)))]);
await first.live.follow();
first.live.close();

function copy() {
  const site = new TestSite();
  cpSync(original.data, site.data, { recursive: true });
  return { site, files: { ...manifestOf(site), manifest: join(indexFolder(site.data), 'disk.json') } };
}

const rewrite = (path, change) => writeFileSync(path, change(readFileSync(path)), { flag: 'r+' });
/** Changes a byte in each long stretch without a zero. The texts are such, and what is read on opening a file is not. */
function withTypos(bytes) {
  for (const { index } of bytes.toString('latin1').matchAll(/(?<=\0)[^\0]{500}/g)) bytes[index + 100] ^= 1;
  return bytes;
}

const DAMAGE = {
  missing: (path) => rmSync(path),
  empty: (path) => truncateSync(path),
  'cut short': (path) => truncateSync(path, Math.floor(statSync(path).size / 2)),
  'changed in its texts': (path) => rewrite(path, withTypos),
  'without its changes': (path) => rewrite(path, (bytes) => String(bytes).replace('changes', 'chances')),
  'missing with its folder': (path) => rmSync(dirname(path), { recursive: true }),
};

async function expectMended(site, web) {
  const ask = () => web.get(sparqlPath('CONSTRUCT WHERE { ?s ?p ?o }', 'ntriples'));
  // On a busy machine the rebuild may take longer than a query waits.
  for (let response = await ask(); !response.ok; response = await ask()) {
    expect([response.status, web.log], await response.text()).toEqual([503, []]);
    await web.live.follow();
  }
  await expectInStep(site, web);
  await web.live.follow();
  expect(manifestOf(site)).toMatchObject({ patched: 0 });
  expect(web.log).toEqual([]);
  web.live.close();
}

test.each([
  ['base', 'empty'],
  ['base', 'changed in its texts'],
  ['changes', 'missing'],
  ['changes', 'cut short'],
  ['manifest', 'cut short'],
  ['manifest', 'without its changes'],
])('at the start, an index whose %s is %s is rebuilt', async (file, damage) => {
  const { site, files } = copy();
  DAMAGE[damage](files[file]);
  await expectMended(site, await site.start());
});

test.each([
  ['base', 'cut short'],
  ['base', 'missing with its folder'],
  ['changes', 'missing'],
  ['changes', 'changed in its texts'],
])('in a running server, an index whose %s is %s is rebuilt', async (file, damage) => {
  const { site, files } = copy();
  const web = await site.start();
  DAMAGE[damage](files[file]);
  await expectMended(site, web);
});

const mounting = await launch(['unshare', '-rm', 'mount', '-t', 'tmpfs', 'none', '/mnt']).done.catch(() => ({}));

test.runIf(mounting.status === 0)('a build that fills the disk says so, and leaves nothing on it', async () => {
  const site = await published(books(3));
  site.write('data/sparql/left', '');
  const script = 'mount -t tmpfs -o size=300k none "$0" && "$@" && ls -A "$0"';
  const command = ['unshare', '-rm', 'sh', '-c', script, indexFolder(site.data), ...PRESSMARK];
  const input = collection(books(500));
  expect(await pressmark(['publish', '-', '--site', site.directory], { command, input })).toEqual({
    status: 0,
    stdout: '',
    stderr: expect.stringMatching(/The SPARQL index could not be built.*No space left/s),
  });
  await expectInStep(site, await site.start());
});
