import { describe, expect, test } from 'vitest';
import { Mapping } from '../../src/mapping/mapping.ts';
import { loadSite } from '../../src/site/site.ts';
import { harvested } from '../support/channels.ts';
import { pressmark } from '../support/cli.ts';
import { TestSite } from '../support/site.ts';
import { marc, marcXml } from './support.ts';

const siteWith = (source, files) => new TestSite(`sources:\n  catalogue: { ${source} }`, files);
const mappingOf = (source, files) =>
  new Mapping(loadSite(siteWith(source, files).directory).sources[0].mapping, { warn() {} });
const shown = (source, lines, files) => JSON.stringify(mappingOf(source, files).publicView(marc(lines)));

describe('withhold', () => {
  test.each([
    ['withhold: 500', '500 ## $6 880-01 $a HIDDEN\n880 ## $6 500-01 $a HIDDEN\n520 ## $a SHOWN'],
    ['withhold: [5XX], allow: [500, 590]', '500 ## $a HIDDEN\n590 ## $a HIDDEN\n245 00 $a SHOWN'],
    ['withhold: [591], allow: [59X]', '590 ## $a SHOWN\n591 ## $a HIDDEN'],
    [
      'withhold: "852$h, 856[,2], 520[#]"',
      '852 ## $b SHOWN $h HIDDEN\n856 42 $u HIDDEN\n856 40 $u SHOWN\n520 ## $a HIDDEN',
    ],
  ])('%s', (source, input) => {
    expect(shown(source, input).match(/SHOWN|HIDDEN/g)).toEqual(input.match(/SHOWN/g));
  });

  test('lets no MARC through while it names something that is no field', () => {
    expect(() => shown('withhold: [notes]', '500 ## $a Note')).toThrow('"notes" cannot be withheld');
  });

  test('takes a column or field from other records, however it is spelt and wherever it stands', () => {
    const record = { _id: '1', 'Donor Name': 'A', name: 'B', copies: [{ Price: 4, owner: { name: 'C', id: 2 } }] };
    expect(mappingOf('withhold: [donor_name, price, copies.*.owner.name, id]').publicView(record)).toEqual({
      _id: '1',
      name: 'B',
      copies: [{ owner: {} }],
    });
  });

  test('takes an element from Dublin Core', () => {
    const record = { dc: { title: ['Diary'], description: ['HIDDEN'] } };
    expect(mappingOf('withhold: ["dc:description"]').publicView(record)).toEqual({ dc: { title: ['Diary'] } });
  });

  test('takes a field from PICA', () => {
    const title = ['021A', '', 'a', 'Title'];
    const record = { record: [title, ['220B', '01', 'a', 'HIDDEN']] };
    expect(mappingOf('withhold: [220B]').publicView(record)).toEqual({ record: [title] });
  });

  test.each(['csv', 'ntriples'])("keeps a column out of a site's %s", async (format) => {
    const site = siteWith('fix: rows.fix, id: id, withhold: [creator]', { 'rows.fix': 'use_model(small)' });
    const file = site.write('rows.csv', 'id,label,creator\n1,Diary,SECRET\n');
    const { stdout } = await pressmark(['convert', file, '--site', site.directory, '--to', format]);
    expect(stdout).toContain('Diary');
    expect(stdout).not.toContain('SECRET');
  });

  test('is added to by --var, and not replaced', async () => {
    const site = siteWith('withhold: [500]');
    const file = site.write('one.xml', marcXml('001 1\n245 00 $a Diary\n500 ## $a SECRET\n520 ## $a SECRET'));
    const { stdout } = await pressmark([
      'convert',
      file,
      '--site',
      site.directory,
      '--to',
      'mrk',
      '--var',
      'withhold=520',
    ]);
    expect(stdout).toContain('Diary');
    expect(stdout).not.toContain('SECRET');
  });
});

describe('only allow opens a field', () => {
  test.each(['allow', 'withhold'])('%s is refused among the vars', (name) => {
    expect(() => mappingOf(`vars: { ${name}: 590 }`)).toThrow(`pressmark.yaml:2: "${name}" is a setting of the source`);
  });

  test.each(['', "marc_withhold_tags('^9', allow: 949)", "marc_map(949a, note) marc_add(500, a, '$.note')"])(
    'not a marc-public.fix of %j',
    (own) => expect(shown('', '949 ## $a HIDDEN', { 'fixes/marc-public.fix': own })).not.toContain('HIDDEN'),
  );

  test('not a plugin that takes the name of a rule', () => {
    const plugins = [{ kind: 'function', name: 'marc_withhold_tags', arguments: ['all...'], prepare: () => () => {} }];
    const mapping = new Mapping(loadSite(siteWith('').directory).sources[0].mapping, { warn() {}, plugins });
    expect(JSON.stringify(mapping.publicView(marc('949 ## $a HIDDEN')))).not.toContain('HIDDEN');
  });
});

