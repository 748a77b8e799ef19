import { expect, test } from 'vitest';
import { Mapping } from '../../src/mapping/mapping.ts';
import { loadSite } from '../../src/site/site.ts';
import { TestSite } from '../support/site.ts';
import { marc } from './support.ts';

function mappingOf(source, files) {
  const site = new TestSite(`sources:\n  catalogue: { ${source} }`, files);
  return new Mapping(loadSite(site.directory).sources[0].mapping, { warn() {} });
}

const PAIR = '245 00 $6 880-01 $a SHOWN $b SHOWN\n880 00 $6 245-01';

test.each([
  ['withhold: 880', `${PAIR} $a HIDDEN`],
  ['withhold: 880b', `${PAIR} $a SHOWN $b HIDDEN`],
  ['withhold: 8XX', `${PAIR} $a SHOWN\n852 ## $b HIDDEN`],
  ['withhold: X00', '100 1# $a HIDDEN\n700 1# $a HIDDEN\n710 2# $a SHOWN'],
  ['withhold: 852H', '852 ## $b SHOWN $h HIDDEN'],
  ['withhold: AVA$d, allow: AVA', 'AVA ## $b SHOWN $d HIDDEN'],
  ['withhold: []', '667 ## $a HIDDEN\n680 ## $a SHOWN'],
])('%s', (source, input) => {
  const view = JSON.stringify(mappingOf(source).publicView(marc(input)));
  expect(view.match(/SHOWN|HIDDEN/g)).toEqual(input.match(/SHOWN/g));
});

test.each(['5OO', 'ISBN', '85642'])('%s is refused, since it would withhold nothing', (entry) => {
  expect(() => mappingOf(`withhold: ${entry}`).publicView(marc('500 ## $a Note'))).toThrow('cannot be withheld');
});

const proxied = (address) => `https://proxy.example.org/login?qurl=${encodeURIComponent(address)}&site=1`;

test.each([
  [proxied('https://example.org/?user=ann&password=tulip'), proxied('https://example.org/?user=ann')],
  [proxied('https://example.org/?pw=tulip&pwd=rose&id=7'), proxied('https://example.org/?id=7')],
  [proxied('ftp://ann:tulip@example.org/maps'), proxied('ftp://example.org/maps')],
  [proxied('https://example.org:8443/@ann?page=2'), proxied('https://example.org:8443/@ann?page=2')],
  ['https://example.org/?user=ann&amp;password=tulip', 'https://example.org/?user=ann'],
  ['https://example.org/?pw=tulip&amp;id=7', 'https://example.org/?id=7'],
])('the address %s is published without a password', (address, published) => {
  const view = mappingOf('allow: []').publicView({ record: [['856', '4', '0', 'u', address]] });
  expect(view.record[0][4]).toBe(published);
});

test('a script may select records by their 880s', () => {
  expect(() => mappingOf('fix: local.fix', { 'local.fix': 'select marc_has(880)' })).not.toThrow();
});

test('a script cannot reject records by a withheld tag that it finds in a loop', () => {
  const script = (tag) => ({
    'local.fix': `do marc_each(var: this) if all_match(this.tag, ${tag}) add_field(_hide, 1) end end reject exists(_hide)`,
  });
  expect(() => mappingOf('fix: local.fix', script(949))).toThrow('949 is withheld');
  expect(() => mappingOf('fix: local.fix', script(300))).not.toThrow();
});

test('a field that a loop finds by its tag, and copies into an internal field, is left out of the MARC', () => {
  const mapping = mappingOf('fix: local.fix', {
    'models/shelves.csv': 'field,propertyID,internal\nlabel,rdfs:label,\nshelf,dc:source,true\n',
    'local.fix': `use_model(shelves) do marc_each(var: f)
      if all_equal(f.tag, 245) copy_field(f.subfields.0.a, label)
      elsif all_equal(f.tag, 852) copy_field(f.subfields.0.h, shelf) end end`,
  });
  const view = mapping.repaired(mapping.publicView(marc('245 00 $a SHOWN\n852 ## $h HIDDEN')));
  expect(JSON.stringify(view).match(/SHOWN|HIDDEN/g)).toEqual(['SHOWN']);
});

test("a site's privacy rule that depends on a withheld field is refused, and the remedy works", () => {
  const rules = { 'fixes/marc-public.fix': 'if marc_match(949a, HS) marc_remove(852) end marc_withhold(949)' };
  expect(() => mappingOf('allow: []', rules)).toThrow('949a is withheld before these rules run');
  const view = mappingOf('allow: 949', rules).publicView(marc('245 00 $a Diary\n852 ## $h Safe\n949 ## $a HS'));
  expect(JSON.stringify(view)).not.toMatch(/Safe|HS/);
});
