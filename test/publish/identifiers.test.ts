import { describe, expect, test } from 'vitest';
import { book, deletion, field } from '../support/records.ts';
import { settings, TestSite } from '../support/site.ts';

const REAL = 'baseUrl: https://data.example.org\nark: { naan: "12148" }';
const HANDLE = 'https://hdl.example.org/1/a';
const named = (id, iri) => book(id, `Title ${id}`, field('024', { a: iri }));
const subjects = (site) => [...new Set(site.triples().map(([subject]) => subject))];
const twoSources = (a, b, top = '') =>
  `${top}\nsources:\n  a: { fix: small.fix, shoulder: ${a} }\n  b: { fix: small.fix, shoulder: ${b} }`;

async function published(yaml, records = [book('1')]) {
  const site = new TestSite(yaml);
  await site.publish(records);
  return site;
}

test('identifiers that normalisation would merge stay apart', async () => {
  const site = await published(undefined, [book('a-1', 'Hyphen'), book(' a1 ', 'Plain')]);
  expect(site.labels()).toEqual({ 'b1a=2D1': 'Hyphen', b1a1: 'Plain' });
});

test.each(['999c', '999$c'])('the identifier can come from %s', async (path) => {
  const site = await published(settings('', `id: ${path}`), [book('1', 'Koha', field('999', { c: '77' }))]);
  expect(site.labels()).toEqual({ b177: 'Koha' });
});

describe('under a real NAAN', () => {
  test.each([
    ['ark.naan', settings(REAL.replace('12148', '13030'))],
    ['ark.base', settings(REAL.replace('data.', 'www.'))],
    ['ark.label', settings(REAL.replace(' }', ', label: "ark:/" }'))],
    ['sources.catalogue.shoulder', settings(REAL, 'shoulder: c1')],
    ['sources.catalogue.checkCharacter', settings(REAL, 'checkCharacter: true')],
    ['sources.catalogue.id', settings(REAL, 'id: 035a')],
  ])('a change of %s is refused', async (setting, yaml) => {
    const site = await published(settings(REAL));
    site.configure(yaml);
    await expect(site.publish()).rejects.toThrow(new RegExp(`yaml:\\d+: .*would change\\. Set ${setting} to `));
    expect(subjects(site)).toEqual(['https://data.example.org/ark:12148/b11']);
  });

  test('the site can move if ark.base stays', async () => {
    const site = await published(settings(REAL));
    site.configure(
      settings('baseUrl: https://new.example.org\nark: { naan: "12148", base: https://data.example.org }'),
    );
    await site.publish();
    expect(subjects(site)).toEqual(['https://data.example.org/ark:12148/b11']);
  });
});

test.each([
  ['the test NAAN', 'baseUrl: https://test.example.org'],
  ['a loopback address', 'ark: { naan: "12148" }'],
])('a trial under %s can go public', async (_, trial) => {
  const site = await published(settings(trial));
  site.configure(settings(REAL));
  await site.publish();
  expect(subjects(site)).toEqual(['https://data.example.org/ark:12148/b11']);
});

describe('an identifier that a script sets', () => {
  test('never passes to another record, even after a withdrawal', async () => {
    const site = await published(undefined, [named('1', HANDLE), named('2', HANDLE)]);
    expect(site.labels()).toEqual({ a: 'Title 1' });
    await site.publish([deletion('1')]);
    expect((await site.publish([named('2', HANDLE)])).skips).toEqual([expect.stringContaining('to the record 1')]);
    expect(site.labels()).toEqual({});
  });

  test('is refused if it is another ARK after normalisation', async () => {
    const site = await published();
    expect((await site.publish([named('2', 'https://n2t.net/ark:/99999/b1-1')])).counts.skipped).toBe(1);
  });

  test('stays when the script later gives another', async () => {
    const site = await published(undefined, [named('1', HANDLE)]);
    const { warnings } = await site.publish([named('1', `${HANDLE}2`)]);
    expect([...warnings.keys()]).toEqual([expect.stringContaining('keeps its published identifier')]);
    expect(subjects(site)).toEqual([HANDLE]);
  });
});

describe('several sources', () => {
  test('with one shoulder hold one record, until neither does', async () => {
    const site = new TestSite(twoSources('b1', 'b1'));
    await site.publish([book('1', 'From a')], { source: 'a' });
    await site.publish([book('1', 'From b')], { source: 'b' });
    expect(site.labels()).toEqual({ b11: 'From b' });
    await site.publish([], { source: 'b', full: true, confirm: true });
    expect(site.labels()).toEqual({ b11: 'From a' });
    await site.publish([deletion('1')], { source: 'a' });
    expect(site.labels()).toEqual({});
  });

  test('with two shoulders leave each other alone', async () => {
    const site = new TestSite(twoSources('b1', 'c1'));
    await site.publish([book('1', 'From a')], { source: 'a', full: true });
    await site.publish([book('1', 'From b')], { source: 'b', full: true });
    expect(site.labels()).toEqual({ b11: 'From a', c11: 'From b' });
  });

  test('one can be renamed, but not removed while it holds records', async () => {
    const site = await published(settings(REAL));
    site.configure(twoSources('c1', 'd1', REAL));
    await expect(site.publish()).rejects.toThrow('"catalogue" is gone, but it still holds records');
    site.configure(twoSources('c1', 'b1', REAL));
    expect((await site.publish([], { source: 'b', full: true })).changes.withdrawn).toBe(1);
  });
});
