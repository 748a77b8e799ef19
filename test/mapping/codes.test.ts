import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/support/package.ts';
import { mappingWith } from './support.ts';

const table = (name) => parse(readFileSync(packageFile(`fixes/codes/${name}.csv`)));

test('every relator has its property in the model', () => {
  const properties = new Map(mappingWith().mapping.model.fields.map(({ name, iri }) => [name, iri]));
  const codes = [...new Set(table('relators').map(([, code]) => code))];
  expect(codes.length).toBeGreaterThan(250);
  expect(codes.map((code) => properties.get(`role_${code}`))).toEqual(
    codes.map((code) => `http://id.loc.gov/vocabulary/relators/${code}`),
  );
});

test('every relator term is spelt as the mapping looks it up, and every code stands for itself', () => {
  const relators = new Map(table('relators'));
  expect(
    [...relators.keys()].filter((term) => term !== term.toLowerCase().normalize('NFC').replace(/\.$/, '')),
  ).toEqual([]);
  expect([...relators.values()].filter((code) => relators.get(code) !== code)).toEqual([]);
});

test.each(['relators', 'languages', 'countries', 'rda-types', 'abbreviations'])('%s has each key once', (name) => {
  const keys = table(name).map(([key]) => key);
  expect(keys.filter((key, at) => keys.indexOf(key) < at)).toEqual([]);
});
