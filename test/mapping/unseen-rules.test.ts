import { describe, expect, test } from 'vitest';
import { converting, jsonl, textFrom } from '../support/convert.ts';
import { book, field } from '../support/records.ts';
import { SMALL_MAPPING, settings, TestSite } from '../support/site.ts';

const plugin = (kind, body) => `export default { kind: '${kind}', name: 'own', summary: '',
  example: { fix: '', input: {} }, prepare: (context) => (data) => ${body} }`;
const HAS_949 = "data.record.some(([tag]) => tag === '949')";
const HIDDEN = field('949', { a: 'HS' }) + field('852', { b: 'Maps', x: 'HS' });

function siteWith(script, { source = '', ...files } = {}) {
  const more = files['own.mjs'] ? 'plugins: [own.mjs]' : source;
  return new TestSite(settings('', more), { 'small.fix': `${SMALL_MAPPING['small.fix']}\n${script}`, ...files });
}

describe('a rule that cannot be checked beforehand', () => {
  test.each([
    ['reject any_equal(record.*.0, 949)'],
    ['if any_equal(record.*.0, 949) error(closed) end'],
    ['marc_in_json() reject exists(fields.*.949)'],
    ['marc_xml(record) reject all_match(record, HS)'],
    ["do marc_each(var: _f) reject all_match(_f.tag, '^9') end"],
    ["add_field(_rule, 'reject marc_has(949)') eval(_rule)"],
    ['reject marc_any_match(852, HS)'],
    ['reject marc_any_match(***a, HS)'],
    ['reject own()', { 'own.mjs': plugin('condition', HAS_949) }],
    ['own()', { 'own.mjs': plugin('function', `${HAS_949} ? context.reject : undefined`) }],
    ['own()', { 'own.mjs': plugin('function', `{ if (${HAS_949}) throw new Error('Closed') }`) }],
    ['own() and trim(label)', { 'own.mjs': plugin('condition', `{ if (${HAS_949}) throw new Error('Closed') }`) }],
    ['', { 'fixes/marc-public.fix': 'if any_equal(record.*.0, 949) marc_remove(245) end' }],
    ['', { 'fixes/marc-public.fix': 'if marc_any_match(852, HS) marc_remove(852b) end' }],
    ['', { 'fixes/marc-public.fix': 'reject any_equal(record.*.0, 949)' }],
  ])('%s fails a record that it is meant to reject, and withdraws it', async (...args) => {
    const site = siteWith(...args);
    await site.publish([book('1'), book('2')]);
    const { skips } = await site.publish([
      book('1', 'Title 1', HIDDEN),
      book('2', 'Title 2', field('590', { a: 'x' })),
    ]);
    expect(skips).toEqual([expect.stringMatching(/\(id 1\).*"withdraw".*"allow"/)]);
    expect(site.labels()).toEqual({ b12: 'Title 2' });
  });

  test('fails a record that is not MARC too', async () => {
    const script = 'use_model(small) to_json(copy) reject all_match(copy, closed)';
    const site = siteWith('', { source: 'withhold: status', 'small.fix': script });
    const records = ['closed', 'open'].map((status, i) => ({ _id: `${i}`, label: status, copy: { status } }));
    await site.publish(jsonl(records), { name: 'objects.jsonl' });
    expect(site.labels()).toEqual({ b11: 'open' });
  });

  test('gives no warning or log line from the whole record', async () => {
    const site = siteWith('if any_equal(record.*.0, 949) warn(seen) log(seen) end reject exists(record.99)');
    const { skips, warnings } = await site.publish([book('1', 'Title 1', HIDDEN)]);
    expect([skips, [...warnings.keys()], site.labels()]).toEqual([[], [], { b11: 'Title 1' }]);
  });

  test('is the only reason to run a script twice', async () => {
    const counting = plugin('function', '{ data.label = String((globalThis.runs = (globalThis.runs ?? 0) + 1)); }');
    const site = siteWith('own()', { 'own.mjs': counting });
    await site.publish([book('1', 'A', HIDDEN), book('2', 'B', HIDDEN)]);
    expect(site.labels()).toEqual({ b11: '1', b12: '2' });
  });
});

describe('an internal field', () => {
  const model = { 'models/small.csv': 'field,propertyID,internal\nlabel,rdfs:label,\nprice,,true\n' };

  test.each([
    ['copy_field(record.3.4, price)'],
    ['do list(path: record, var: _f) copy_field(_f.4, _p) end move_field(_p, price)'],
    ['marc_in_json() copy_field(fields.*.020.subfields.*.c, price)'],
    ["add_field(_rule, 'marc_map(020c, price)') eval(_rule)"],
    ['own()', { 'own.mjs': plugin('function', '{ data.price = data.record[3][4]; }') }],
  ])('is refused if it may be filled by %s', (script, files) =>
    expect(siteWith(script, { ...model, ...files }).publish([book('1')])).rejects.toThrow(
      /small\.fix.*"price".*"withhold"/s,
    ),
  );

  test('is accepted beside a raw path that fills another field', async () => {
    const site = siteWith('marc_map(020c, price) copy_field(record.0.0, _tag)', model);
    expect((await site.publish([book('1')])).changes.added).toBe(1);
  });

  test('may be filled by a plugin if the records are not MARC', async () => {
    const files = {
      'own.mjs': plugin('function', '{ data.price = data.cost; }'),
      'small.fix': 'use_model(small) own()',
    };
    const site = siteWith('', { ...model, ...files });
    expect((await site.publish('_id,label,cost\n1,Jug,4\n', { name: 'objects.csv' })).changes.added).toBe(1);
    expect((await site.publish([book('2')])).skips).toEqual([expect.stringContaining('"withhold"')]);
  });
});

describe('a password in an address', () => {
  const URL = 'ftp://ann:tulip@example.org/maps?pwd=tulip&sheet=2';
  const CLEAN = 'ftp://example.org/maps?sheet=2';
  const published = async (name, text, source) => {
    const site = siteWith('', { source, 'small.fix': 'use_model(small) copy_field(links.0.url, label)' });
    await site.publish(text, { name });
    return site.labels().b11;
  };

  test('is removed from rows and from nested fields, unless it is allowed', async () => {
    expect(await published('a.csv', `_id,label\n1,${URL}\n`)).toBe(CLEAN);
    expect(await published('a.jsonl', jsonl([{ _id: '1', links: [{ url: URL }] }]))).toBe(CLEAN);
    expect(await published('a.csv', `_id,label\n1,${URL}\n`, 'allow: 856k')).toBe(URL);
  });

  test('is removed from what a site converts, keys included, and stays in a plain conversion', async () => {
    const input = jsonl([{ _id: 'http://example.org/1', rdfs_seeAlso: [URL], [URL]: { rdfs_label: 'Maps@en' } }]);
    const convert = (scripts, isSite) =>
      textFrom(converting(input, { to: 'jsonl', scripts, hasGivenScripts: true }, { fix: '', isSite }).bytes);
    expect(await convert('given', false)).toBe(input);
    const text = await convert('site', true);
    expect([text.includes(CLEAN), text.includes('tulip')]).toEqual([true, false]);
  });
});
