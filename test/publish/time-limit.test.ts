import { expect, test, vi } from 'vitest';
import { book, field } from '../support/records.ts';
import { SMALL_MAPPING, settings, TestSite } from '../support/site.ts';

// A twentieth of the real limits, so that these tests are quick.
vi.mock('../../src/pipeline/time-limit.ts', async (original) => {
  const real = await original();
  return { ...real, secondsFor: (bytes) => real.secondsFor(bytes) / 20 };
});

const STUCK = `${'word '.repeat(40)}!`;
const siteWith = (lines, source = '', files = {}) =>
  new TestSite(settings('', source), { 'small.fix': `${SMALL_MAPPING['small.fix'].trim()}\n${lines}`, ...files });
const BACKTRACKING = String.raw`if exists(nothing)
  nothing()
elsif all_match(label, '^(\w+\s?)*$')
  log(plain)
end`;

test('a record on which the script is stuck is skipped with the line, and keeps its published version', async () => {
  const site = siteWith(BACKTRACKING);
  await site.publish([book('2', 'Earlier')]);
  const { skips, counts } = await site.publish([book('1'), book('2', STUCK), book('3')], { full: true });
  // What the script logs is said once, though the batch is done twice.
  expect(skips).toEqual([
    '1: plain',
    '3: plain',
    expect.stringMatching(/id 2\).*small\.fix, line 8.*time limit of .*elsif all_match/s),
  ]);
  expect(counts.mapped).toBe(2);
  expect(Object.values(site.labels()).sort()).toEqual(['Earlier', 'Title 1', 'Title 3']);

  // It was kept like any record that fails in its script, so mending the script brings it out.
  site.write('small.fix', SMALL_MAPPING['small.fix']);
  await site.publish();
  expect(Object.values(site.labels())).toContain(STUCK);
});

test('a script that is stuck on many records fails the run, and nothing is published', async () => {
  const site = siteWith(BACKTRACKING);
  const records = Array.from({ length: 2000 }, (_, id) => book(String(id), id > 0 ? STUCK : 'Plain'));
  await expect(site.publish(records)).rejects.toThrow(/5 records passed the time limit.*line 8/s);
  expect(site.labels()).toEqual({});
});

const plugin = (body) => ({
  'slow.mjs': `export default [{ kind: 'function', name: 'slow', arguments: [], summary: 'Takes time.',
    example: { fix: 'slow()', input: {}, result: {} }, prepare: () => () => { ${body} } }];`,
});
const pluggedIn = (body) => {
  const site = siteWith('slow()', '', plugin(body));
  site.configure(settings('', 'plugins: [slow.mjs]'));
  return site;
};
const WORKING = 'for (const end = Date.now() + 700; Date.now() < end; );';

test('a large record has more time, also when it is mapped again from the catalogue', async () => {
  const site = pluggedIn(WORKING);
  expect((await site.publish([book('1', 'a'.repeat(5 * 2 ** 20))])).skips).toEqual([]);
  site.write('small.fix', `${SMALL_MAPPING['small.fix']}\nslow()\nset_field(label, Short)`);
  expect((await site.publish()).skips).toEqual([]);
  expect(Object.values(site.labels())).toEqual(['Short']);
});

test('a record that gets no time on the processor is tried again', async () => {
  const site = pluggedIn('Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 700);');
  expect((await site.publish([book('1'), book('2')])).skips).toEqual([]);
  expect(Object.keys(site.labels())).toHaveLength(2);
});

test('the limit is for each record, and not for a batch', async () => {
  const site = pluggedIn('for (const end = Date.now() + 50; Date.now() < end; );');
  const { skips, counts } = await site.publish(Array.from({ length: 20 }, (_, id) => book(String(id))));
  expect([skips, counts.mapped]).toEqual([[], 20]);
});

test('a stored record that gets stuck twice does not keep a field that has come to be withheld', async () => {
  const site = siteWith('');
  await site.publish([book('1', STUCK, field('500', { a: 'Bought from a thief' })), book('2')]);
  const stuck = String.raw`all_match(label, '^(\w+\s?)*$') and trim(label)`;
  site.write('small.fix', `${SMALL_MAPPING['small.fix']}\ndo maybe()\n${stuck}\nend\n${stuck}`);
  site.configure(settings('', 'withhold: [500]'));
  expect((await site.publish()).skips).toEqual([expect.stringMatching(/id 1\): The record passed the time limit/)]);
  expect(site.labels()).toEqual({ b12: 'Title 2' });
});
