import fc from 'fast-check';
import { expect, test } from 'vitest';
import { documentPages } from '../../src/channels/search/documents.ts';
import { excerptOf, marksIn } from '../../src/channels/search/items.ts';
import { parseSearch, phrasesOf } from '../../src/channels/search/query.ts';
import { fold, wordsOf } from '../../src/support/fold.ts';
import { book, field } from '../support/records.ts';
import { settings, TestSite } from '../support/site.ts';
import { item, jsonAt } from './support.ts';

const bracketed = ({ text, marks }) =>
  marks.reduceRight((all, [start, end]) => `${all.slice(0, start)}[${all.slice(start, end)}]${all.slice(end)}`, text);
const marked = (text, query) => ({
  text,
  marks: marksIn(text, phrasesOf(parseSearch(query, { fields: [], datasets: [] }))).marks,
});

test.each([
  ['lodz', 'Plan of [Łódź], 1900'],
  ['cafe', '[Cafe\u0301] and cafeteria'],
  ['caf*', '[Café] and [cafeteria]'],
  ['"new atlas"', 'An atlas, a [new  atlas], a new map'],
  ['"new atl"*', 'A [new atlas]'],
  ['atlas NOT maior', '[Atlas] maior'],
  ['"a b" "b c"', '[a b c] d'],
  ["qur'an", 'Tafsīr al-[Qurʼān]'],
  ['تاريخ', 'كتاب [التَّارِيخ] الكبير'],
  ['תורה', 'ספר [תּוֹרָה]'],
  ['ש"ס', 'על [שָׁ"ס]'],
  ['历史', '中国[历史]地图集'],
  ['ガイド', '𠮷田[ｶﾞｲﾄﾞ]'],
  ['javatm', 'Learning [Java™] fast'],
  ['atlas', '[At\u00adlas] [at\u202blas]'],
])('%s is marked in %s', (query, expected) => {
  expect(bracketed(marked(expected.replace(/[[\]]/g, ''), query))).toBe(expected);
});

test('every word that the index takes from a text is marked in it', () => {
  const piece = fc.oneof(
    fc.constantFrom(...'aİßǆ™½ﬁ-_\' "ʻ’\u0301\u00ad\u200d\u202c\ufe0fالهةـَﷲשם״ָ־中𠮷ーがｶﾞ한กำΣкй'),
    fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 }),
  );
  const property = fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
    const text = pieces.join('').normalize('NFC');
    for (const word of wordsOf(fold(text))) {
      expect(marksIn(text, [{ kind: 'words', words: [word], isPrefix: false }]).marks, word).not.toEqual([]);
    }
  });
  fc.assert(property, { numRuns: 3000 });
});

test('a long text is cut around its first mark, between words or whole characters', () => {
  const excerpt = (text, query) => bracketed(excerptOf(text, marked(text, query).marks));
  const filler = 'word '.repeat(100);
  expect(excerpt(`${filler}atlas ${filler}atlas`, 'atlas')).toMatch(/^… (word ){5,12}\[atlas\]( word){20,40} …$/);
  expect(excerpt(`atlas ${filler}`, 'atlas')).toMatch(/^\[atlas\]( word)+ …$/);
  expect(excerpt(`${'𠮷'.repeat(200)}中${'𠮷'.repeat(200)}`, '中')).toMatch(/^… \[中\]𠮷+ …$/u);
});

const site = new TestSite('');
await site.publish([
  item(1, 'Novus atlas', {
    year: 1662,
    language: 'dut',
    creator: { 6: '880-01', a: 'Zhu, Ziqiang', 0: 'http://id.example.org/zhu' },
    subjects: ['Tides'],
    more: [
      field('880', { 6: '100-01', a: '朱自强' }),
      field('500', { a: 'An atlas, folded' }),
      field('020', { a: '9780399552656' }),
      field('773', { t: 'Collected charts', w: '2' }),
    ],
  }),
  item(2, 'Another'),
]);
const web = site.open();
const highlights = async (q, from = web) =>
  (await jsonAt(from, '/search', { q })).items[0].highlights.map((one) => `${one.field}: ${bracketed(one)}`);

test.each([
  ['atlas', ['label: Novus [atlas]']],
  ['description:atlas', ['description: An [atlas], folded']],
  ['atlas folded zhu', ['label: Novus [atlas]', 'creator: [Zhu], Ziqiang', 'description: An [atlas], [folded]']],
  ['自强', ['creator: 朱[自强]']],
  ['language:dut', ['language: [dut]']],
  ['dutch', ['language: [Dutch]']],
  ['charts', ['isPartOf: Collected [charts]']],
  ['978-0-399-55265-6', ['identifier: urn:isbn:[9780399552656]']],
  ['year:1662', []],
])('the hit for %s shows why', async (query, expected) => {
  expect(await highlights(query)).toEqual(expected);
});

test('a record that a word finds has a highlight for it', async () => {
  const [[[, { document }]]] = site.read((catalogue) => [...documentPages(catalogue, [1])]);
  const queries = Object.entries(document.text).flatMap(([name, text]) =>
    wordsOf(text).flatMap((word) => (/^[¬¦]/.test(word) ? [] : name === 'year' ? word : [word, `${name}:${word}`])),
  );
  expect(queries.length).toBeGreaterThan(30);
  for (const query of queries) expect(await highlights(`${query} NOT another`), query).not.toEqual([]);
});

test('so has one from a script that names no model', async () => {
  const script = 'marc_map(245a, rdfs_label)\nmarc_map(500a, skos_note)\nremove_field(record)';
  const plain = new TestSite(settings(), { 'small.fix': script });
  await plain.publish([book('1', 'Łódź', field('500', { a: 'Folded' }))]);
  expect(await highlights('lodz folded', plain.open())).toEqual(['label: [Łódź]', 'description: [Folded]']);
});
