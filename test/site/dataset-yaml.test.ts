import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { withDataset } from '../../src/site/dataset-yaml.ts';
import { EditConflict, readSettings, replaceSettings } from '../../src/site/settings-file.ts';
import { siteFrom } from '../../src/site/site.ts';
import { SETTINGS_TEMPLATE } from '../../src/site/template.ts';
import { tempDir } from '../support/site.ts';

const fields = (name, query, title = '', description = '') => ({ name, title, description, query });
const NEW = fields('new', 'atlas');
const FILE = `# Ours
name:     'A library'    # aligned
sources:
    catalogue: {files: [a.xml,b.xml]}


datasets:   # saved searches
    # Asked for by the map room
    maps: { title: Maps, query: "type:Map" } # keep
    old:
        # Before 1501
        query: year:..1500 # sic
        license: https://example.org/licence
        # title: Later

# The end
rateLimit:   0
`;

test.each([
  ['a query', { from: 'old', to: fields('old', 'year:..1600') }, 'year:..1500', '"year:..1600"'],
  ['a name', { from: 'maps', to: fields('charts', 'type:Map', 'Maps') }, '    maps:', '    charts:'],
  ['a title that goes', { from: 'maps', to: fields('maps', 'type:Map') }, 'title: Maps, ', ''],
  [
    'a title that comes',
    { from: 'old', to: fields('old', 'year:..1500', 'Old') },
    'licence\n',
    'licence\n        title: "Old"\n',
  ],
  ['a new dataset', { to: NEW }, 'Later\n', 'Later\n    new:\n        query: "atlas"\n'],
  ['a deletion', { from: 'maps' }, /^ {4}maps.*\n/m, ''],
])('%s changes nothing else, with any line ending', (_, change, before, after) => {
  const expected = FILE.replace(before, after);
  for (const end of ['\n', '\r\n', '\r'])
    expect(withDataset(FILE.replaceAll('\n', end), change)).toBe(expected.replaceAll('\n', end));
});

const ADDED = 'datasets:\n  new:\n    query: "atlas"\n';
test.each([
  [SETTINGS_TEMPLATE, SETTINGS_TEMPLATE + ADDED],
  ['', ADDED],
  ['# Nothing yet', `# Nothing yet\n${ADDED}`],
  ['name:  A', `name:  A\n${ADDED}`],
  ['datasets: # none\n# so far\nname:  A\n', 'datasets: # none\n  new:\n    query: "atlas"\n# so far\nname:  A\n'],
  ['datasets: {} # none\nname:  A\n', 'datasets: { new: { query: "atlas" } } # none\nname:  A\n'],
  ['{"name": "A"}', '{ "name": "A", datasets: { new: { query: "atlas" } } }\n'],
])('the first dataset is added to file %#', (yaml, expected) => {
  expect(withDataset(yaml, { to: NEW })).toBe(expected);
});

test('the last dataset can be deleted, a block of text changed, and a number be a name', () => {
  const yaml = 'datasets:\n  1914:\n    query: war\n    description: |\n      One\n      Two\n\nname:  A\n';
  expect(withDataset(yaml, { from: '1914' })).toBe('datasets:\n\nname:  A\n');
  expect(withDataset(yaml, { from: '1914', to: fields('1914', 'war', '', 'Three\nFour') })).toBe(
    'datasets:\n  1914:\n    query: war\n    description: "Three\\nFour"\n\nname:  A\n',
  );
});

test('the comment above a setting that is emptied stays', () => {
  const yaml = 'datasets:\n  a:\n    title: A\n    # query: old\n    description: B\n    # Now\n    query: one\n';
  expect(withDataset(yaml, { from: 'a', to: fields('a', 'one', 'A') })).toBe(yaml.replace('    description: B\n', ''));
  const last = 'datasets:\n  a:\n    query: one\n    # query: old\n    title: A\n';
  expect(withDataset(last, { from: 'a', to: fields('a', 'one') })).toContain('    # query: old\n');
});

test('a change that an alias would carry to another dataset is refused', () => {
  const yaml = 'datasets:\n  a: &same { query: one }\n  b: *same\n';
  for (const change of [{ from: 'a', to: fields('a', 'two') }, { from: 'b', to: fields('b', 'two') }, { from: 'a' }])
    expect(() => withDataset(yaml, change)).toThrow('YAML anchor');
  expect(withDataset(yaml, { to: NEW })).toBe(`${yaml}  new:\n    query: "atlas"\n`);
});

test('whatever is typed stays text, to any reader of YAML', () => {
  const signs = [
    '\n',
    '\ntoken: env:X',
    ': ',
    ' #',
    '"',
    "'",
    '\\',
    '*a',
    '&a',
    '!!js',
    '}',
    '---',
    'true',
    '1',
    '\u00a0',
    '\t',
    'é𝄞',
    '$&',
  ];
  const text = fc.array(fc.constantFrom(...signs), { minLength: 1, maxLength: 30 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, fc.constantFrom('maps', 'old', undefined), (typed, from) => {
      const yaml = withDataset(FILE, { from, to: fields('x', 'atlas', typed, typed) });
      expect(parse(yaml).datasets.x).toMatchObject({ title: typed, description: typed });
      expect(siteFrom(yaml, '.').datasets.find(({ name }) => name === 'x').title).toBe(typed);
      expect(yaml.startsWith(FILE.slice(0, FILE.indexOf('    maps:'))) && yaml.endsWith('rateLimit:   0\n')).toBe(true);
    }),
    { numRuns: 30 },
  );
});

test('the file keeps its mode, its byte order mark and the link to it, and a later edit is not overwritten', () => {
  const folder = tempDir();
  const [real, link] = [join(folder, 'real.yaml'), join(folder, 'pressmark.yaml')];
  writeFileSync(real, '\ufeffname: A\n');
  chmodSync(real, 0o660);
  symlinkSync(real, link);
  const first = readSettings(folder);
  replaceSettings(folder, first, 'name: B\n');
  expect(() => replaceSettings(folder, first, 'name: C\n')).toThrow(EditConflict);
  expect(readFileSync(real, 'utf8')).toBe('\ufeffname: B\n');
  expect([statSync(real).mode & 0o777, lstatSync(link).isSymbolicLink()]).toEqual([0o660, true]);
  expect(readdirSync(folder).sort()).toEqual(['pressmark.yaml', 'real.yaml']);
});
