import { describe, expect, test } from 'vitest';
import { pressmark } from '../support/cli.ts';
import { field } from '../support/records.ts';
import { settings, TestSite } from '../support/site.ts';

const marc = (agency, title, id = '1') => `<record><leader>00000nam a2200000 a 4500</leader>
  <controlfield tag="001">${id}</controlfield><controlfield tag="003">${agency}</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">${title}</subfield></datafield></record>`;
const file = (...records) => `<collection xmlns="http://www.loc.gov/MARC21/slim">${records.join('')}</collection>`;
const [OURS, THEIRS] = [file(marc('NL-A', 'The atlas of Zeeland')), file(marc('DLC', 'The joy of cooking'))];

test('another record under a known number is held back until --confirm, which needs no file', async () => {
  const site = new TestSite(settings('', 'files: "in/*.xml"'));
  site.write('in/a.xml', OURS);
  await site.publishConfigured();
  site.write('in/b.xml', THEIRS);
  const { stderr, status } = await pressmark(['publish', '--site', site.directory]);
  expect(stderr).toMatch(/"The joy of cooking".*"The atlas of Zeeland".*--confirm/);
  expect(status).toBe(2);
  await site.publishConfigured();
  expect(site.labels()).toEqual({ b11: 'The atlas of Zeeland' });
  await site.publishConfigured({ confirm: true });
  expect(site.labels()).toEqual({ b11: 'The joy of cooking' });
});

test('it stays held back in a whole export, when it comes again, and under a new script', async () => {
  const site = new TestSite();
  await site.publish(OURS);
  await site.publish(THEIRS, { full: true });
  expect((await site.publish(THEIRS)).skips).toHaveLength(1);
  site.write('small.fix', 'use_model(small) marc_map(245a, label)');
  await site.publish();
  expect(site.labels()).toEqual({ b11: 'The atlas of Zeeland' });
  await site.publish(OURS);
  await site.publish(undefined, { confirm: true });
  expect(site.labels()).toEqual({ b11: 'The atlas of Zeeland' });
});

test('it does not take the ARK of a withdrawn record', async () => {
  const site = new TestSite();
  await site.publish(OURS);
  for (const title of ['Other', 'Others'])
    await site.publish(file(marc('X', title, '2')), { full: true, confirm: true });
  expect((await site.publish(THEIRS)).skips).toEqual([expect.stringContaining('The atlas of Zeeland')]);
  expect(site.labels()).toEqual({ b12: 'Others' });
});

test('it is held back when another source brings it', async () => {
  const source = '{ shoulder: b1, fix: small.fix }';
  const site = new TestSite(`sources: { ours: ${source}, gift: ${source} }`);
  await site.publish(OURS, { source: 'ours' });
  await site.publish(THEIRS, { source: 'gift' });
  expect(site.labels()).toEqual({ b11: 'The atlas of Zeeland' });
  await site.publish(undefined, { confirm: true });
  expect(site.labels()).toEqual({ b11: 'The joy of cooking' });
});

test.each([
  ['NL-A', 'The joy of cooking'],
  ['DLC', 'THE ATLAS OF ZEELAND'],
  ['DLC', 'Atlas of Zeelandt, with maps'],
])('a correction to %s, %s goes through', async (agency, title) => {
  const site = new TestSite();
  await site.publish(OURS);
  await site.publish(file(marc(agency, title)));
  expect(site.labels()).toEqual({ b11: title });
});

test.each([false, true])('a new system may bring any 003 and title (withdrawn: %s)', async (isWithdrawn) => {
  const site = new TestSite();
  await site.publish(OURS);
  if (isWithdrawn) await site.publish(file(), { full: true, confirm: true });
  await site.importIds('old,new\n1,77\n');
  await site.publish(file(marc('DLC', 'The joy of cooking', '77')));
  expect(site.labels()).toEqual({ b11: 'The joy of cooking' });
});

test('erasing a withdrawn record forgets its title', async () => {
  const site = new TestSite();
  await site.publish(OURS);
  await site.withdraw('ark:99999/b11');
  await site.withdraw('ark:99999/b11', { erase: true });
  expect(site.read(({ database }) => database.all('SELECT * FROM last_titles'))).toEqual([]);
});

test('a title that only begins alike is another', async () => {
  const site = new TestSite();
  await site.publish(file(marc('NL-A', 'The history of England')));
  expect((await site.publish(file(marc('DLC', 'The history of chemistry')))).counts.skipped).toBe(1);
});

