import { cpSync, existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { derive } from '../../src/channels/channels.ts';
import { publishLock } from '../../src/publish/lock.ts';
import { loadSite } from '../../src/site/site.ts';
import { tryLock } from '../../src/support/sqlite.ts';
import { pressmark } from '../support/cli.ts';
import { component, findingAid } from '../support/finding-aids.ts';
import { book, collection, deletion } from '../support/records.ts';
import { atEnd, settings, TestSite, tempDir } from '../support/site.ts';

const REAL = 'baseUrl: https://data.example.org\nark: { naan: "12148" }';
const TABLE = 'old,new\n1,2\n2,3\n3,1\n4,9';
const NEW_EXPORT = [book('2', 'One'), book('3', 'Two'), book('1', 'Three'), book('9', 'Four'), book('4', 'Five')];
const ALL = { b11: 'One', b12: 'Two', b13: 'Three', b14: 'Four', 'b14~2': 'Five' };

async function run(site, ...args) {
  const { status, stderr } = await pressmark([...args, '--site', site.directory]);
  expect(status, stderr).toBe(0);
  return stderr;
}

async function backUp(site) {
  const archive = join(tempDir(), 'site.tar.gz');
  await run(site, 'backup', archive);
  return archive;
}

/** A restore wants a catalogue that this process has never opened. */
function copyOf(site) {
  const copy = new TestSite();
  cpSync(site.directory, copy.directory, { recursive: true });
  return copy;
}

async function restored(site, archive) {
  const copy = copyOf(site);
  await run(copy, 'restore', archive, '--force');
  return copy;
}

const registerOf = (site) =>
  site.read((catalogue) => [...catalogue.entries()].map((one) => [one.iri, one.localId, one.formerId, one.takedown]));

describe('a backup from before a change of system', async () => {
  const site = new TestSite(settings(REAL, 'files: exports/*.xml'));
  const load = (name, records) => {
    site.write(`exports/${name}.xml`, collection(records));
    return site.publishConfigured();
  };
  await load('1', [book('1', 'One'), book('2', 'Two'), book('3', 'Three'), book('5', 'Gone')]);
  const early = await backUp(site);
  const beforeImport = copyOf(site);
  await load('2', [book('4', 'Four'), book('2', 'Two, again'), deletion('5')]);
  await site.importIds(TABLE);
  await load('3', NEW_EXPORT);
  await site.withdraw('ark:12148/b13');
  const late = await backUp(site);
  const { b13, ...shown } = ALL;

  test('gets the register of today, and its records under their new numbers', async () => {
    const back = await restored(site, early);
    expect(registerOf(back)).toEqual(registerOf(site));
    expect(back.labels()).toEqual({ b11: 'One', b12: 'Two' });
    await back.publish([deletion('3')]);
    expect(back.labels()).toEqual({ b11: 'One' });
  });

  test("takes the new system's export, and not the old system's again", async () => {
    const back = await restored(site, early);
    rmSync(join(back.directory, 'exports/3.xml'));
    await back.publishConfigured();
    expect(back.labels()).toEqual({ b11: 'One', b12: 'Two' });
    await back.publish(NEW_EXPORT);
    expect(back.labels()).toEqual(shown);
  });

  test('is not harmed by the same import again', async () => {
    const back = await restored(site, early);
    expect((await back.importIds(TABLE)).count).toBe(0);
    await back.publish(NEW_EXPORT, { full: true });
    expect(back.labels()).toEqual(shown);
  });

  test.each(['', 'text '.repeat(200)])(
    'gets the import and the take-downs if the catalogue is lost: %#',
    async (text) => {
      const lost = copyOf(site);
      for (const suffix of ['-wal', '-shm']) rmSync(join(lost.data, `catalogue.sqlite${suffix}`), { force: true });
      lost.write('data/catalogue.sqlite', text);
      const back = await restored(lost, early);
      await back.publish(NEW_EXPORT, { full: true });
      expect(back.labels()).toEqual(shown);
    },
  );

  test('gets the register of a later backup that was restored first, in an empty folder', async () => {
    const back = new TestSite(settings(REAL, 'files: exports/*.xml'));
    for (const archive of [late, early]) await run(back, 'restore', archive, '--force');
    await back.publish(NEW_EXPORT, { full: true });
    expect(back.labels()).toEqual(shown);
  });

  test('does not turn back the register of a later backup', async () => {
    const back = await restored(await restored(beforeImport, early), late);
    expect(registerOf(back)).toEqual(registerOf(site));
    expect(back.labels()).toEqual(shown);
  });
});

test('a record that was reinstated since the backup stays so', async () => {
  const site = new TestSite();
  await site.publish([book('1', 'One')]);
  await site.withdraw('ark:99999/b11');
  const archive = await backUp(site);
  await site.reinstate('ark:99999/b11');
  expect((await restored(site, archive)).labels()).toEqual({ b11: 'One' });
});

test('parts that were added since the backup keep their ARKs and take-downs', async () => {
  const site = new TestSite('sources: { catalogue: { shoulder: b1 } }');
  const aid = (...titles) => findingAid(...titles.map((title) => component(title)));
  await site.publish(aid('Letters'));
  const archive = await backUp(site);
  await site.publish(aid('Diaries', 'Medical file', 'Letters'));
  await site.withdraw('ark:99999/b1A1/2');
  const back = await restored(site, archive);
  expect(back.labels()).toEqual({ b1A1: 'Papers', 1: 'Letters' });
  await back.publish(aid('Diaries', 'Medical file', 'Letters'));
  expect(back.labels()).toEqual({ b1A1: 'Papers', 1: 'Letters', '1~2': 'Diaries' });
  expect(registerOf(back)).toEqual(registerOf(site));
});

test('an erasure and the ARKs of parts survive the loss of data/, and a new folder says what it cannot know', async () => {
  const site = new TestSite('sources: { catalogue: { shoulder: b1 } }');
  await site.publish([book('1', 'One'), book('2', 'Two')]);
  const archive = await backUp(site);
  await site.publish(findingAid(component('Letters')));
  await site.withdraw('ark:99999/b12', { erase: true });
  const lost = copyOf(site);
  rmSync(lost.data, { recursive: true });
  expect(await run(lost, 'restore', archive, '--force')).not.toContain('known only');
  await lost.publish(findingAid(component('Diaries'), component('Letters')));
  expect(lost.labels()).toEqual({ b11: 'One', b1A1: 'Papers', 1: 'Letters', '1~2': 'Diaries' });
  expect(await run({ directory: tempDir() }, 'restore', archive)).toMatch(/known only up to .* at \d{4}-.*Z\. Repeat/);
});

test('a record that came after the backup cannot be taken over by another', async () => {
  const of = (agency, id, title) =>
    book(id, title).replace('<datafield', `<controlfield tag="003">${agency}</controlfield>$&`);
  const site = new TestSite();
  await site.publish([book('1', 'One')]);
  const archive = await backUp(site);
  await site.publish([of('A', '2', 'Birds of Europe'), of('A', '3', 'Dutch grammar')]);
  await site.publish([deletion('3')]);
  const { skips } = await (await restored(site, archive)).publish([of('B', '2', 'Sonnets'), of('B', '3', 'Sonnets')]);
  expect(skips).toEqual([expect.stringContaining('Birds of Europe'), expect.stringContaining('Dutch grammar')]);
});

test('a restore and an import are refused while a publish is downloading', async () => {
  const site = new TestSite();
  await site.publish([book('1', 'One')]);
  const archive = await backUp(site);
  const copy = copyOf(site);
  const turn = tryLock(publishLock(copy.data));
  const commands = [
    ['restore', archive, '--force'],
    ['ids', 'import', copy.write('ids.csv', 'old,new\n1,2')],
  ];
  const [restoring, importing] = await Promise.all(
    commands.map((args) => pressmark([...args, '--site', copy.directory])),
  );
  turn.close();
  expect(restoring.stderr).toContain('The site is in use');
  expect(importing.stderr).toContain('Another publish is running');
});

test.each(['revert', 'restore'])(
  'a %s does not bring a withdrawn component back under its earlier title',
  async (way) => {
    let site = new TestSite('sources: { catalogue: { shoulder: b1 } }');
    await site.publish(findingAid(component('Letters'), component('Medicl file')));
    const archive = await backUp(site);
    await site.publish(findingAid(component('Letters'), component('Medical file')));
    await site.withdraw('ark:99999/b1A1/2~2');
    if (way === 'revert') await site.revert();
    else site = await restored(site, archive);
    expect(site.labels()).toEqual({ b1A1: 'Papers', 1: 'Letters' });
  },
);

test.each([
  ['an earlier title', ['Letters', 'Medicl file']],
  ['no such component', ['Letters']],
])('a take-down holds when a revert to %s is followed by an edit', async (_, titles) => {
  const site = new TestSite('sources: { catalogue: { shoulder: b1 } }');
  const publish = (...all) => site.publish(findingAid(...all.map((title) => component(title))));
  await publish(...titles);
  await publish('Letters', 'Medical file');
  await site.revert();
  await site.withdraw('ark:99999/b1A1/2');
  await publish(titles.length > 1 ? 'Medical file' : 'Medical files', 'Letters');
  expect(site.labels()).toEqual({ b1A1: 'Papers', 1: 'Letters' });
});

describe.each(['missing', 'empty'])('a catalogue that is %s after a publish', async (state) => {
  const site = new TestSite();
  const file = site.write('export.xml', collection([book('1', 'One')]));
  await run(site, 'publish', file);
  const archive = await backUp(site);
  // Version 0.2.0 did not write folder.json.
  for (const name of readdirSync(site.data)) if (/^(catalogue|folder)/.test(name)) rmSync(join(site.data, name));
  if (state === 'empty') writeFileSync(join(site.data, 'catalogue.sqlite'), '');

  test.each([
    ['publish', file],
    ['serve', '--port', '0', file],
    ['convert', file],
    ['ids', 'export'],
    ['backup'],
    ['query', 'ASK {}'],
    ['validate', file],
    ['stats', file],
    ['usage'],
  ])('is refused by %s', async (...args) => {
    if (args[0] === 'serve') args.push('--source', 'none');
    const { status, stderr } = await pressmark([...args, '--site', site.directory]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/is missing or empty.*pressmark restore/)]);
    expect(existsSync(join(site.data, 'catalogue.sqlite'))).toBe(state === 'empty');
  });

  test('comes back from a backup', async () => {
    expect((await restored(site, archive)).labels()).toEqual({ b11: 'One' });
  });
});

