import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pressmark } from '../support/cli.ts';
import { converting, jsonl, textFrom } from '../support/convert.ts';
import { TestSite } from '../support/site.ts';

const ARK = 'http://127.0.0.1:8080/ark:99999/b1';
const SCRIPT = `use_model(edm)
  reject exists(hidden)
  exists(broken) and error(broken)
  move_field(leaves, _parts)
  do list(path: _parts, var: _leaf)
    copy_field(_leaf._part, hasPart.$append.part)
  end
  do with(path: _parts)
    add_field(isPartOf.part, /)
  end`;

const newSite = (script = SCRIPT) =>
  new TestSite('sources: { catalogue: { fix: parts.fix } }', { 'parts.fix': script });
const album = (_id, names, rest = {}) => ({
  _id,
  title: `Album ${_id}`,
  leaves: names.map((_part) => ({ _part, title: `Leaf ${_part}` })),
  ...rest,
});
const load = (site, records, options) =>
  site.publish(JSON.stringify(records), { name: 'albums.json', confirm: true, ...options });
const live = (site) => [...new Set(site.triples().map(([subject]) => subject.slice(ARK.length)))].sort();

test('parts are records, named within their whole and linked to it', async () => {
  const site = newSite();
  await load(site, [album('a-1', ['1', 'x/y.z'])]);
  expect(live(site)).toEqual(['a=2D1', 'a=2D1/1', 'a=2D1/x/y=2Ez']);
  const { get } = site.open();
  const redirect = await get('/ark:99999/b1a=2D1/x/y=2Ez', 'text/turtle');
  expect(redirect.headers.get('Location')).toBe('/ark:99999/b1a=2D1/x/y=2Ez.ttl');
  expect(await (await get(redirect.headers.get('Location'))).text()).toContain(`dct:isPartOf <${ARK}a=2D1>`);
  expect((await (await get('/search?q=leaf&format=json')).json()).total).toBe(2);

  const { stdout } = await pressmark([
    'convert',
    join(site.directory, 'albums.json'),
    '--site',
    site.directory,
    '--to',
    'ntriples',
  ]);
  expect(stdout.trim().split('\n')).toHaveLength(
    site.triples().filter(([, predicate]) => !/inDataset/.test(predicate)).length,
  );
  expect(stdout).toContain(`<${ARK}a=2D1> <http://purl.org/dc/terms/hasPart> <${ARK}a=2D1/1> .`);
});

test('after any loads, the site is as one made from the final records', async () => {
  const one = fc
    .tuple(
      fc.constantFrom('1', '2', '12'),
      fc.subarray(['1', '2', '2/1']),
      fc.constantFrom({}, {}, { hidden: 1 }, { broken: 1 }),
    )
    .map(([id, names, rest]) => album(id, names, rest));
  const step = fc.record({
    records: fc.array(one, { minLength: 1, maxLength: 4 }),
    full: fc.boolean(),
    remap: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 4 }), async (steps) => {
      const site = newSite();
      const held = new Map();
      for (const [number, { records, full, remap }] of steps.entries()) {
        if (remap) site.write('parts.fix', `${SCRIPT}\n# ${number}`);
        await load(site, records, { full });
        for (const id of held.keys()) if (full && !records.some(({ _id }) => _id === id)) held.delete(id);
        for (const record of records) if (!record.broken) held.set(record._id, record);
      }
      const fresh = newSite();
      await load(fresh, [...held.values()]);
      const lines = (own) =>
        own
          .triples()
          .map((triple) => JSON.stringify(triple))
          .sort();
      expect(lines(site)).toEqual(lines(fresh));
    }),
    { numRuns: 20 },
  );
});

test('only the parts that changed are news, and a revert brings back those that went', async () => {
  const site = newSite();
  await load(site, [album('1', ['1', '2', '3'])]);
  expect((await load(site, [album('1', ['1', '2'])])).changes).toEqual({ added: 0, changed: 1, withdrawn: 1 });
  expect((await site.open().get('/ark:99999/b11/3')).status).toBe(410);
  await site.revert();
  expect(live(site)).toEqual(['1', '1/1', '1/2', '1/3']);
});

