import { expect, test } from 'vitest';
import { mapInBatches } from '../../src/web/pages/parts/solutions.tsx';
import { book } from '../support/records.ts';
import { sparqlPath, TestSite } from '../support/site.ts';

const site = new TestSite();
const numbers = (count) => Array.from({ length: count }, (_, i) => i);
await site.publish(numbers(101).map((number) => book(String(number))));
const web = await site.start();

async function answerTo(path, accept = 'text/html') {
  const response = await web.get(path, accept);
  return [response.status, await response.text()];
}

const tableOf = (columns, rows) =>
  sparqlPath(`SELECT ?v${numbers(columns).join(' ?v')} { VALUES ?v0 { ${numbers(rows).join(' ')} } }`, 'html');

test('other work comes between the parts of a long list', async () => {
  let hasRun = false;
  setImmediate(() => {
    hasRun = true;
  });
  const seen = await mapInBatches(numbers(100), () => hasRun);
  expect([seen.length, seen[0], seen.at(-1)]).toEqual([100, false, true]);
});

test('a long table has all its rows, in order', async () => {
  const [, page] = await answerTo(tableOf(1, 333));
  expect([...page.matchAll(/<td class="number">(\d+)/g)].map(([, text]) => Number(text))).toEqual(numbers(333));
});

test.each([
  [101, 1, '100 columns'],
  [100, 1001, '100,000 cells'],
])('a table of %i by %i is too large for a page, however empty', async (columns, rows, limit) => {
  expect(await answerTo(tableOf(columns, rows))).toEqual([500, expect.stringContaining(limit)]);
});

test('a page of results shows 100 and leads to the rest, while JSON has all that was asked for', async () => {
  const [, page] = await answerTo('/search?limit=1000');
  expect(page.match(/<a class="title"/g)).toHaveLength(100);
  expect(page).toContain('offset=100" rel="next"');
  expect(JSON.parse((await answerTo('/search?limit=1000', 'application/json'))[1]).items).toHaveLength(101);
});

test.each([
  ['/search', 'q', 'title'],
  ['/fragments', 'predicate', 'rdfs:label'],
])('the links of %s repeat only the parameters that count', async (path, name, value) => {
  const own = `${path}?${name}=${value}`;
  expect(await answerTo(`${own}&utm_source=mail&${name}=again&f.type=`)).toEqual(await answerTo(own));
  expect((await answerTo(own + 'a'.repeat(20_000)))[0]).toBe(414);
});

test('only the start of a very long Accept header is weighed', async () => {
  const others = 'image/png,'.repeat(300);
  const statusFor = async (accept) => (await answerTo('/ark:99999/b11', accept))[0];
  expect([await statusFor(`text/turtle,${others}`), await statusFor(`${others}text/turtle`)]).toEqual([303, 406]);
});