describe('the remote engines', async () => {
  const requests = [];
  const engine = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(503).end();
  });
  await new Promise((resolve) => engine.listen(0, '127.0.0.1', resolve));
  atEnd(() => engine.close());
  const url = `http://127.0.0.1:${engine.address().port}`;
  const store = `query: "${url}/store", update: "${url}/store", graphStore: "${url}/store"`;
  const site = new TestSite(settings(`search: { url: "${url}" }\nsparql: { store: { ${store} } }`));
  await pressmark(['publish', site.write('export.xml', collection([book('1')])), '--site', site.directory]);
  const archive = await backUp(site);

  async function contactedBy({ directory }) {
    requests.length = 0;
    const warnings = [];
    await derive(loadSite(directory), (_, message) => warnings.push(message));
    const engines = [...new Set(requests.map((path) => (path.startsWith('/store') ? 'store' : 'search')))].sort();
    if (engines.length === 0) expect(warnings).toEqual(Array(2).fill(expect.stringContaining('folder.json')));
    return engines;
  }

  test('are left alone by a restored copy, until it takes over', async () => {
    const directory = tempDir();
    expect(await run({ directory }, 'restore', archive)).toContain('folder.json');
    expect(await contactedBy({ directory })).toEqual([]);
    rmSync(join(directory, 'data/folder.json'));
    expect(await contactedBy({ directory })).toEqual(['search', 'store']);
    expect(await contactedBy(copyOf({ directory }))).toEqual([]);
  });

  test('are left alone by a plain copy, and by a backup that is restored over another site', async () => {
    expect(await contactedBy(copyOf(site))).toEqual([]);
    const other = new TestSite();
    await run(other, 'ids', 'export');
    await run(other, 'restore', archive, '--force');
    expect(await contactedBy(other)).toEqual([]);
  });

  test('stay with a site that is restored where it is, or renamed', async () => {
    expect(await run(site, 'restore', archive, '--force')).not.toContain('folder.json');
    const directory = join(tempDir(), 'renamed');
    renameSync(site.directory, directory);
    expect(await contactedBy({ directory })).toEqual(['search', 'store']);
  });
});
