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
  ['ID,title,object_name', '"id" is asked for, but the column is called "ID"'],
  ['id,Title,object_name', '"title" is asked for, but the column is called "Title"'],
  ['id,title,Object Name', '"object_name" is asked for, but the column is called "Object Name"'],
  ['id,title,ulan,maker', '"ULAN" is asked for, but the column is called "ulan"'],
])('a table headed %s is refused with both spellings', async (headings, message) => {
  const row = headings.split(',').map((_, index) => index + 1);
  await expect(converted(`${headings}\n${row}\n`)).rejects.toThrow(`input: ${message}`);
});

test('a script for capitals refuses small letters, though it writes a field of that name', async () => {
  const fix = 'use_model(edm) copy_field(., _row) retain(_row) copy_field(_row.Title, title)';
  await expect(converted('id,title\n1,Jug\n', fix)).rejects.toThrow('the column is called "title"');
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

test('a heading that would hide the sign of a private row changes nothing', async () => {
  const site = new TestSite(
    'sources: { catalogue: { id: id, fix: rows.fix, withdraw: "all_equal(status, private)" } }',
    { 'rows.fix': 'use_model(edm) retain(title)' },
  );
  const rows = '\n1,Jug,public\n2,Vase,private\n';
  await site.publish(`id,title,status${rows}`, { name: 'rows.csv' });
  await expect(site.publish(`id,title,Status${rows}`, { name: 'rows.csv' })).rejects.toThrow('is called "Status"');
  expect(site.labels()).toEqual({ b11: 'Jug' });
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
