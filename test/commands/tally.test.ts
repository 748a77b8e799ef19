import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Counts, Tally } from '../../src/commands/stats/tally.ts';

const text = fc.constantFrom(
  '',
  'a',
  'A',
  'a ',
  'a\0',
  'a\0b',
  '\x01"a"',
  '\ud800',
  '\ud801',
  '😀',
  '1',
  '01',
  '["a"]',
  '__proto__',
);
const batches = fc.array(fc.array(fc.array(fc.tuple(text, text)), { maxLength: 4 }), { maxLength: 5 });

function totalsOf(given, maxBytes) {
  const [counts, tally] = [new Counts(), new Tally(maxBytes)];
  for (const batch of given) {
    for (const record of batch) {
      counts.nextRecord();
      for (const [name, value] of record) counts.add(name, value);
    }
    tally.add(counts.take());
  }
  tally.finish('occurrences');
  const totals = [...tally.totals()];
  tally.close();
  return totals;
}

test('the totals are exact, whatever the text and however often memory is emptied', () => {
  fc.assert(
    fc.property(batches, fc.constantFrom(0, 1500, 1e9), (given, maxBytes) => {
      const all = given.flat();
      const expected = [...new Set(all.flat().map(([name]) => name))].map((name) => {
        const found = all.map((record) => record.filter((one) => one[0] === name).map((one) => one[1]));
        const sizes = found.map(({ length }) => length);
        const [records, occurrences] = [sizes.filter(Boolean).length, found.flat().length];
        return { name, records, occurrences, most: Math.max(...sizes), distinct: new Set(found.flat()).size };
      });
      const totals = totalsOf(given, maxBytes);
      expect(new Set(totals)).toEqual(new Set(expected));
      expect(totals.map((one) => one.occurrences)).toEqual(
        expected.map((one) => one.occurrences).sort((a, b) => b - a),
      );
    }),
  );
});

test('more names than a page holds all come out', () => {
  const names = Array.from({ length: 1234 }, (_, i) => String(i));
  expect(totalsOf([[names.map((name) => [name, 'x'])]], 0).map(({ name }) => name)).toEqual(names.sort());
});
