// A librarian's spreadsheet, typed from real records, against those records.
import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { readRecord } from '../../src/channels/search/items.ts';
import { jsonAt } from '../search/support.ts';
import { shared } from '../support/shared.ts';
import { TestSite } from '../support/site.ts';

const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false });
for (const name of ['openapi', 'type', 'manifest', 'reconciliation-result-batch']) {
  ajv.addSchema(JSON.parse(readFileSync(shared('schemas/reconciliation', `${name}.json`), 'utf8')), name);
}
const mistakesIn = (value, schema) => (ajv.validate(schema, value) ? [] : ajv.errors);

const files = [shared('corpus/marcxml'), shared('corpus/marc-other')].map((folder) => `${folder}/*`);
const site = new TestSite(`sources: { catalogue: { files: ${JSON.stringify(files)} } }`);
await site.publishConfigured();
const web = site.open();

const books = site.read((catalogue) =>
  catalogue.sample(300).map((entry) => {
    const { values } = readRecord(catalogue, entry.id);
    const first = (name) => values.find(({ field }) => field.name === name)?.text;
    const isbn = values.find(({ text }) => text.startsWith('urn:isbn:'))?.text.slice(9);
    const title = first('title');
    return {
      id: entry.iri,
      title,
      short: title.split(/ ?[:;] | [/=] /)[0],
      author: first('creator'),
      year: first('year'),
      isbn,
    };
  }),
);
const misspelt = (title) => title.replace(/(?<=\p{L}{4})\p{L}(?=\p{L})/u, '');
const asSpoken = (name) => name.replace(/^([^,]+), ([^,\d(]+).*/, '$2 $1');

test('the manifest fits the schema of the protocol', async () => {
  const manifest = await jsonAt(web, '/reconcile');
  expect(mistakesIn(manifest, 'manifest')).toEqual([]);
  expect(mistakesIn({ ...manifest, view: {} }, 'manifest')).not.toEqual([]);
});

// The rest are mostly records whose title several have.
test.each([
  ['titles in lower case', 0.95, 0.8, ({ title }) => ({ query: title.toLowerCase() })],
  ['titles without their subtitle', 0.9, 0.7, ({ short }) => ({ query: short })],
  ['titles without their article', 0.9, 0, ({ short }) => /^The /.test(short) && { query: short.slice(4) }],
  ['the first five words', 0.85, 0, ({ title }) => ({ query: title.split(' ').slice(0, 5).join(' ') })],
  ['misspelt titles', 0.85, 0, ({ short }) => ({ query: misspelt(short) })],
  [
    'titles with author and year',
    0.95,
    0.8,
    ({ short, author, year }) =>
      author &&
      year && {
        query: short,
        properties: [
          { pid: 'creator', v: asSpoken(author) },
          { pid: 'date', v: year },
        ],
      },
  ],
  ['ISBNs', 0.98, 0.9, ({ isbn }) => isbn && { query: isbn }],
])('%s are among the first three, and no match is wrong', async (_, found, matched, typed) => {
  const rows = books.filter((one) => one.title !== '[Untitled]' && typed(one));
  const results = [];
  for (let at = 0; at < rows.length; at += 50) {
    const queries = JSON.stringify({ ...rows.slice(at, at + 50).map((one) => ({ ...typed(one), limit: 3 })) });
    const answer = await (
      await web.request('/reconcile', { method: 'POST', body: new URLSearchParams({ queries }) })
    ).json();
    expect(mistakesIn(answer, 'reconciliation-result-batch')).toEqual([]);
    results.push(...Object.values(answer).map(({ result }) => result));
  }
  const those = (holds) =>
    rows.filter(({ id }, at) => results[at].some((candidate) => holds(candidate, candidate.id === id)));
  expect(those(({ match }, isRight) => match && !isRight)).toEqual([]);
  expect(those((_, isRight) => isRight).length / rows.length).toBeGreaterThanOrEqual(found);
  expect(those(({ match }) => match).length / rows.length).toBeGreaterThanOrEqual(matched);
});
