import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TestSite } from '../support/site.ts';

const ARK = 'http://127.0.0.1:8080/ark:99999/b1A1';
const newSite = (sources = 'catalogue: { shoulder: b1 }') => new TestSite(`sources: { ${sources} }`);
const c = (title, inner = [], did = '', attributes = '') =>
  `<c ${attributes}><did><unittitle>${title}</unittitle>${did}</did>${inner.map(component).join('')}</c>`;
const component = (one) => (one.startsWith('<') ? one : c(one));
const ead = (components, id = 'A1') =>
  `<ead><eadheader><eadid>${id}</eadid></eadheader><archdesc><did><unittitle>Papers</unittitle></did>
   <dsc>${components.map(component).join('')}</dsc></archdesc></ead>`;
const load = (site, components, options) => site.publish(ead(components), { confirm: true, ...options });
/** The label of each live part, by its name. */
const parts = (site) =>
  Object.fromEntries(
    site
      .read((catalogue) => [...catalogue.entries()])
      .filter(({ source, iri }) => source && iri !== ARK)
      .map(({ iri, label }) => [iri.slice(ARK.length + 1), label]),
  );
const titles = (site) => Object.values(parts(site)).sort();
const links = (site, name, property) =>
  site
    .triples()
    .filter(([subject, predicate]) => subject === ARK + name && predicate.endsWith(property))
    .map(([, , object]) => object.slice(ARK.length));
async function siteWith(components, ...withdrawn) {
  const site = newSite();
  await load(site, components);
  for (const name of withdrawn) await site.withdraw(`${ARK}/${name}`);
  return site;
}

test('an inserted component gets a new ARK, and a take-down holds', async () => {
  const site = await siteWith(['Letters', 'Medical file'], '2');
  await load(site, ['Diaries', 'Letters', 'Medical file']);
  expect(parts(site)).toEqual({ 1: 'Letters', '1~2': 'Diaries' });
  expect(links(site, '', 'hasPart')).toEqual(['/1~2', '/1']);
  await site.reinstate(`${ARK}/2`);
  expect(parts(site)[2]).toBe('Medical file');
});

const NUMBER = '<unitid>7</unitid>';
const FOLDER = '<unitdate>1901</unitdate><container>1</container><container>2</container>';
test.each([
  ['a title corrected under a unit id', [c('Leters', [], NUMBER)], ['New', c('Letters', [], NUMBER)], { 1: 'Letters' }],
  ['a title corrected in a folder', [c('Leters', [], FOLDER)], ['New', c('Letters', [], FOLDER)], { 1: 'Letters' }],
  ['a corrected series', [c('Wrok', ['a', 'b'])], ['New', c('Work', ['a', 'b'])], { 1: 'Work', '1/2': 'b' }],
  ['renumbered units', [c('Letters', [], NUMBER)], [c('New', [], NUMBER), 'Letters'], { 1: 'Letters' }],
  ['a move', [c('A', ['Deeds']), 'B'], ['A', c('B', ['Deeds'])], { '1/1': 'Deeds' }],
  ['an id that is added', ['Letters'], ['New', c('Letters', [], '', 'id="x"')], { 1: 'Letters' }],
  ['any change under an id', [c('Old', [], '', 'id="x"')], [c('Other', [], '', 'id="x"')], { x: 'Other' }],
  ['identical siblings', ['Map', 'Map'], ['New', 'Map', 'Map'], { 1: 'Map', 2: 'Map' }],
])('ARKs last through %s', async (_, before, after, kept) => {
  const site = await siteWith(before);
  await load(site, after);
  expect(parts(site)).toMatchObject(kept);
});

test.each([
  ['another title', ['Letters'], ['Diaries'], ['1~2']],
  [
    'another year',
    [c('Diary', [], '<unitdate>1901</unitdate>')],
    [c('Diary', [], '<unitdate>1902</unitdate>')],
    ['1~2'],
  ],
  ['a namesake in another series', [c('A', ['Letters'])], [c('B', ['Letters'])], ['1~2', '1~2/1']],
  ['one of two identical siblings', ['Map', 'Map'], ['Map'], ['1~2']],
  ['an id that was a place', ['Letters'], [c('Diaries', [], '', 'id="1"')], ['1~2']],
])('%s gets a new ARK', async (_, before, after, names) => {
  const site = await siteWith(before);
  await load(site, after);
  expect(Object.keys(parts(site))).toEqual(names);
});

test('a component that returns has its ARK again, also when its whole has been away', async () => {
  const site = await siteWith(['Letters', 'Deeds', 'Medical file'], '3');
  await load(site, ['Deeds']);
  await site.publish(ead([], 'B'), { full: true, confirm: true });
  await load(site, ['Medical file', 'Deeds', 'Letters'], { full: true });
  expect(parts(site)).toEqual({ 1: 'Letters', 2: 'Deeds' });
});

