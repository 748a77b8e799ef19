import { describe, expect, test } from 'vitest';
import { pressmark } from '../support/cli.ts';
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
    await expect(convert(input, ['copies.prise']).next()).rejects.toThrow('nearest field is "copies.price"');
    expect(await textFrom(convert(input, ['copies.price']))).not.toContain('4');
  });

  test('records that waited for the field to appear are all written, in order', async () => {
    const plain = Array.from({ length: 900 }, (_, i) => ({ _id: `${i}`, text: 'x'.repeat(1000) }));
    const input = jsonl([...plain, { _id: 'gift', donor: 'SECRET' }, ...plain]);
    expect(await textFrom(convert(input, ['donor']))).toBe(jsonl([...plain, { _id: 'gift' }, ...plain]));
  });

  test('merged records need not have the field any more', async () => {
    const file = new TestSite().write('a.csv', '_id,title,donor\n1,Jug,SECRET\n');
    const { stdout } = await pressmark(['convert', file, '--merge-by=_id', '--var=withhold=donor', '--to=jsonl']);
    expect(String(stdout)).toBe('{"_id":"1","title":"Jug"}\n');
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

  describe.each([
    ['csv', (name) => `_id,label,${name}\n1,Jug,SECRET\n`],
    ['jsonl', (name) => jsonl([{ _id: '1', label: 'Jug', gift: { [name]: 'SECRET' } }])],
    ['xml', (name) => `<list><record><_id>1</_id><label>Jug</label><${name}>SECRET</${name}></record></list>`],
  ])('with %s', (extension, exportWith) => {
    const name = `objects.${extension}`;
    const RENAMED = /"donor" is to be withheld.*new fields: "(gift.)?creator"\./;
    async function published() {
      const site = siteWith('id: _id, withhold: [donor]');
      await site.publish(exportWith('donor'), { name });
      return site;
    }

    test('refuses a renamed field until its new name is withheld too', async () => {
      const site = await published();
      await expect(site.publish(exportWith('creator'), { name })).rejects.toThrow(RENAMED);
      site.configure(settings('', 'id: _id, withhold: [donor, creator]'));
      await site.publish(exportWith('creator'), { name });
      expect(JSON.stringify(site.triples())).not.toContain('SECRET');
    });

    test('converts it only once a publish has confirmed it', async () => {
      const site = await published();
      const file = site.write(`new.${extension}`, exportWith('creator'));
      const convert = () => pressmark(['convert', file, '--site', site.directory]);
      const { status, stdout, stderr } = await convert();
      expect([status, String(stdout), stderr]).toEqual([1, '', expect.stringMatching(RENAMED)]);
      await site.publish(exportWith('creator'), { name, confirm: true });
      expect((await convert()).status).toBe(0);
    });
  });

  test('takes a new column beside the withheld one, but not in its place in another file of the load', async () => {
    const site = siteWith('files: "in/*", withhold: [donor]');
    site.write('in/1.csv', '_id,label,donor\n1,Jug,SECRET\n');
    await site.publishConfigured();
    site.write('in/2.csv', '_id,label,size,donor\n2,Urn,4,\n');
    await site.publishConfigured();
    site.write('in/3.csv', '_id,label,donor\n3,Cup,SECRET\n');
    site.write('in/4.csv', '_id,label,size,creator\n4,Pot,4,SECRET\n');
    await expect(site.publishConfigured()).rejects.toThrow('new fields: "creator".');
  });

  test('converts nothing if one of its own names matches nothing', async () => {
    const site = siteWith('withhold: [craetor]');
    const file = site.write('objects.jsonl', jsonl([GIFT]));
    const { status, stdout } = await pressmark(['convert', file, '--site', site.directory]);
    expect([status, String(stdout)]).toEqual([1, '']);
  });

  test('needs no record to have a MARC field that it withholds', async () => {
    expect((await new TestSite(settings('', 'withhold: [500]')).publish([book('1')])).changes.added).toBe(1);
  });
});
