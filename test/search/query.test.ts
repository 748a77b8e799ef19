import { expect, test } from 'vitest';
import { parseSearch } from '../../src/channels/search/query.ts';
import { UserError } from '../../src/support/errors.ts';

const SEARCHABLE = {
  fields: [
    { name: 'title', hasYears: false },
    { name: 'year', hasYears: true },
  ],
  datasets: ['all', 'maps'],
};

function shown({ kind, field, words, isPrefix, from, to, name, part, parts }) {
  if (kind === 'words') return `${field ? `${field}:` : ''}${words.join('_')}${isPrefix ? '*' : ''}`;
  if (kind === 'years') return `${field}:${from}..${to}`;
  return kind === 'dataset' ? `dataset:${name}` : `${kind}(${(parts ?? [part]).map(shown).join(' ')})`;
}

test.each([
  ['a b AND c', 'and(a b c)'],
  ['a OR b NOT c', 'or(a and(b not(c)))'],
  ['NOT (a OR b) c', 'and(not(or(a b)) c)'],
  ['war and peace', 'and(war and peace)'],
  ['“Novus Atlas” "OR"', 'and(novus_atlas or)'],
  ['Title:(a OR "b c") cart*', 'and(or(title:a title:b_c) cart*)'],
  ['Atlas: a history / by me', 'and(atlas a history by me)'],
  ['https://a.org/b', 'https_a_org_b'],
  ['year:1650 year:"1651"', 'and(year:1650..1650 year:1651..1651)'],
  ['year:-300..-200 year:1600-1699', 'and(year:-300..-200 year:1600..1699)'],
  ['year:..1500 year:1900..', 'and(year:-499999..1500 year:1900..499999)'],
  ['atlas 1600..1699', 'and(atlas year:1600..1699)'],
  ['1914-1918 ..', '1914_1918'],
  ['dataset:maps', 'dataset:maps'],
  ['שו"ת', 'שות'],
  ["qur'an", 'or(qur_an quran)'],
  ['0-471-39106-9', 'or(0_471_39106_9 0471391069)'],
  [' ', 'dataset:all'],
  ['*', 'dataset:all'],
  ['?!', 'not(dataset:all)'],
])('%s is read as %s', (text, reading) => {
  expect(shown(parseSearch(text, SEARCHABLE))).toBe(reading);
});

test.each([
  ['a OR', 'lacks a word at its end'],
  ['AND a', 'lacks a word before AND'],
  ['()', 'lacks a word before )'],
  ['(a', 'a ( without a )'],
  ['a)', 'a ) without a ('],
  ['"a b', 'never closed'],
  ['titel:a', 'Did you mean "title"?'],
  ['constructor:a', 'use one of: title, year, dataset'],
  ['dataset:map', 'Did you mean "maps"?'],
  ['year:soon', 'Write year:1650'],
  ['year:1914-18', 'runs backwards'],
  ['title:1..2', 'has no ranges'],
  ['a*', 'at least 2 letters'],
  ['a'.repeat(4001), '4000 characters'],
  ['a '.repeat(301), '300 words'],
  [`${'('.repeat(11)}a${')'.repeat(11)}`, 'limit of 10'],
  [`${'NOT '.repeat(900)}a`, 'limit of 10'],
])('mistake %# is explained', (text, message) => {
  expect(() => parseSearch(text, SEARCHABLE)).toThrow(UserError);
  expect(() => parseSearch(text, SEARCHABLE)).toThrow(message);
});
