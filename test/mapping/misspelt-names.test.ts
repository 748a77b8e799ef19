import { expect, test } from 'vitest';
import { converting, jsonl, textFrom } from '../support/convert.ts';

async function converted(input, withhold) {
  const { bytes, report } = converting(input, { to: 'jsonl' }, { fix: '', withhold });
  return { text: await textFrom(bytes), warnings: [...report.warnings.keys()] };
}

test.each(['donr', 'donro', 'donors', 'Donor name', 'title,doner'])('withholding %s refuses "Donor"', async (name) => {
  await expect(converted('_id,title,Donor\n1,Jug,SECRET\n', [name])).rejects.toThrow('If "Donor" is meant');
});

test.each([
  ['"DONOR\nName"', 'donor\u00a0name'],
  ['"Donor, name"', 'donor, name'],
  ['Légataire', 'le\u0301gataire'],
  ['donor,donor', 'donor'],
])('the heading %j is withheld by %j', async (heading, name) => {
  const cells = heading === 'donor,donor' ? 'SECRET,SECRET' : 'SECRET';
  const expected = { text: '{"_id":"1","title":"Jug"}\n', warnings: [] };
  expect(await converted(`_id,title,${heading}\n1,Jug,${cells}\n`, [name])).toEqual(expected);
});

test('a table with other columns is read, with a warning', async () => {
  const { text, warnings } = await converted('_id,place\n1,Delft\n', ['price', '500']);
  expect([text.includes('Delft'), warnings]).toEqual([true, [expect.stringContaining('lacks a column')]]);
});

test('a public column may be named much like a withheld one that is empty', async () => {
  expect(await converted('_id,note,notes\n1,,Fine\n', ['note'])).toEqual({
    text: '{"_id":"1","notes":"Fine"}\n',
    warnings: [],
  });
});

test('a record without headings gets a warning for a likeness, and none for a field that it lacks', async () => {
  const input = jsonl([{ _id: '1', copies: [{ price: 4 }] }]);
  expect((await converted(input, ['copies.prise'])).warnings).toEqual([expect.stringContaining('named nearly')]);
  expect((await converted(input, ['donor', 'copies.price'])).warnings).toEqual([]);
});
