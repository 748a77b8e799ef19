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

const note = (text, indicator) =>
  `<datafield tag="561" ind1="${indicator}" ind2=" "><subfield code="a">${text}</subfield></datafield>`;
const [OPEN, CLOSED] = [note('From Six', '1'), note('Stolen', '0')];

test.each([
  ['goes if a note becomes private', note('From Six', '0'), {}],
  ['goes if the note is also reworded', note('From Jan Six', '0'), {}],
  ['stays if the note is only reworded', note('From Jan Six', '1'), { b11: 'Title 1' }],
  ['stays if only other notes are private', OPEN + CLOSED + NOTE, { b11: 'Title 1' }],
])('when a new version fails, the old one %s', async (_, fields, labels) => {
  const site = new TestSite(settings(), { 'small.fix': FAILING });
  await site.publish([book('1', 'Title 1', OPEN)]);
  expect((await site.publish([book('1', 'Fails', fields)])).counts.skipped).toBe(1);
  expect(site.labels()).toEqual(labels);
});

test.each([
  ['', 2],
  ['audience="internal"', 0],
])('when a finding aid fails with a component marked [%s], %i records stay', async (attribute, count) => {
  const aid = (title, marking) => `<ead><eadheader><eadid>A</eadid></eadheader><archdesc level="collection">
    <did><unittitle>${title}</unittitle></did>
    <dsc><c id="c1" ${marking}><did><unittitle>Letters</unittitle></did></c></dsc></archdesc></ead>`;
  const files = { 'local.fix': 'if any_match(title, Fails) error(no) end if any_match(title.*, Fails) error(no) end' };
  const site = new TestSite('sources:\n  catalogue: { fix: [ead-to-edm.fix, local.fix] }', files);
  await site.publish(aid('Papers', ''));
  expect((await site.publish(aid('Fails', attribute))).counts.skipped).toBe(1);
  expect(Object.keys(site.labels())).toHaveLength(count);
});

test.each(['export.xml', 'export_delete.xml'])('a record in %s goes if "withdraw" fails on it', async (name) => {
  const plugin = `export default { kind: 'condition', name: 'closed', summary: '', example: { fix: '', input: {} },
    prepare: () => ({ record }) => { if (record.some(([tag]) => tag === '590')) throw new Error('No date'); return false } }`;
  const site = new TestSite(settings('', 'plugins: [own.mjs], withdraw: "closed()"'), { 'own.mjs': plugin });
  await site.publish([book('1'), book('2')]);
  const { skips } = await site.publish([book('1', 'New', NOTE)], { name });
  expect(site.labels()).toEqual({ b12: 'Title 2' });
  if (name !== 'export.xml') return;
  expect(skips).toEqual([expect.stringContaining('No date')]);
  site.configure(settings());
  await site.publish();
  expect(site.labels()).toEqual({ b11: 'New', b12: 'Title 2' });
});
