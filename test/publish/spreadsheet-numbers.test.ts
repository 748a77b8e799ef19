import { expect, test } from 'vitest';
import { book } from '../support/records.ts';
import { TestSite } from '../support/site.ts';

const tableOf = (ids) => `old,new\n${ids.map((id, i) => `${i + 1},"${id}"\n`).join('')}`;

async function published(ids = ['1', '2', '3']) {
  const site = new TestSite();
  await site.publish(ids.map((id) => book(id)));
  return site;
}

const site = await published();

test.each([
  [['990037778300205000']],
  [['9900377783002050', '9900377783102050', '9900377783202050']],
  [['990037778300205131', '990037778310205131', '990037778320205000']],
  [['990037778300205056', '990037778310205184']],
  [['990037778300205200', '990037778310205200']],
  [['990037778300205131', '990037778320205000']],
  [['990037778300205131', '990037778300205056', '990037778310205184']],
  [['9,902']],
  [['998', '1.002']],
  [['9 902', 'x']],
  [['9\u202f902']],
  [["9'902"]],
  [['12,34,567']],
  [['9,902.00']],
  [['9902.0', '9903.0']],
  [['1E+17']],
  [['9.900377783002051e17']],
  [['#N/A']],
  [['########']],
])('the new numbers %j are refused', async (ids) => {
  await expect(site.importIds(tableOf(ids))).rejects.toThrow(/a spreadsheet has .* Format the column as text/);
});

test('so are old numbers, those of a register, and a grouped number without quotes', async () => {
  await expect(site.importIds('old,new\n1,7\n990037778300205000,8')).rejects.toThrow('990037778300205000');
  await expect(site.importIds('ark,id\nark:99999/b1x,990037778300205000')).rejects.toThrow('a spreadsheet has');
  await expect(site.importIds('old,new\n1,9,902')).rejects.toThrow('more cells than');
});

test.each([
  [['1000', '2000000', '990037778300000']],
  [['990037778300205000', '990037778300205001', '990037778300205002']],
  [['9900377783002050']],
  [['990037778300205056', '990037778310205056', '990037778300215056']],
  [['1.234', '1.23', '2.0']],
  [['12E345', '000123456789012000']],
  [["'990037778300205000", "'9,902"]],
])('the new numbers %j are taken', async (ids) => {
  const own = await published();
  await own.importIds(tableOf(ids));
  const taken = own.read((catalogue) => [...catalogue.entries()].map(({ localId }) => localId));
  expect(taken.slice(0, ids.length)).toEqual(ids.map((id) => id.replace(/^'/, '')));
});

test('a number that the site has, or that its ARK spells out, is real', async () => {
  const own = await published(['990037778300205000', '9,902']);
  expect((await new TestSite().importIds(own.exportIds())).count).toBe(2);
  expect((await own.importIds('old,new\n990037778300205000,1\n"9,902",2')).count).toBe(2);
  expect((await new TestSite().importIds(own.exportIds())).count).toBe(2);
});
