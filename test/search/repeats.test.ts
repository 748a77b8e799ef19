import { expect, test } from 'vitest';
import { TestSite } from '../support/site.ts';
import { item, jsonAt, numbersOf } from './support.ts';

const site = new TestSite('name: Library');
await site.publish([
  item(1, 'Sea', { subjects: ['Tides'] }),
  item(2, 'Tides'),
  item(3, 'Winds'),
  item(4, 'Rain'),
  item(5, 'Snow'),
]);
const web = site.open();
const found = async (q) => numbersOf(await jsonAt(web, '/search', { q }));
const groups = (count) => Array.from({ length: count }, (_, i) => `(tides OR x${i})`).join(' ');

test('a word that is given again counts once', async () => {
  expect(await found('tides '.repeat(290))).toBe('2 1');
  expect(await found(`${'tides OR '.repeat(200)}winds`)).toBe(await found('tides OR winds'));
});

test('a query that repeats a word in many groups is answered, but not ranked', async () => {
  expect([await found(groups(25)), await found(groups(26))]).toEqual(['2 1', '1 2']);
});