test.each([
  ['retitled and moved', [[c('Letters', ['Health records'])]]],
  ['doubled', [['Letters', 'Medical file', 'Medical file']]],
  ['away, and back with a date', [['Letters'], [c('Medical file', [], FOLDER), 'Letters']]],
  ['away, and back with another title', [['Letters'], ['Letters', 'Health records']]],
])('a withdrawn component that is %s stays withdrawn until it is reinstated', async (_, versions) => {
  const site = await siteWith(['Letters', 'Medical file'], '2');
  const warnings = [];
  for (const version of versions) warnings.push(...(await load(site, version)).warnings.keys());
  expect(titles(site)).toEqual(['Letters']);
  expect(warnings.join()).toContain('may be one that was withdrawn');
  await site.reinstate(`${ARK}/2`);
  expect(titles(site).join()).toMatch(/Health|Medical/);
});

test('a withdrawn component stays so when it gets a new title and the number of a removed sibling', async () => {
  const site = await siteWith([c('Letters', [], NUMBER), c('Medical file', [], '<unitid>8</unitid>')], '2');
  await load(site, [c('Health records', [], NUMBER)]);
  expect(titles(site)).toEqual([]);
});

test('a component that was held back in doubt can be reinstated alone', async () => {
  const site = await siteWith(['Medical file'], '1');
  await load(site, ['Diaries', 'Health records']);
  await site.reinstate(`${ARK}/1~2`);
  await load(site, ['Diaries', 'Health records', 'Maps']);
  expect(titles(site)).toEqual(['Diaries', 'Maps']);
});

test('a withdrawn component stays so within a series that was held back and is reinstated', async () => {
  const site = await siteWith([c('Staf', ['Smith'])], '1/1');
  await load(site, [c('Staff', ['Smith'])]);
  await site.reinstate(`${ARK}/1~2`);
  expect(titles(site)).toEqual(['Staff']);
});

test('a withdrawn component stays so when it moves into a withdrawn series that is then reinstated', async () => {
  const site = await siteWith(['Staff', 'Medical file'], '1', '2');
  await load(site, [c('Staff', ['Health records'])]);
  await site.reinstate(`${ARK}/1`);
  expect(titles(site)).toEqual(['Staff']);
});

test('a component that may be either of two withdrawn ones waits for both', async () => {
  const site = await siteWith(['Letters', 'Wills', 'Medical file'], '2', '3');
  await load(site, ['Letters', 'Health records']);
  await site.reinstate(`${ARK}/2`);
  expect(titles(site)).toEqual(['Letters']);
  await site.reinstate(`${ARK}/3`);
  expect(titles(site)).toEqual(['Health records', 'Letters']);
});

test('a revert holds back an earlier form of a withdrawn component, though that form was never public', async () => {
  const site = await siteWith(['Staff'], '1');
  await load(site, [c('Staff', ['Medical file'])]);
  await load(site, ['Staff', 'Health records']);
  await site.withdraw(`${ARK}/2`);
  await site.revert({ confirm: true });
  await site.reinstate(`${ARK}/1`);
  expect(titles(site)).toEqual(['Staff']);
});

test('a withdrawn series takes its components along, wherever they come from or go', async () => {
  const site = await siteWith([c('Staff', [c('Files', ['Smith']), 'Jones']), 'Deeds', 'Maps'], '1');
  expect(titles(site)).toEqual(['Deeds', 'Maps']);
  await expect(site.reinstate(`${ARK}/1/1/1`)).rejects.toThrow(`is a part of ${ARK}/1, which is withdrawn`);
  await expect(site.withdraw(`${ARK}/1`, { successor: `${ARK}/1/2` })).rejects.toThrow('stays published');
  await load(site, ['Maps', c('Staff', [c('Files', ['Brown', 'Smith', 'Deeds'])]), 'Jones']);
  expect(titles(site)).toEqual(['Maps']);
  await site.reinstate(`${ARK}/1`);
  expect(titles(site)).toEqual(['Brown', 'Deeds', 'Files', 'Jones', 'Maps', 'Smith', 'Staff']);
  expect(links(site, '/2', 'isPartOf')).toEqual(['/1/1']);
});

test('ARKs last through a revert, a new script, a change of system and another source', async () => {
  const site = newSite('catalogue: { shoulder: b1 }, other: { shoulder: b1 }');
  const source = 'catalogue';
  await load(site, ['Letters'], { source });
  await load(site, ['Diaries', 'Letters'], { source });
  await site.revert();
  await load(site, ['Maps', 'Letters'], { source });
  site.write('more.fix', 'add_field(description.$append, Seen)');
  site.configure('sources: { catalogue: { shoulder: b1, fix: [ead-to-edm.fix, more.fix] }, other: { shoulder: b1 } }');
  await site.publish();
  expect(parts(site)).toEqual({ 1: 'Letters', '1~3': 'Maps' });
  await site.importIds('old,new\nA1,Z9\n');
  await site.publish(ead(['Letters', 'Maps', 'Diaries'], 'Z9'), { source: 'other' });
  expect(parts(site)).toEqual({ 1: 'Letters', '1~2': 'Diaries', '1~3': 'Maps' });
});