describe("a system's own suppression", () => {
  test.each([
    ['999 ff $i 7 $t 1', '', 'suppressed'],
    ['999 ff $i 7 $t 0', '', 'live'],
    ['999 ## $a Copy $t 1', '', 'live'],
    ['952 ff $t 1\n856 40 $u https://example.org/ $t 1', '', 'live'],
    ['942 ## $c BK $n 1', '', 'suppressed'],
    ['942 ## $c BK $n 1', 'allow: [9XX, 942], withdraw: "marc_has(599)"', 'suppressed'],
    ['942 ## $c BK $n 0', '', 'live'],
    ['942 ## $n 12', '', 'live'],
    ['942 ## $n 1', 'allow: [942n]', 'live'],
  ])('%j with {%s} is %s', (field, source, status) => {
    expect(mappingOf(source).status(marc(field))).toBe(status);
  });

  test("takes FOLIO's suppressed links, items and holdings, and not Koha's first copy", () => {
    const input = `856 40 $u HIDDEN $t 1\n856 40 $u SHOWN $t 0\n856 40 $u SHOWN $t 1 copy only
      952 ff $e HIDDEN $t 1\n952 ff $e SHOWN $t 0\n952 ## $o SHOWN $t 1\n998 ff $a HIDDEN $t 1`;
    expect(shown('allow: [952e, 952o, 998]', input).match(/SHOWN|HIDDEN/g)).toEqual(input.match(/SHOWN/g));
  });

  test('withdraws a record that was published', async () => {
    const site = siteWith('');
    await site.publish([marcXml('001 1\n245 00 $a One'), marcXml('001 2\n245 00 $a Two')]);
    await site.publish([marcXml('001 2\n245 00 $a Two\n942 ## $n 1')]);
    expect(site.labels()).toEqual({ b11: 'One' });
  });
});

test.each([
  ['ftp://ann:p@ss@example.org/a', 'ftp://example.org/a'],
  ['https://example.org/?user=ann&PWD=x&id=2#top', 'https://example.org/?user=ann&id=2#top'],
  ['See https://example.org/?password=x today', 'See https://example.org/ today'],
  ['https://example.org/?pass=x&passwd=y&id=2', 'https://example.org/?id=2'],
  [
    'https://proxy.example.org/login?url=http://a:b@example.org/',
    'https://proxy.example.org/login?url=http://example.org/',
  ],
  ['https://example.org:8080/@ann?to=a@b.org&compass=n', 'https://example.org:8080/@ann?to=a@b.org&compass=n'],
])('the address %s is published as %s', (given, published) => {
  expect(mappingOf('').publicView(marc(`856 40 $u ${given}`)).record[1][4]).toBe(published);
});

const INTERNAL = { 'models/local.csv': 'field,propertyID,internal\nprice,,true\n' };

describe('the MARC that fills an internal field', () => {
  const RECORD = `001 1\n020 ## $a 9027439648 $c PRICE\n100 1# $a Vondel\n245 00 $a Diary
    500 ## $a NOTE\n650 #0 $a TOPIC\n880 ## $6 020-00 $c PRICE`;

  test('is not served', async () => {
    const site = siteWith('fix: [marc-to-edm.fix, local.fix]', {
      ...INTERNAL,
      'local.fix': 'use_model(edm, local) marc_map(020c, price)',
    });
    await site.publish([marcXml(RECORD)]);
    const served = JSON.stringify(await harvested(await site.start(), undefined, 'marc21'));
    expect(served).toContain('9027439648');
    expect(served).not.toContain('PRICE');
  });

  test.each([
    ['price', 'marc_map(020c, _p) trim(_p) move_field(_p, price)', /PRICE/g],
    ['price', "marc_spec('020$c', price)", /PRICE/g],
    ['price', 'do marc_each(only: 020) marc_map(***c, price.$append) end', /PRICE/g],
    ['description', '', /NOTE/g],
    ['subject', '', /TOPIC/g],
  ])('is left out, and no more, for %s and %j', (field, script, gone) => {
    const mapping = mappingOf('fix: [marc-to-edm.fix, local.fix]', {
      'models/local.csv': `field,propertyID,internal\n${field},,true\n`,
      'local.fix': `use_model(edm, local) ${script}`,
    });
    const words = /PRICE|NOTE|TOPIC|Vondel|Diary|9027439648/g;
    const text = JSON.stringify(mapping.repaired(mapping.publicView(marc(RECORD))));
    expect(text.match(words)).toEqual(RECORD.replace(gone, '').match(words));
  });
});

describe('the privacy hash', () => {
  const FILES = { 'local.fix': 'use_model(edm)', 'fixes/marc-public.fix': 'include(more.fix)', 'fixes/more.fix': '' };
  const hashOf = (source = '', files = {}) =>
    mappingOf(`fix: [marc-to-edm.fix, local.fix], ${source}`, { ...FILES, ...files }).privacyHash;

  test.each([
    ['allow: 590', {}],
    ['withhold: 500', {}],
    ['withhold: donor', {}],
    ['withdraw: "marc_has(599)"', {}],
    ['', { 'fixes/more.fix': 'marc_withhold(500)' }],
    ['', { ...INTERNAL, 'local.fix': 'use_model(edm, local)' }],
  ])('changes with {%s} %j', (source, files) => expect(hashOf(source, files)).not.toBe(hashOf()));

  test('changes with a variable that the rules use', () => {
    const files = { 'fixes/more.fix': 'marc_withhold($[tag])' };
    expect(hashOf('vars: { tag: 500 }', files)).not.toBe(hashOf('vars: { tag: 520 }', files));
  });

  test.each([
    ['withdraw: "is_embargoed()"', true],
    ['withdraw: "marc_has(599)"', false],
  ])('says whether plugins have a part in {%s}', (source, expected) => {
    const plugins = [{ kind: 'condition', name: 'is_embargoed', prepare: () => () => false }];
    const mapping = new Mapping(loadSite(siteWith(source).directory).sources[0].mapping, { warn() {}, plugins });
    expect(mapping.privacyUsesExtensions).toBe(expected);
  });

  test('stays with other changes to the mapping, and in another folder', () => {
    const other = hashOf('shoulder: c1, vars: { heading_strings: true }', { 'local.fix': 'trim(title.*)' });
    expect(other).toMatch(/^\w{64}$/);
    expect(other).toBe(hashOf());
  });
});
