import { describe, expect, test } from 'vitest';
import { Harvester, harvested, searched } from '../support/channels.ts';
import { launchPressmark, pressmark } from '../support/cli.ts';
import { book, collection, deletion, field } from '../support/records.ts';
import { SMALL_MAPPING, settings, TestSite } from '../support/site.ts';

const ark = (id) => `http://127.0.0.1:8080/ark:99999/b1${id}`;
const numbers = (count, from = 0) => Array.from({ length: count }, (_, i) => `${from + i}`);
const books = (ids, title) => ids.map((id) => book(id, title));
const withScript = (site, more) => site.write('small.fix', SMALL_MAPPING['small.fix'] + more);
const generationOf = (site) => site.read((catalogue) => catalogue.generation().number);
const BOTH = { b11: 'One', b12: 'Two' };

async function published(yaml) {
  const site = new TestSite(yaml);
  await site.publish([book('1', 'One'), book('2', 'Two')]);
  return site;
}

describe('an unchanged record', () => {
  test('is not mapped again, and is not harvested again', async () => {
    const site = new TestSite();
    withScript(site, 'log(mapped)');
    expect((await site.publish([book('1', 'One'), book('2', 'Two')])).skips).toHaveLength(2);
    const [web, harvester] = [site.open(), new Harvester()];
    site.age();
    await harvester.visit(web);
    const { unchanged, skips: log } = await site.publish([book('1', 'One'), book('2', 'Changed')], { full: true });
    expect([unchanged, log.length]).toEqual([1, 1]);
    expect(await harvester.visit(web)).toEqual([ark(2)]);
  });

  test('keeps its datestamp when only a private field or the script changes', async () => {
    const site = await published();
    withScript(site, '# A comment');
    const { remapped, generation } = await site.publish([book('1', 'One', field('999', { a: 'private' }))]);
    expect([remapped, generation.number]).toEqual([1, 1]);
  });
});

test('a tombstone shows no metadata in any form, and the record can come back', async () => {
  const site = new TestSite();
  await site.publish([book('1', 'Zebra')]);
  await site.publish([deletion('1')]);
  const { get } = site.open();
  for (const ending of ['', '.html', '.ttl', '.jsonld', '.nt', '.rdf', '.marcxml', '/page/3', '?info']) {
    const response = await get(`/ark:99999/b11${ending}`);
    expect([response.status, await response.text()]).toEqual([
      ending === '?info' ? 200 : 410,
      expect.not.stringContaining('Zebra'),
    ]);
  }
  await site.publish([book('1', 'Zebra')]);
  expect(await (await get('/ark:99999/b11.ttl')).text()).toContain('Zebra');
});

describe('withdrawing over a tenth', () => {
  const notices = (ids) =>
    `<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>${ids
      .map((id) => `<record><header status="deleted"><identifier>oai:x:${id}</identifier></header></record>`)
      .join('')}</ListRecords></OAI-PMH>`;
  const marked = (tag, a) => (site, ids, options) =>
    site.publish(
      ids.map((id) => book(id, 'Title', field(tag, { a }))),
      options,
    );
  const ROUTES = {
    'leader/05': (site, ids, options) => site.publish(ids.map(deletion), options),
    DEL: marked('DEL', 'Y'),
    'the withdraw setting': marked('999', 'hidden'),
    'a _delete file': (site, ids, options) => site.publish(books(ids), { name: 'a_delete.xml', ...options }),
    'OAI-PMH headers': (site, ids, options) => site.publish(notices(ids), options),
    absence: (site, ids, options) => site.publish(books(numbers(100).slice(ids.length)), { full: true, ...options }),
    'absence, with as many new ones': (site, ids, options) =>
      site.publish(books(numbers(100, ids.length)), { full: true, ...options }),
    'a script': (site, ids, options) => {
      withScript(site, `reject all_match(label, '^Title (${ids.join('|')})$')`);
      return site.publish(undefined, options);
    },
  };

  test.each(Object.entries(ROUTES))('by %s is refused until confirmed, and a tenth is not', async (_, route) => {
    const site = new TestSite(settings('', 'withdraw: "marc_match(999a, hidden)"'));
    await site.publish(books(numbers(100)));
    await expect(route(site, numbers(11))).rejects.toThrow(/withdraw 11 of the 100 records of "catalogue".*--confirm/);
    expect(generationOf(site)).toBe(1);
    expect((await route(site, numbers(11), { confirm: true })).changes.withdrawn).toBe(11);
    await site.revert();
    expect((await route(site, numbers(10))).changes.withdrawn).toBe(10);
  });

  test('leaves a configured file to be loaded when it is confirmed', async () => {
    const site = new TestSite(settings('', 'files: "*.marc"'), { '1.marc': collection(books(numbers(100))) });
    await site.publishConfigured();
    site.write('2.marc', collection(numbers(50).map(deletion)));
    await expect(site.publishConfigured()).rejects.toThrow('over a tenth');
    expect((await site.publishConfigured({ confirm: true })).generation.liveRecords).toBe(50);
  });
});

