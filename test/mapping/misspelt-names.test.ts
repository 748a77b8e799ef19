import { describe, expect, test } from 'vitest';
import { converting, jsonl, textFrom } from '../support/convert.ts';
import { book } from '../support/records.ts';
import { settings, TestSite } from '../support/site.ts';

describe('without a site', () => {
  const convert = (input, withhold) => converting(input, { to: 'jsonl' }, { fix: '', withhold }).bytes;

  test.each(['donr', 'donors', 'Donor name', 'title,doner'])('withholding %s writes no row of "Donor"', (name) =>
    expect(convert('_id,title,Donor\n1,Jug,SECRET\n', [name]).next()).rejects.toThrow('nearest field is "Donor"'),
  );

  test('a table is refused even if no heading is similar', () =>
    expect(convert('_id,Given by\n1,SECRET\n', ['donor']).next()).rejects.toThrow('"donor" is to be withheld'));

  test.each([
    ['"DONOR\nName"', 'donor\u00a0name'],
    ['"Donor, name"', 'donor, name'],
    ['Légataire', 'le\u0301gataire'],
    ['donor,donor', 'donor'],
    ['donor,price', 'donor, price'],
  ])('the heading %j is withheld by %j', async (heading, name) => {
    const cells = /^\w+,/.test(heading) ? 'SECRET,SECRET' : 'SECRET';
    expect(await textFrom(convert(`_id,title,${heading}\n1,Jug,${cells}\n`, [name]))).toBe(
      '{"_id":"1","title":"Jug"}\n',
    );
  });

  test('a public column may be named much like a withheld one that is empty', async () => {
    expect(await textFrom(convert('_id,note,notes\n1,,Fine\n', ['note']))).toBe('{"_id":"1","notes":"Fine"}\n');
  });

  test('other records fail the run unless one of them has the field', async () => {
    const input = jsonl([{ _id: '1' }, { _id: '2', copies: [{ price: 4 }] }]);
    await expect(textFrom(convert(input, ['copies.prise']))).rejects.toThrow('nearest field is "copies.price"');
    expect(await textFrom(convert(input, ['copies.price']))).not.toContain('4');
  });
});

describe('a site', () => {
  const siteWith = (source) => new TestSite(settings('', source), { 'small.fix': 'use_model(small)' });
  const load = (site, records, options) => site.publish(jsonl(records), { name: 'objects.jsonl', ...options });
  const GIFT = { _id: '1', label: 'Jug', creator: 'SECRET' };
  const PLAIN = { _id: '2', label: 'Vase' };

  test.each([
    ['objects.jsonl', jsonl([GIFT])],
    ['objects.csv', '_id,label,creator\n1,Jug,SECRET\n'],
  ])('refuses %s if a name matches nothing', async (name, text) => {
    const site = siteWith('withhold: [craetors]');
    await expect(site.publish(text, { name })).rejects.toThrow(/"craetors".*"catalogue".*"creator".*--confirm-code/);
    expect(site.labels()).toEqual({});
  });

  test('refuses a new name that none of the stored records has, until it is confirmed', async () => {
    const site = siteWith('');
    await load(site, [GIFT]);
    site.configure(settings('', 'withhold: [donor]'));
    const { refusal } = await site.publish(undefined, { dryRun() {} });
    await expect(site.publish()).rejects.toThrow('"donor" is to be withheld');
    await site.publish(undefined, { confirm: true, code: refusal.code });
    expect((await load(site, [PLAIN])).changes.added).toBe(1);
  });

  test('takes a few changes without the field, if a stored record has it or an earlier load did', async () => {
    const site = siteWith('');
    await load(site, [GIFT]);
    site.configure(settings('', 'withhold: [creator]'));
    await load(site, [PLAIN]);
    expect((await load(site, [{ ...PLAIN, label: 'Urn' }])).warnings.size).toBe(0);
    expect(site.labels()).toEqual({ b11: 'Jug', b12: 'Urn' });
  });

  test('needs no record to have a MARC field that it withholds', async () => {
    expect((await new TestSite(settings('', 'withhold: [500]')).publish([book('1')])).changes.added).toBe(1);
  });
});