test('erasing forgets what the parts were, and their ARKs are not used again', async () => {
  const site = await siteWith(['Letters']);
  await site.withdraw(ARK, { erase: true });
  expect(site.read(({ database }) => database.all('SELECT * FROM known_parts'))).toEqual([]);
  await site.reinstate(ARK);
  await load(site, ['Diaries']);
  expect(parts(site)).toEqual({ '1~2': 'Diaries' });
});

test('through any edits, no ARK names two components and the withdrawn one stays away', async () => {
  const version = fc
    .tuple(fc.shuffledSubarray([...'abcdefg']), fc.array(fc.nat(1), { minLength: 7, maxLength: 7 }))
    .map(([names, sizes]) => {
      const top = [];
      while (names.length > 0) top.push(c(names.shift(), names.splice(0, sizes.pop())));
      return top;
    });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.option(version), { minLength: 2, maxLength: 5 }), async (versions) => {
      const site = await siteWith(['b', 'a'], '2');
      await load(site, ['b', 'a', 'c']);
      const named = parts(site);
      for (const one of versions) {
        await (one ? load(site, one) : site.revert());
        for (const [name, title] of Object.entries(parts(site))) {
          named[name] ??= title;
          expect(title).toBe(named[name]);
          expect(title).not.toBe('a');
        }
      }
    }),
    { numRuns: 5 },
  );
});

const sp = (...lines) => `<sp><speaker>Anna</speaker>${lines.map((line) => `<l>${line}</l>`).join('')}</sp>`;
const div = (type, ...inner) => `<div type="${type}">${inner.join('')}</div>`;
const play = (...acts) => `<TEI xml:id="A1"><teiHeader><fileDesc><titleStmt><title>Play</title></titleStmt></fileDesc>
  </teiHeader><text><body>${acts.join('')}</body></text></TEI>`;
const [FIRST, LAST, LIBEL] = [sp('Good morning'), sp('Good night'), 'The mayor is a thief and a liar'];
const said = (site) => JSON.stringify(site.triples());

test.each([
  ['a speech before it', [div('scene', sp('Hush'), FIRST, sp(LIBEL), LAST)], 'Hush'],
  ['a scene before it', [div('scene', sp('Hush')), div('scene', FIRST, sp(LIBEL), LAST)], 'Hush'],
  ['a line before it', [div('scene', sp('Hush', 'Good morning'), sp('Listen', LIBEL), LAST)], 'Hush'],
  ['a new spelling', [div('scene', FIRST, sp(LIBEL.replace('liar', 'lyar')), LAST)], 'Good morning'],
  ['being joined to another', [div('scene', sp('Good morning', LIBEL), LAST)], 'Good night'],
])('the take-down of a speech holds after %s', async (_, scenes, shown) => {
  const site = newSite();
  await site.publish(play(div('act', div('scene', FIRST, sp(LIBEL), LAST))));
  await site.withdraw(`${ARK}/1/1/2`);
  await site.publish(play(div('act', ...scenes)), { confirm: true });
  expect(said(site)).not.toContain('mayor');
  expect(said(site)).toContain(shown);
  expect(parts(site)['1/1/3']).toContain('Good night');
});

test('a withdrawn act takes its scenes and speeches along', async () => {
  const site = newSite();
  const act = div('act', div('scene', sp(LIBEL)));
  await site.publish(play(act));
  await site.withdraw(`${ARK}/1`);
  await site.publish(play(div('act', div('scene', FIRST)), act));
  expect(Object.keys(parts(site))).toEqual(['1~2', '1~2/1', '1~2/1/1']);
  await site.reinstate(`${ARK}/1`);
  expect(parts(site)['1/1/1']).toContain(LIBEL);
});

test("a script's own part takes along those that are part of it", async () => {
  const site = newSite('catalogue: { shoulder: b1, fix: own.fix }');
  site.write('own.fix', 'use_model(edm) move_field(leaves, _parts)');
  const leaves = [{ _part: 'c', isPartOf: { part: 'b' } }, { _part: 'b', isPartOf: { part: 'a' } }, { _part: 'a' }];
  await site.publish(JSON.stringify([{ _id: 'A1', leaves: [...leaves, { _part: 'd' }] }]), { name: 'a.json' });
  await site.withdraw(`${ARK}/a`);
  expect(Object.keys(parts(site))).toEqual(['d']);
});

// Release 0.2.0 published Letters, Medical file and Staff with Smith in it. The second and third were then withdrawn.
test('the parts in a catalogue of format 2 are recognised in the first file after the upgrade', async () => {
  const site = newSite();
  mkdirSync(site.data, { recursive: true });
  const stored = readFileSync(join(import.meta.dirname, 'fixtures/finding-aid-format-2.sqlite.gz'));
  site.write('data/catalogue.sqlite', gunzipSync(stored));
  await load(site, ['Diaries', 'Letters', 'Medical file', c('Staff', ['Smith'])]);
  expect(parts(site)).toEqual({ 1: 'Letters', '1~2': 'Diaries' });
  await site.reinstate(`${ARK}/3`);
  expect(parts(site)['3/1']).toBe('Smith');
});