test('a dry run lists the changes, and makes none', async () => {
  const site = await published(settings('', 'files: next.xml'));
  site.write('next.xml', collection([book('2', 'Changed'), book('3', 'Three')]));
  const { status, stdout, stderr } = await pressmark(['publish', '--dry-run', '--full', '--site', site.directory]);
  expect(stdout).toBe(`withdrawn\t${ark(1)}\tOne\nchanged\t${ark(2)}\tChanged\nadded\t${ark(3)}\tThree\n`);
  expect([status, stderr]).toEqual([0, expect.stringContaining('would have 2 records: 1 new, 1 changed, 1 withdrawn')]);
  expect(site.labels()).toEqual(BOTH);
  expect((await site.publishConfigured()).generation).toMatchObject({ number: 2, liveRecords: 3 });
});

describe('a revert', () => {
  const sources = (...names) =>
    `sources:${names.map((name) => `\n  ${name}: { fix: small.fix, shoulder: ${name[0]}1 }`).join('')}`;

  test('is a new generation that harvesters follow, and a second one undoes it', async () => {
    const site = await published();
    const [web, harvester] = [site.open(), new Harvester()];
    const first = await harvested(web);
    await site.publish([book('2', 'Changed'), book('3', 'Three')], { full: true });
    site.age();
    await harvester.visit(web);
    // Neither of these is the publish to undo.
    await site.publish([book('3', 'Three')]);
    await site.revert({ dryRun() {} });
    expect((await site.revert()).generation.number).toBe(3);
    await harvester.visit(web);
    expect(harvester.records).toEqual(first);
    expect((await web.get('/ark:99999/b13')).status).toBe(410);
    await site.revert();
    expect(site.labels()).toEqual({ b12: 'Changed', b13: 'Three' });
  });

  test('needs an earlier publish', async () => {
    await expect((await published()).revert()).rejects.toThrow('no earlier publish');
  });

  test('is not overrun by the file that it undid', async () => {
    const site = await published(settings('', 'files: bad.xml'));
    site.write('bad.xml', collection([book('1', 'Wrong')]));
    await site.publishConfigured();
    await site.revert();
    await site.publishConfigured();
    expect(site.labels()).toEqual(BOTH);
  });

  test('of a new source can be undone', async () => {
    const site = await published(sources('books'));
    site.configure(sources('books', 'maps'));
    await site.publish([book('1', 'Map')], { source: 'maps' });
    await site.revert();
    expect(site.labels()).toEqual(BOTH);
    await site.revert();
    expect(site.labels()).toEqual({ ...BOTH, m11: 'Map' });
  });

  test('of a load into a renamed source gives it its name back', async () => {
    const site = await published(sources('books'));
    site.configure(sources('bibs'));
    await site.publish([book('1', 'Changed')]);
    await site.revert();
    expect(site.labels()).toEqual(BOTH);
    expect((await searched(site.open(), 'dataset:books')).total).toBe(2);
  });

  test('of going public does not make the ARKs a trial again', async () => {
    const site = await published();
    const real = 'baseUrl: https://data.example.org\nark: { naan: "12148" }';
    site.configure(settings(real));
    await site.publish();
    await site.revert();
    site.configure(settings(real, 'shoulder: c1'));
    await expect(site.publish()).rejects.toThrow('published ARKs would change');
  });
});

describe('a record that is withdrawn by hand', () => {
  test('stays so through loads and reverts, and is reinstated in its latest version', async () => {
    const site = await published();
    await site.publish([book('1', 'Second')]);
    await site.withdraw('ark:/99999/b1-1');
    await site.revert();
    const { warnings } = await site.publish([book('1', 'Third')]);
    expect([...warnings.keys()]).toEqual([expect.stringContaining('pressmark reinstate')]);
    expect(site.labels()).toEqual({ b12: 'Two' });
    await site.reinstate(ark(1));
    expect(site.labels()).toEqual({ b11: 'Third', b12: 'Two' });
  });

  test('does not come out under another shoulder', async () => {
    const site = await published();
    await site.withdraw(ark(1));
    site.configure(settings('', 'shoulder: c1'));
    await expect(site.publish()).rejects.toThrow(/withdrawn by hand would be published again.*b11/);
  });

  test.each([
    ['ark:99999/b12', '/ark:99999/b12'],
    ['https://elsewhere.example.org/7', 'https://elsewhere.example.org/7'],
  ])('redirects to its successor %s until it is reinstated', async (successor, location) => {
    const site = await published();
    await site.withdraw(ark(1), { successor });
    const { get } = site.open();
    const { status, headers } = await get('/ark:99999/b11');
    expect([status, headers.get('Location')]).toEqual([301, location]);
    await site.reinstate(ark(1));
    expect((await get('/ark:99999/b11')).status).toBe(303);
  });

  test('must exist, and so must a successor, which leads in no circle', async () => {
    const site = await published();
    await expect(site.withdraw(ark(9))).rejects.toThrow(`No record has the identifier ${ark(9)}`);
    await expect(site.withdraw(ark(1), { successor: ark(9) })).rejects.toThrow('No record has');
    await expect(site.withdraw(ark(1), { successor: ark(1) })).rejects.toThrow('stays published');
    await expect(site.reinstate(ark(1))).rejects.toThrow('is not withdrawn');
    await site.withdraw(ark(1), { successor: ark(2) });
    await expect(site.withdraw(ark(2), { successor: ark(1) })).rejects.toThrow('stays published');
  });
});

