import { expect, test } from 'vitest';
import { book, field } from '../support/records.ts';
import { SMALL_MAPPING, settings, TestSite } from '../support/site.ts';

const FAILING = `${SMALL_MAPPING['small.fix']}\nif all_match(label, Fails) error(no) end`;
const NOTE = field('590', { a: 'Bought from a thief' });

test.each([
  ['the script fails on it', (site) => site.write('small.fix', FAILING.replace('Fails', 'Title')) && site.publish()],
  ['its new version fails', (site) => site.publish([book('1', 'Fails', NOTE), book('2', 'Fails')])],
])(
  'when allow is narrowed and %s, a record keeps its last version only if that has nothing private',
  async (_, fail) => {
    const site = new TestSite(settings('', 'allow: [590]'), { 'small.fix': FAILING });
    await site.publish([book('1', 'Title 1', NOTE), book('2')]);
    site.configure(settings());
    expect((await fail(site)).counts.skipped).toBe(2);
    expect(site.labels()).toEqual({ b12: 'Title 2' });

    site.write('small.fix', SMALL_MAPPING['small.fix']);
    await site.publish();
    const marc = await (await site.open().get('/ark:99999/b11.marcxml')).text();
    expect([marc.includes('245'), marc.includes('thief')]).toEqual([true, false]);
  },
);

test('a row that fails is withdrawn when a column comes to be withheld, and not otherwise', async () => {
  const script = 'use_model(small)\ncopy_field(title, label)\ncopy_field(donor, creator)';
  const site = new TestSite(settings(), { 'small.fix': script });
  await site.publish('_id,title,donor\n1,Vase,A thief\n', { name: 'objects.csv' });
  site.write('small.fix', `${script}\nerror(no)`);
  await site.publish();
  expect(site.labels()).toEqual({ b11: 'Vase' });
  site.configure(settings('', 'withhold: [donor]'));
  await site.publish();
  expect(site.labels()).toEqual({});
});
