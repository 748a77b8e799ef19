import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { settingsSchema } from '../../src/site/schema.ts';
import { findSource, siteFrom } from '../../src/site/site.ts';
import { SETTINGS_TEMPLATE } from '../../src/site/template.ts';
import { UserError } from '../../src/support/errors.ts';

const source = (lines) => `sources:\n  a:\n    ${lines}`;

test('no settings give a working site', () => {
  expect(siteFrom('', '.')).toMatchObject({
    ark: { naan: '99999' },
    sparql: { timeout: 30 },
    sources: [{ name: 'catalogue', mapping: { minter: { shoulder: 'b1', base: 'http://127.0.0.1:8080' } } }],
  });
});

test('the settings that the template suggests all work', () => {
  const uncommented = SETTINGS_TEMPLATE.replace(/# ( *\w+:( |$))/gm, '$1');
  expect(siteFrom(uncommented, '.')).toMatchObject({ ark: { label: 'ark:/' }, sources: [{ complete: true }] });
});

test('values are taken as typed', () => {
  const site = siteFrom(`name: 1984\r\ncontact:\r\nark: { naan: 01234 }\r\n${source('complete: Yes')}`, '.');
  expect(site).toMatchObject({ name: '1984', ark: { naan: '01234' }, sources: [{ complete: true }] });
});

test.each([
  ['name: x\nbaseURL: https://a.org', 2, 'Did you mean "baseUrl"?'],
  ['colour: red', 1, 'The settings here are: name, description, logo'],
  ['baseUrl: data.example.org', 1, 'such as https://data.example.org'],
  ['ark:\n\tnaan: 1', 2, 'Indent with spaces'],
  ['name: A library: a history', 1, 'in quotes'],
  ['name: a\nname: b', 2, 'Keep one'],
  ['ark:\n  naan: “12345”', 2, 'must be a NAAN'],
  ['ark: 12345', 1, 'indented below it'],
  ['sparql:\n  maxResults: 1,000', 2, 'in digits alone'],
  ['sparql:\n  maxResults: 1.000', 2, 'in digits alone'],
  ['sparql:\n  timeout: 30s', 2, 'number of seconds'],
  ['name: x\nark:\n\u00a0 naan: 1', 3, 'no-break space'],
  ['name:\u00a0x', 1, 'no-break space'],
  ['just text', 1, 'must hold settings'],
  [source('files: *.xml'), 3, 'put "*.xml" in quotes'],
  [source('complete: perhaps'), 3, 'true or false'],
  [source('landingPage: https://a.org/{ID}'), 3, 'with {id}'],
  [source('shoulder: b1\n  b:'), 4, 'each needs a shoulder'],
  [source('shoulder: b1\n  b:\n    shoulder: b12'), 5, '"b12" begins with "b1"'],
  [source('shoulder: b1\n  b: { shoulder: b1, checkCharacter: true }'), 3, 'the same checkCharacter'],
])('%j is told with its line and remedy', (yaml, line, remedy) => {
  const load = () => siteFrom(yaml, 'site');
  expect(load).toThrow(UserError);
  expect(load).toThrow(`site/pressmark.yaml:${line}: `);
  expect(load).toThrow(remedy);
});

test('a source must be named when there are several', () => {
  const site = siteFrom('sources: { books: { shoulder: b1 }, maps: { shoulder: m1 } }', '.');
  expect(() => findSource(site, undefined)).toThrow('--source which source is meant: books, maps');
  expect(() => findSource(site, 'map')).toThrow('Did you mean "maps"?');
});

test('the settings beside the Compose file load', () => {
  const site = siteFrom(readFileSync(new URL('../../deploy/site/pressmark.yaml', import.meta.url), 'utf8'), '.');
  expect([site.search.index, site.sparql.store.username]).toEqual(['pressmark', 'dba']);
});

test('the manual has a row for every setting', () => {
  const manual = readFileSync(new URL('../../docs/site.md', import.meta.url), 'utf8');
  const { ark, sparql, sources, ...top } = settingsSchema.shape;
  const namesIn = (group, prefix) => Object.keys(group.unwrap().shape).map((name) => prefix + name);
  const names = [...Object.keys(top), ...namesIn(ark, 'ark.'), ...namesIn(sparql, 'sparql.')];
  names.push(...namesIn(sources.unwrap().valueType, ''));
  const firstCells = manual.match(/^\|[^|]*/gm).join('');
  expect(names.filter((name) => !new RegExp(`\`${name}[.\`]`).test(firstCells))).toEqual([]);
});
