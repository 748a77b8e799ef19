import fc from 'fast-check';
import { expect, test } from 'vitest';
import { datasetWord, fold, GAP, wordsOf, yearWord } from '../../src/support/fold.ts';

const words = (text) => wordsOf(fold(text));

test.each([
  ['Łódź', 'lodz'],
  ['Mu\u0308ller', 'MÜLLER'],
  ['Straße Œuvres Søren', 'strasse oeuvres soren'],
  ['İstanbul ﬁne', 'istanbul fine'],
  ['Qurʼān ʻUmar', 'quran umar'],
  ['soznanii\ufe20a\ufe21', 'soznaniia'],
  ['ΟΔΥΣΣΕΎΣ', 'οδυσσευς'],
  ['Ёлка ИСТОРИЯ', 'елка история'],
  ['تَارِيـــخ', 'تاريخ'],
  ['أحمد إسلام', 'احمد اسلام'],
  ['مكتبة مصطفى', 'مکتبه مصطفی'],
  ['التاريخ', 'تاريخ'],
  ['الحب', 'حب'],
  ['الألمانية', 'ألمانية'],
  ['١٩٤٨ ۱۳۵۷', '1948 1357'],
  ['בְּרֵאשִׁית', 'בראשית'],
  ['בית־ספר', 'בית ספר'],
  ['רמב"ם', 'רמב״ם'],
  ["ג'ורג", 'גורג'],
  ['ｶﾞｲﾄﾞ ＡＢ', 'ガイド ab'],
  ['한국'.normalize('NFD'), '한국'],
])('%s is %s', (one, other) => {
  expect(words(one)).toEqual(words(other));
});

test.each([
  ['ガ', 'カ'],
  ['किताब', 'कताब'],
  ['الله', 'له'],
])('%s is not %s', (one, other) => {
  expect(words(one)).not.toEqual(words(other));
});

test('each character of a script without spaces is a word', () => {
  expect(words('PC版中国、𠮷한국')).toEqual(['pc', '版', '中', '国', '𠮷', '한', '국']);
});

test('no text spells a year, a dataset or the gap between values', () => {
  const reserved = [yearWord(1650), datasetWord('maps'), GAP.trim()];
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.constantFrom(...reserved), (text, word) => {
      expect(words(`${text} ${word}`)).not.toContain(word);
    }),
  );
});
