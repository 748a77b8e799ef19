import { expect, test } from 'vitest';
import { book } from '../support/records.ts';
import { TestSite } from '../support/site.ts';

const site = new TestSite();
await site.importIds('ark,id\nark:99999/b1x%7Ey,imported');
await site.publish(['a~2', 'a-1', 'a+1', 'a1', 'a*@$_', 'x~y', 'imported'].map((id) => book(id, `Title of ${id}.`)));
const web = site.open();
const locationOf = async (path) => (await web.get(path)).headers.get('Location');

test.each([
  ['b1a%7E2', 'b1a~2'],
  ['b1a%7e2', 'b1a~2'],
  ['b1a%3D2D1', 'b1a=2D1'],
  ['b1a%2B1', 'b1a+1'],
  ['b1a%2A%40%24%5F', 'b1a*@$_'],
  ['b1x%7Ey', 'b1x%7Ey'],
])('%s leads to %s', async (sent, name) => {
  expect(await locationOf(`/ark:99999/${sent}`)).toBe(`/ark:99999/${name}.html`);
  expect((await web.get(`/ark:99999/${sent}.ttl`)).status).toBe(200);
});

test("OpenRefine's links keep a plus sign", async () => {
  const { view, preview } = await (await web.get('/reconcile')).json();
  const link = ({ url }) =>
    encodeURI(url.replace('{{id}}', 'http://127.0.0.1:8080/ark:99999/b1a+1')).replace(/^.*?8080/, '');
  expect(await locationOf(link(view))).toBe('/ark:99999/b1a+1.html');
  expect(await (await web.get(link(preview))).text()).toContain('Title of a+1');
});