describe('two overlapping exports under one shoulder', () => {
  const yaml = 'sources:\n  a: { fix: small.fix, shoulder: b1 }\n  b: { fix: small.fix, shoulder: b1 }';

  test('update independently', async () => {
    const site = new TestSite(yaml);
    const web = site.open();
    const members = async (set) => Object.keys(await harvested(web, set)).sort();
    await site.publish(books(['1', '2', '3'], 'First'), { source: 'a', full: true });
    await site.publish(books(['2', '3', '4'], 'First'), { source: 'b', full: true });
    await site.publish([book('2', 'Second')], { source: 'a', full: true });
    expect(site.labels()).toEqual({ b12: 'Second', b13: 'First', b14: 'First' });
    expect([await members('a'), await members('b')]).toEqual([[ark(2)], [2, 3, 4].map(ark)]);
    // The other export is older, and loading it again does not bring back the old title.
    await site.publish(books(['2', '4'], 'First'), { source: 'b', full: true });
    expect(site.labels()).toEqual({ b12: 'Second', b14: 'First' });
  });

  test('keep their order when the older one repeats a record while the script changes', async () => {
    const site = new TestSite(yaml);
    await site.publish([book('1', 'Old')], { source: 'a' });
    await site.publish([book('1', 'New')], { source: 'b' });
    withScript(site, 'upcase(label)');
    await site.publish([deletion('1'), book('1', 'Old')], { source: 'a' });
    expect(site.labels()).toEqual({ b11: 'NEW' });
  });
});

describe('a harvester misses nothing', () => {
  test('when publishes come between its pages', async () => {
    const site = new TestSite();
    await site.publish(books(numbers(450)));
    site.age();
    const [web, harvester] = [site.open(), new Harvester()];
    const changes = [[book('5', 'Seen'), deletion('6'), book('300', 'Not yet seen'), deletion('301')], [book('new')]];
    await harvester.visit(web, () => site.publish(changes.shift() ?? []));
    await harvester.visit(web);
    expect(changes).toEqual([]);
    expect(harvester.records).toEqual(await harvested(web));
  });

  test('when it visits during a publish that began over a second before', async () => {
    const site = await published();
    site.age();
    const [web, harvester] = [site.open(), new Harvester()];
    let began = 0;
    const publishing = site.publish([book('1', 'Changed')], {
      onRead() {
        began ||= Date.now();
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, began + 1100 - Date.now());
        // The app in process answers before this returns.
        visit ??= harvester.visit(web);
      },
    });
    let visit = null;
    await publishing;
    await visit;
    expect(harvester.records[ark(1)]).toContain('One');
    expect(await harvester.visit(web)).toEqual([ark(1)]);
    expect(harvester.records[ark(1)]).toContain('Changed');
  });
});

test('there is one publisher at a time, and a crash releases the lock', async () => {
  const site = await published();
  const first = launchPressmark(['publish', '-', '--site', site.directory], { input: null });
  // More than a pipe holds, so the publish has begun when it has been taken.
  const unfinished = collection(books(numbers(9000), 'Lost')).replace('</collection>', '');
  await new Promise((resolve) => first.child.stdin.write(unfinished, resolve));
  await expect(site.publish([book('3')])).rejects.toThrow('Another publish is running');
  await first.stop('SIGKILL');
  await site.publish([book('3', 'Three')]);
  expect(site.labels()).toEqual({ ...BOTH, b13: 'Three' });
});

test.each([100, 1100])('search follows a change of %i records, in whatever order they come', async (count) => {
  const site = new TestSite('sources: { catalogue: { shoulder: b1 } }');
  const ids = numbers(1200);
  await site.publish(ids.map((id) => book(id, `Old n${id}`)));
  const changed = ids.slice(0, count).reverse();
  await site.publish([...changed.map((id) => book(id, `New n${id}`)), deletion('1199')]);
  const web = site.open();
  const total = async (q) => (await (await web.get(`/search?q=${q}`, 'application/json')).json()).total;
  const totals = await Promise.all(['new', 'old', 'new+n7', 'old+n7', 'n1198', 'n1199'].map(total));
  expect(totals).toEqual([count, 1199 - count, 1, 0, 1, 0]);
});
