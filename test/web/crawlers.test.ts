import { expect, test } from 'vitest';
import { Links } from '../../src/web/links.ts';
import { PART_SIZE, robotsRoutes, sitemapRoutes } from '../../src/web/routes/crawlers.ts';
import { book, deletion, field } from '../support/records.ts';
import { settings, TestSite } from '../support/site.ts';

const BASE = 'https://example.org/lod';
const site = new TestSite(settings(`baseUrl: ${BASE}`));
const ids = Array.from({ length: PART_SIZE }, (_, index) => `${index}`);
await site.publish(ids.map((id) => book(id)));
await site.publish([
  deletion('7'),
  book('handle', 'Handle', field('024', { a: 'https://example.org/h?a=1&b=é' })),
  book('long', 'Long', field('024', { a: `https://example.org/${'x'.repeat(2000)}` })),
]);
const web = site.open();
const context = { live: web.live, links: new Links(web.live.site) };
const sitemap = sitemapRoutes(context, () => ['/stories/maps']);

const textAt = async (url) => (await sitemap.request(url.replace(BASE, ''))).text();
const urlsAt = async (url) => (await textAt(url)).match(/(?<=<loc>)[^<]+/g).map((loc) => loc.replaceAll('&amp;', '&'));

test('the sitemap lists the pages, and each live record once', async () => {
  const [pages, first, second, ...others] = await Promise.all((await urlsAt('/sitemap.xml')).map(urlsAt));
  const paths = ['/', '/datasets', '/model', '/sparql', '/stories/maps', '/datasets/all', '/datasets/catalogue'];
  expect(pages).toEqual(paths.map((path) => BASE + path));
  expect(first).toEqual(ids.filter((id) => id !== '7').map((id) => `${BASE}/ark:99999/b1${id}.html`));
  expect([second, others]).toEqual([[expect.stringContaining(`${BASE}/records?id=`)], []]);
  for (const url of [first[0], second[0]]) {
    const response = await web.get(url.replace(BASE, ''));
    expect([response.status, response.headers.get('Content-Type')]).toEqual([200, 'text/html; charset=utf-8']);
  }
  expect(await textAt('/sitemap-1.xml')).toContain(`<lastmod>${web.live.catalogue.entry(1).changedAt}</lastmod>`);
});

test.each(['3', '0', '01', '9'.repeat(400)])('a part that the index does not list is not found (%#)', async (part) => {
  expect((await sitemap.request(`/sitemap-${part}.xml`)).status).toBe(404);
});

test('robots.txt closes the endless spaces under the path of baseUrl, and nothing else', async () => {
  const text = await (await robotsRoutes(context).request('/robots.txt')).text();
  expect(text).toContain(`\nSitemap: ${BASE}/sitemap.xml\n`);
  const rules = text
    .match(/(?<=^Disallow: ).*/gm)
    .map((rule) => new RegExp(`^${rule.replaceAll('?', '\\?').replaceAll('*', '.*')}`));
  const isClosed = (path) => rules.some((rule) => rule.test(`/lod${path}`));
  const closed =
    `/search?q=a /fragments /fragments?page=2 /sparql?query=a /reconcile /queries/maps?year=1 /dumps/all.parquet
    /headings?id=a&page=2 /?lang=nl ?lang=nl /headings?lang=nl /records?id=a&format=html&lang=nl`.split(/\s+/);
  const open = `/ /search /sparql /queries/maps /headings?id=a /headings?name=A%26B /datasets/all /dumps/all.nt.gz
    /ark:99999/b11.html /records?id=a%3Flang%3Dnl&format=html /sitemap-1.xml /oai?verb=Identify`.split(/\s+/);
  expect([...closed, ...open].filter(isClosed)).toEqual(closed);
  expect(rules.some((rule) => rule.test('/other?lang=nl'))).toBe(false);
});