test('a repeat that ends as the record was leaves its parts as they were', async () => {
  const site = newSite();
  await load(site, [album('1', ['1', '2'])]);
  const { changes } = await load(site, [album('1', ['3']), album('1', ['1', '2'])], { full: true });
  expect([changes, live(site)]).toEqual([{ added: 0, changed: 0, withdrawn: 0 }, ['1', '1/1', '1/2']]);
});

test('a record that is withdrawn by hand takes its parts along, later ones too', async () => {
  const site = newSite();
  await load(site, [album('1', ['1']), album('2', ['1'])]);
  await site.withdraw('ark:99999/b11');
  await site.withdraw('ark:99999/b12/1');
  await load(site, [album('1', ['1', '2'])]);
  expect(live(site)).toEqual(['2']);
  await site.reinstate('ark:99999/b11');
  expect(live(site)).toEqual(['1', '1/1', '1/2', '2']);
});

test('erasing a record erases its parts, and a part cannot be erased alone', async () => {
  const site = newSite();
  await load(site, [{ ...album('1', []), leaves: [{ _part: '1', title: 'Zanzibar' }] }, album('2', ['1'])]);
  await expect(site.withdraw('ark:99999/b11/1', { erase: true })).rejects.toThrow(`is a part of ${ARK}1,`);
  await site.erase('ark:99999/b11');
  for (const name of readdirSync(site.data).filter((file) => file.startsWith('catalogue'))) {
    expect(readFileSync(join(site.data, name), 'latin1')).not.toMatch(/zanzibar/i);
  }
  expect(live(site)).toEqual(['2', '2/1']);
});

test('parts keep their ARKs through a change of system, and through an exported register', async () => {
  const site = newSite();
  await load(site, [album('1', ['1', '2'])]);
  await site.importIds('old,new\n1,77\n');
  await load(site, [album('77', ['1', '2'])], { full: true });
  expect(live(site)).toEqual(['1', '1/1', '1/2']);
  expect(site.triples()).toContainEqual([`${ARK}1/2`, 'http://purl.org/dc/terms/isPartOf', `${ARK}1`]);

  const heir = newSite();
  await heir.importIds(site.exportIds());
  await load(heir, [album('77', ['1', '2'])]);
  expect(live(heir)).toEqual(live(site));
});

test('of two sources on one shoulder, the one whose record is shown gives its parts', async () => {
  const source = '{ shoulder: b1, fix: parts.fix }';
  const site = new TestSite(`sources: { old: ${source}, new: ${source} }`, { 'parts.fix': SCRIPT });
  await load(site, [album('1', ['1', '2'])], { source: 'old' });
  await load(site, [album('1', ['1', '3'])], { source: 'new' });
  expect(live(site)).toEqual(['1', '1/1', '1/3']);
  await site.revert();
  expect(live(site)).toEqual(['1', '1/1', '1/2']);
});

const wholesOf = (site) =>
  site
    .triples()
    .filter(([, predicate]) => predicate.endsWith('isPartOf'))
    .map(([part, , whole]) => `${part} in ${whole}`.replaceAll(ARK, ''))
    .sort();

test('when numbers are swapped, old and new parts stay within their own whole', async () => {
  const site = newSite();
  await load(site, [album('1', ['a']), album('2', ['a', 'b'])]);
  await site.importIds('old,new\n1,2\n2,1\n');
  await site.publish();
  expect(wholesOf(site)).toEqual(['1/a in 1', '2/a in 2', '2/b in 2']);
  await load(site, [album('2', ['a', 'b', 'c'])]);
  expect(wholesOf(site)).toEqual(['1/a in 1', '1/b in 1', '1/c in 1', '2/a in 2', '2/b in 2']);
});