describe.each([
  ['deleted', (xml) => xml.replace('00000n', '00000d'), 'export.xml'],
  ['in a file of deletions', (xml) => xml, 'export_delete.xml'],
  ['suppressed', (xml) => xml.replace('</record>', `${field('942', { n: '1' })}</record>`), 'export.xml'],
  ['rejected', (xml) => xml.replace('</record>', `${field('500', { a: 'Skip' })}</record>`), 'export.xml'],
])('a record that is %s', (_, mark, name) => {
  const SCRIPT = 'use_model(small) reject marc_match(500a, Skip) marc_map(245a, label)';
  async function published() {
    const site = new TestSite(settings(), { 'small.fix': SCRIPT });
    await site.publish(OURS);
    return site;
  }

  test('withdraws no other record until --confirm, which needs no file', async () => {
    const site = await published();
    const { skips } = await site.publish(mark(THEIRS), { name });
    expect(skips).toEqual([expect.stringMatching(/"The joy of cooking".*"The atlas of Zeeland".*--confirm/)]);
    site.write('small.fix', `${SCRIPT} trim(label)`);
    await site.publish();
    expect(site.labels()).toEqual({ b11: 'The atlas of Zeeland' });
    await site.publish(undefined, { confirm: true });
    expect(site.labels()).toEqual({});
    site.write('small.fix', SCRIPT);
    expect((await site.publish()).skips).toEqual([]);
  });

  test('withdraws itself at once', async () => {
    const site = await published();
    await site.publish(mark(file(marc('DLC', 'The atlas of Zeeland'))), { name });
    expect(site.labels()).toEqual({});
  });
});

test.each([
  ['is mapped', ''],
  ['fails', 'if all_match(label, cooking) error(no) end'],
])('the private note of another record that %s does not withdraw ours', async (_, rule) => {
  const site = new TestSite(settings(), { 'small.fix': `use_model(small) marc_map(245a, label) ${rule}` });
  const withNote = (xml, ind1) =>
    xml.replace(
      '</record>',
      `<datafield tag="561" ind1="${ind1}" ind2=" "><subfield code="a">Gift ${ind1}</subfield></datafield></record>`,
    );
  await site.publish(withNote(OURS, '1'));
  expect((await site.publish(withNote(THEIRS, '0'))).skips).toEqual([expect.stringContaining('--confirm')]);
  expect(site.labels()).toEqual({ b11: 'The atlas of Zeeland' });
});

test.each([false, true])(
  'a number that a change of system left out passes no ARK on (withdrawn: %s)',
  async (isWithdrawn) => {
    const moved = [marc('A', 'Tides', '72'), marc('A', 'Dikes', '73')];
    const reused = file(...moved, marc('A', 'The joy of cooking'));
    const site = new TestSite();
    await site.publish(file(marc('A', 'The atlas of Zeeland'), marc('A', 'Tides', '2'), marc('A', 'Dikes', '3')));
    await site.importIds('old,new\n2,72\n3,73\n');
    if (isWithdrawn) await site.publish(file(...moved), { full: true });
    expect((await site.publish(reused)).skips).toEqual([expect.stringContaining('The atlas of Zeeland')]);

    await site.importIds('old,new\n1,gone-1\n');
    await site.publish();
    expect(site.labels().b11).toBe(isWithdrawn ? undefined : 'The atlas of Zeeland');
    await site.publish(reused, { full: true });
    expect(site.labels()).toEqual({ b12: 'Tides', b13: 'Dikes', 'b11~2': 'The joy of cooking' });

    await site.publish(file(marc('A', 'Bread'), marc('A', 'Winds', '72')));
    expect(site.labels()).toEqual({ b12: 'Winds', b13: 'Dikes', 'b11~2': 'Bread' });
  },
);

test('a record that is held back stays so after a change of system', async () => {
  const site = new TestSite();
  await site.publish(OURS);
  await site.publish(THEIRS);
  await site.importIds('old,new\n1,77\n');
  await site.publish();
  expect(site.labels()).toEqual({ b11: 'The atlas of Zeeland' });
  await site.publish(file(marc('NEW', 'Zelandia illustrata', '77')));
  expect(site.labels()).toEqual({ b11: 'Zelandia illustrata' });
});
