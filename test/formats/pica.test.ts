import { expect, test } from 'vitest';
import { marcFields } from '../../src/formats/marc.ts';
import { compileFix } from '../../src/index.ts';
import { read } from './support.ts';

const FIELDS = [
  ['003@', '', '0', '01X'],
  ['021A', '', 'a', 'Für 5 $', 'd', 'Zusatz'],
  ['036E', '', 'a', 'Forum', 'l', '3'],
  ['036E', '01', 'a', 'Berichte', 'l', '22'],
  ['209A', '101', 'a', 'A 1', 'a', 'B 2'],
];
const RECORD = { _id: '01X', record: FIELDS };
const PLAIN = '003@ $001X\n021A $aFür 5 $$$dZusatz\n036E $aForum$l3\n036E/01 $aBerichte$l22\n209A/101 $aA 1$aB 2\n';
const NORMALISED = PLAIN.replace(/\$\$?/g, (signs) => (signs === '$' ? '\x1f' : '$')).replaceAll('\n', '\x1e');

test.each([
  `${NORMALISED}\n${NORMALISED}\n`,
  `${NORMALISED}\x1d${NORMALISED}\x1d`,
  `${PLAIN}\n${PLAIN}`,
  `\ufeff# two books\n\n${PLAIN}\n\n${PLAIN}\n`.replaceAll('\n', '\r\n'),
])('%j is read', async (file) => {
  expect(await read(file)).toMatchObject({ format: 'pica', records: [RECORD, RECORD], skipped: [] });
});

test.each([
  [`${PLAIN}oops\n\n${PLAIN}`, '01X', /"oops" is not a field/],
  [`${PLAIN}${PLAIN}\n${PLAIN}`, undefined, /two fields 003@/],
  [`${NORMALISED}\n${NORMALISED.slice(0, -3)}`, '01X', /cut short/],
])('a broken record is skipped: %j', async (file, id, reason) => {
  expect(await read(file)).toMatchObject({
    records: [RECORD],
    skipped: [{ id, reason: expect.stringMatching(reason) }],
  });
});

test('PICA+ is not taken for MARC', () => {
  expect(marcFields(RECORD)).toBeUndefined();
  expect(() => compileFix('include(fixes/edm/kind.fix)')(structuredClone(RECORD))).toThrow('it is PICA+');
});

test.each([
  ['003@0, x', '01X'],
  ['021A, x', 'Für 5 $Zusatz'],
  ["021A$da, x, pluck: 1, join: ' / '", 'Zusatz / Für 5 $'],
  ['036Ea, x.$append', ['Forum', 'Berichte']],
  ['036E[01]a, x', 'Berichte'],
  ['036E/00$a, x', 'Forum'],
  ['0**E/01-09l, x', '22'],
  ['036E, x, split: 1', ['Forum', '3', 'Berichte', '22']],
  ['036El, x, split: 1, nested_arrays: 1', [['3'], ['22']]],
  ['209A[1**]a/2, x, split: 1', ['1', '2']],
  ['021Aa/-2, x', 'Für'],
  ['021Ad/2-, x', 'satz'],
  ['021Ad, x, value: yes', 'yes'],
  ['021Az, x, value: yes', undefined],
])('pica_map(%s)', (args, expected) => {
  expect(compileFix(`pica_map(${args})`)(structuredClone(RECORD)).x).toEqual(expected);
});

test.each(['245a', '021Aa/3-1', '021A[1]a'])('%s is no PICA path', (path) => {
  expect(() => compileFix(`pica_map('${path}', x)`)).toThrow('is not a PICA path');
});