test('parts are named within an imported ARK, with a check character too, also when a trial goes public', async () => {
  const sources = 'sources: { catalogue: { fix: parts.fix, checkCharacter: true } }';
  const site = new TestSite(sources, { 'parts.fix': SCRIPT });
  await site.importIds('ark,id\nark:99999/b1old,1\n');
  await load(site, [album('1', ['a']), album('2', ['a'])]);
  site.configure(`baseUrl: https://example.org\n${sources}`);
  await site.publish();
  expect(wholesOf(site).map((line) => line.replaceAll('https://example.org/ark:99999/b1', ''))).toEqual([
    expect.stringMatching(/^(2.)\/a in \1$/),
    'old/a in old',
  ]);
});

test('a change of system keeps the parts of a record that is withdrawn by hand, shown or not', async () => {
  const site = newSite();
  await load(site, [album('1', ['a']), album('2', ['a']), album('3', [])]);
  await site.withdraw('ark:99999/b11');
  await site.withdraw('ark:99999/b12');
  await expect(site.reinstate('ark:99999/b11/a')).rejects.toThrow(`is a part of ${ARK}1, which is withdrawn`);
  await load(site, [album('1', ['a', 'b'])]);
  await site.importIds('old,new\n1,71\n3,73\n');
  await site.reinstate('ark:99999/b11');
  await site.reinstate('ark:99999/b12');
  expect(live(site)).toEqual(['1', '1/a', '1/b', '2', '2/a', '3']);
});

test("the ARK of a withdrawn record's part does not pass to the record that gets its number", async () => {
  const site = newSite();
  const others = ['3', '4', '5'].map((id) => album(id, []));
  await load(site, [album('1', []), album('2', ['a']), ...others]);
  await load(site, [album('1', []), ...others], { full: true });
  await site.importIds('old,new\n1,2\n');
  await load(site, [album('2', ['a'])]);
  expect(wholesOf(site)).toEqual(['1/a in 1']);
});

test('a part cannot succeed the record that takes it along', async () => {
  const site = newSite();
  await load(site, [album('1', ['a'])]);
  await expect(site.withdraw('ark:99999/b11', { successor: 'ark:99999/b11/a' })).rejects.toThrow('stays published');
});

test('Europeana gets the parts that it takes, whatever it says of the others', async () => {
  const leaves = [
    { _part: '1', title: 'Scanned', isShownAt: 'https://example.org/1' },
    { _part: '2', title: 'Not' },
  ];
  const { bytes, report } = converting(
    jsonl([
      { _id: '1', title: 'Album', leaves: leaves.map((leaf) => ({ ...leaf, genre: 'Map', mediaType: 'IMAGE' })) },
    ]),
    { to: 'edm', delivery: { dataProvider: 'Library', rights: 'http://rightsstatements.org/vocab/NoC-OKLR/1.0/' } },
    { fix: SCRIPT },
  );
  expect((await textFrom(bytes)).match(/(?<=<edm:ProvidedCHO rdf:about=").*?(?=")/g)).toEqual([`${ARK}1/1`]);
  const leftOut = [...report.warnings].filter(([kind]) => kind.includes('was left out, as Europeana would refuse it'));
  expect(leftOut.reduce((sum, [, { count }]) => sum + count, 0)).toBe(2);
});

test.each([
  [album('1', ['1', '1']), 'two of its parts have the name "1"'],
  [album('1', ['']), 'part 1 of its _parts needs a name'],
  [album('1', ['/1']), 'part 1 of its _parts needs a name'],
  [{ _id: '1', title: 'x', leaves: [{ _part: '1', _parts: [] }] }, 'Put them all in one list'],
  [{ _id: '1', title: 'x', leaves: [{ _part: '1', _iri: 'no iri' }] }, 'in its part "1", the script set _iri'],
  [album('1›2', []), 'holds the sign ›'],
])('%j is skipped whole', async (record, reason) => {
  const site = newSite();
  const { skips } = await load(site, [record]);
  expect([skips, live(site)]).toEqual([[expect.stringContaining(reason)], []]);
});
