import { expect, test } from 'vitest';
import { book } from '../support/records.ts';
import { settings, TestSite } from '../support/site.ts';
import { jsonAt } from './support.ts';

const site = new TestSite(settings(), {
  'small.fix': 'use_model(small)\nmarc_map(245a, title)',
  'models/small.csv': 'field,propertyID,indexed,stored\ntitle,dc:title,true,true\n',
  'queries/all.rq': 'SELECT ?letter { ?letter dc:title [] }',
});
await site.publish([book('1', 'To Six')]);
const web = await site.start();
const pageOf = async (path) => (await web.get(path, 'text/html')).text();

test('a record without rdfs:label goes by its title for programs', async () => {
  expect((await jsonAt(web, '/search')).items[0].label).toBe('To Six');
  expect((await jsonAt(web, '/reconcile', { queries: '{"q":{"query":"to six"}}' })).q.result[0].name).toBe('To Six');
});

test('and on pages, where the title stands once', async () => {
  expect(await pageOf('/queries/all')).toContain('b11.html">To Six</a>');
  expect((await pageOf('/search?q=six')).match(/To <mark>Six<\/mark>|To Six/g)).toEqual(['To <mark>Six</mark>']);
});
