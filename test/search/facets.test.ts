import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Catalogue } from '../../src/catalogue/catalogue.ts';
import { openCatalogue } from '../../src/catalogue/open.ts';
import { documentPages } from '../../src/channels/search/documents.ts';
import { indexOf, MAX_COUNTED } from '../../src/channels/search/embedded.ts';
import { histogramOf } from '../../src/channels/search/histogram.ts';
import { overview } from '../../src/channels/search/search.ts';
import { book, field } from '../support/records.ts';
import { settings, TestSite } from '../support/site.ts';
import { jsonAt } from './support.ts';

test('bars follow one another, and count a record once in each', () => {
  const year = fc.oneof(fc.integer({ min: 1400, max: 2030 }), fc.integer({ min: -499_999, max: 499_999 }));
  const property = fc.property(fc.array(fc.array(year, { maxLength: 3 }), { size: 'large' }), (records) => {
    const bars = histogramOf(records);
    expect(bars.length).toBeLessThanOrEqual(38);
    for (const [at, { from = -499_999, to = 499_999, count }] of bars.entries()) {
      expect(Math.max(-from, to)).toBeLessThanOrEqual(499_999);
      if (at > 0) expect(from).toBe(bars[at - 1].to + 1);
      expect(records.filter((years) => years.some((one) => one >= from && one <= to)).length).toBe(count);
    }
  });
  fc.assert(property, { numRuns: 50 });
});

test('one stray year does not squeeze the others', () => {
  const bars = histogramOf([[-2500], ...Array.from({ length: 300 }, (_, i) => [1950 + (i % 30)])]);
  expect(bars.slice(0, 2)).toEqual([
    { to: 1949, count: 1 },
    { from: 1950, to: 1950, count: 10 },
  ]);
});

test('the counts of a large result are estimates, marked and near', async () => {
  const site = new TestSite(settings(), {
    'models/small.csv':
      'field,propertyID,valueNodeType,facet\nlabel,rdfs:label,literal,\ncreator,dc:creator,literal,true',
  });
  await site.publish(
    ['Seldom', ...Array(5).fill('Often')].map((name, i) => book(`${i}`, 'A', field('100', { a: name }))),
  );
  // Copies go straight into the index, which is quicker than publishing them.
  const size = MAX_COUNTED * 2.4;
  const database = openCatalogue(site.data);
  const index = indexOf(new Catalogue(database));
  const [seldom, often] = [...documentPages(new Catalogue(database))].flat().map(([, { document }]) => document);
  database.exec('BEGIN');
  // In step with the register, which a sample of every so many records would get wrong.
  for (let id = 7; id <= size; id++) index.add(id, id % 6 === 1 ? seldom : often, ['all', 'catalogue']);
  database.exec('COMMIT');
  database.close();

  const web = site.open();
  const { total, estimated, facets } = await jsonAt(web, '/search');
  expect([total, estimated, facets.dataset[0].count]).toEqual([size, true, size]);
  expect(facets.creator.map(({ count }) => Math.round(count / 250))).toEqual([80, 16]);
  expect(await jsonAt(web, '/search?f.creator=Seldom')).toMatchObject({ total: 4000, estimated: false });
  const exact = (await site.ask(overview, 'all')).facets.creator;
  expect(exact.map(({ count }) => count)).toEqual([20_000, 4000]);
});
