import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BROWSE } from '../../src/channels/search/search.ts';
import { TestSite } from '../support/site.ts';
import { item, jsonAt, numbersOf } from './support.ts';

describe('a small site', async () => {
  const site = new TestSite('datasets: { maps: { query: "type:Map" } }');
  const blaeu = { a: 'Blaeu, Joan', 0: 'http://id.example.org/blaeu' };
  await site.publish([
    item(1, 'The zodiac', { year: 1662, isMap: true, creator: blaeu, subjects: ['Stars', 'Tides'] }),
    item(2, 'Die Küste', { year: 1700, language: 'ger', creator: 'Blaeu, Joan', subjects: ['TIDES', 'Côtes'] }),
    item(3, 'Die hard', { year: 1988, subjects: ['Tides and winds'] }),
    item(4, 'Éloge', { language: 'fre' }),
    item(5, 'A stela', { year: -196 }),
  ]);
  const web = site.open();
  const found = async (query) => numbersOf(await jsonAt(web, `/search?${query}`));

  test.each([
    ['f.type=Map', '1'],
    ['f.dataset=maps', '1'],
    ['f.language=ger', '2'],
    ['f.creator=Blaeu,+Joan', '1 2'],
    ['f.subject=tides.', '1 2'],
    ['f.subject=Tides&f.subject=Stars', '1'],
    ['f.subject=Co%CC%82tes', '2'],
    ['f.subject=Blaeu,+Joan', ''],
    ['f.subject=&from=&to=&sort=', '1 2 3 4 5'],
    ['f.subject=Tides&q=NOT+zodiac', '2'],
    ['from=1700', '2 3'],
    ['to=+1700+', '1 2 5'],
    ['from=-195&to=0', '5'],
    ['from=1700&to=1662', '1 2'],
    ['sort=oldest', '5 1 2 3 4'],
    ['sort=newest', '3 2 1 5 4'],
    ['sort=title', '3 4 2 5 1'],
    ['sort=title&offset=3&limit=1', '5'],
    ['offset=5', ''],
  ])('%s gives %j', async (query, numbers) => {
    expect(await found(query)).toBe(numbers);
  });

  test('spellings of a value are counted together', async () => {
    const { facets } = await jsonAt(web, '/search');
    expect(facets.creator).toEqual([{ value: 'Blaeu, Joan', label: 'Blaeu, Joan', count: 2 }]);
    expect(facets.subject.map(({ value, count }) => `${value} ${count}`)).toEqual([
      'Tides 2',
      'Côtes 1',
      'Stars 1',
      'Tides and winds 1',
    ]);
  });

  test('the next page keeps every filter, and the order', async () => {
    const first = await jsonAt(web, '/search?f.subject=Tides&f.subject=tides&from=1600&sort=newest&limit=1');
    const second = await jsonAt(web, first.next);
    expect([numbersOf(first), numbersOf(second), second.next]).toEqual(['2', '1', null]);
  });
});

test('the count of each value and each bar is the total when the search is narrowed to it', async () => {
  const word = fc.constantFrom('alder', 'birch', 'cedar');
  const heading = fc.constantFrom('Tides', 'tides.', 'Map', 'Łódź', 'Lodz', 'İzmir', '中国', 'ΟΔΟΣ', 'a "b" *', 'eng');
  const content = fc.record({
    year: fc.option(fc.oneof(fc.integer({ min: 1890, max: 1910 }), fc.integer({ min: -3000, max: 2020 })), {
      nil: undefined,
    }),
    language: fc.constantFrom('eng', 'dut', '   '),
    isMap: fc.boolean(),
    creator: fc.option(
      fc.oneof(heading, fc.record({ a: heading, 0: word.map((one) => `http://id.example.org/${one}`) })),
    ),
    subjects: fc.array(heading, { maxLength: 3 }),
  });
  const site = new TestSite('datasets: { early: { query: "..1900" } }');
  await site.publish(fc.sample(fc.tuple(word, content), 250).map((one, id) => item(id, ...one)));
  const year = fc.option(fc.integer({ min: -500, max: 2000 }), { nil: undefined, freq: 2 });
  const request = fc.record({
    text: fc.constantFrom('', 'alder', 'birch OR tides', 'NOT cedar', '1890..1910'),
    filters: fc.subarray(
      [
        ['type', 'Map'],
        ['subject', 'Tides'],
        ['dataset', 'early'],
      ],
      { maxLength: 2 },
    ),
    from: year,
  });
  let checked = 0;
  const { live } = site.open();
  await live.search?.follow(live.catalogue.generation());
  const total = async (given) => (await live.searcher.run('planExport', { ...BROWSE, ...given })).records.length;
  const property = fc.asyncProperty(request, async (given) => {
    const { facets, years } = await live.searcher.run('search', { ...BROWSE, offset: 0, limit: 0, ...given });
    for (const [name, values] of Object.entries(facets)) {
      for (const { value, count } of values) {
        expect(await total({ ...given, filters: [...given.filters, [name, value]] }), value).toBe(count);
        checked++;
      }
    }
    for (const { from = -9999, to, count } of years) {
      expect(await total({ ...given, from: Math.max(from, given.from ?? from), to })).toBe(count);
    }
  });
  await fc.assert(property, { numRuns: 25 });
  expect(checked).toBeGreaterThan(300);
});
