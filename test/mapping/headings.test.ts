import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT } from '../support/cli.ts';
import { converting, textFrom } from '../support/convert.ts';
import { TestSite } from '../support/site.ts';

const OBJECTS = readFileSync(join(CHECKOUT, 'examples/mappings/objects.fix'), 'utf8');

async function converted(table, fix = OBJECTS) {
  const { bytes, report } = converting(table, { to: 'ntriples' }, { fix, id: 'id' });
  return { text: await textFrom(bytes), warnings: [...report.warnings.keys()] };
}

test.each([
  ['ID,title,object_name', 'id,title,object_name'],
  ['id,Title,Object Name', 'id,title,object_name'],
  ['id,title,ulan,MAKER', 'id,title,ULAN,maker'],
])('a table headed %s is read as one headed %s', async (headings, asInScript) => {
  const row = ['1', 'Jug', '500011051', 'Blaeu'].slice(0, headings.split(',').length);
  const wanted = await converted(`${asInScript}\n${row}\n`);
  expect(wanted.text).toContain('"Jug"');
  expect(await converted(`${headings}\n${row}\n`)).toEqual(wanted);
});

test.each([
  'copy_field(., _row) retain(_row) copy_field(_row.Title, title)',
  'upcase(TITLE) downcase(Title) capitalize(TITLE) move_field(TITLE, title)',
])('a script for capitals reads small letters: %s', async (fix) => {
  expect((await converted('id,title\n1,Jug\n', `use_model(edm) ${fix}`)).text).toContain('"Jug"');
});

test('two headings that differ only in case stay two columns', async () => {
  const { text } = await converted('id,title,Title\n1,,SECRET\n2,Jug,SECRET\n', 'use_model(edm) retain(title)');
  expect([text.includes('"Jug"'), text.includes('SECRET')]).toEqual([true, false]);
});

test('a column that is only named like what the script writes is neither refused nor published', async () => {
  const { text } = await converted('id,title,Type,Year,Label,Creator\n1,Jug,SECRET,SECRET,SECRET,SECRET\n');
  expect([text.includes('"Jug"'), text.includes('SECRET')]).toEqual([true, false]);
});

test.each(['exists(title) or move_field(Title, title)', 'remove_field("Title") trim(title) add_field(title, Jug)'])(
  'a script may name the heading as it is: %s',
  async (fix) => {
    expect((await converted('id,Title\n1,Jug\n', `use_model(edm) ${fix}`)).text).toContain('"Jug"');
  },
);

test('settings, scripts and stores match headings in any case, also when stored rows are mapped again', async () => {
  const site = new TestSite(
    'sources: { catalogue: { id: id, fix: rows.fix, stores: { kinds: kinds.csv }, withdraw: "all_equal(status, private)" } }',
    { 'rows.fix': 'use_model(edm) remove_field(Status) retain(title)', 'kinds.csv': '_ID,Full Name\nj,Water jug\n' },
  );
  await site.publish('ID,Title,Kind,Status\n1,Jug,j,public\n2,Vase,j,private\n', { name: 'rows.csv' });
  expect(site.labels()).toEqual({ b11: 'Jug' });
  site.write('rows.fix', 'use_model(edm) lookup_in_store(kind, kinds) move_field(kind.full_name, title) retain(title)');
  await site.publish();
  expect(site.labels()).toEqual({ b11: 'Water jug' });
});

test.each([
  ['1,799', '1799'],
  ['1.799', '1799'],
  ['1 799', '1799'],
  ['1799.0', '1799'],
  ['−100', '-0099'],
  ['(100)', '-0099'],
  ['100-', '-0099'],
  ['0', undefined],
  ['about 1799', undefined, 'A year is not understood, and was left out'],
])('the example for a museum reads the year %s as %s', async (typed, year, ...warned) => {
  const { text, warnings } = await converted(`id,title,creation_date_earliest\n1,Jug,"${typed}"\n`);
  expect([/hasBeginTimeStamp> "(.*?)"/.exec(text)?.[1], warnings]).toEqual([year, warned]);
});

test('the bundled mapping refuses a table with advice, and without a warning', async () => {
  const { bytes, report, said } = converting('id,title\n1,Jug\n', { to: 'turtle' });
  await textFrom(bytes);
  expect([said, report.warnings.size]).toEqual([[expect.stringContaining('pressmark stats')], 0]);
});
