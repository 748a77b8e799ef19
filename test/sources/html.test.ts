import { afterEach, expect, test, vi } from 'vitest';
import { siteFrom } from '../../src/site/site.ts';
import { BUSY, mockServer } from '../support/remote.ts';
import { SourceSite } from './support.ts';

const pauses = vi.hoisted(() => []);
vi.mock('node:timers/promises', () => ({ setTimeout: async (ms) => pauses.push(ms) }));
afterEach(() => vi.unstubAllEnvs());

const page = (body, type = 'text/html') => ({ body, headers: { 'Content-Type': type } });
const redirect = (Location) => ({ status: 302, headers: { Location } });
const items = (...links) => links.map((link) => `<a class="item" href="${link}">Item</a>`).join('');
const PAGES = {
  '/': page(`<h1>List</h1>${items('a', 'b#top', '/b')}<li class="next"><a href="?page=2">Next</a>`),
  '/?page=2': page(`${items('c')}<li class="next"><a href="/">First</a>`),
  '/a': page('<h1>A</h1>'),
  '/b': page('<h1>B</h1>'),
  '/c': page(`<h1>C</h1>${items('unlisted')}`),
};

async function website(more = {}, html = {}, source = {}) {
  const pages = { ...PAGES, ...more };
  const server = await mockServer(({ url }) => pages[url]?.shift?.() ?? pages[url] ?? { status: 404 });
  const usual = { start: server.url, follow: '.next', details: '.item', fields: { title: 'h1' }, delay: 0 };
  const site = new SourceSite({ html: { ...usual, ...html }, ...source });
  const asked = () => server.requests.map(({ url }) => url);
  return { site, server, pages, asked, usual };
}

const warningsOf = ({ warnings }) => [...warnings].map(([kind, { examples }]) => `${kind}: ${examples}`).join('\n');

test('lists are followed, each page is read once, and detail pages are the records', async () => {
  const { site, server, asked } = await website();
  const record = (name) => ({
    _id: `${server.url}/${name}`,
    _url: `${server.url}/${name}`,
    title: [name.toUpperCase()],
  });
  expect(await site.records()).toEqual([...'abc'].map(record));
  expect(asked()).toEqual(['/robots.txt', '/', '/a', '/b', '/?page=2', '/c']);
  for (const { headers } of server.requests) expect(headers['user-agent']).toMatch(/^Pressmark\/\d/);
});

test('a page may hold several records, with text, attributes and markup', async () => {
  const body = `<base href="/media/"><article id="o1"><h2> Jug,<br>tin&nbsp;gl<i>az</i>ed <script>x()</script></h2>
    <img src="1.jpg" alt="A/B"><img src="//cdn.example.org/2.jpg"><div> <p>Blue</p><p>&amp; white</p></div></article>
    <article id="o2"></article>`;
  const fields = {
    _id: { attribute: 'id' },
    title: 'h2',
    image: { select: 'img', attribute: 'src' },
    alt: { select: 'img', attribute: 'alt' },
    note: '> div',
    markup: { select: 'div', html: true },
  };
  const { site, server } = await website({ '/': page(body) }, { details: [], records: 'article', fields });
  const _url = `${server.url}/`;
  expect(await site.records()).toEqual([
    {
      _id: 'o1',
      _url,
      title: ['Jug, tin glazed'],
      image: [`${_url}media/1.jpg`, 'http://cdn.example.org/2.jpg'],
      alt: ['A/B'],
      note: ['Blue & white'],
      markup: ['<p>Blue</p><p>&amp; white</p>'],
    },
    { _id: 'o2', _url, title: [], image: [], alt: [], note: [], markup: [] },
  ]);
});

const latin = (text) => Buffer.from(`${text}<h1>\x93Caf\xe9\x94</h1>`, 'latin1');

test.each([
  ['the header', page(latin('<meta charset="utf-8">'), 'text/html; charset="ISO-8859-1"')],
  ['the page', page(latin(`<!--${' '.repeat(2000)}--><meta charset="windows-1252">`))],
  ['a byte order mark', page(Buffer.from('\ufeff<h1>“Café”</h1>', 'utf16le'))],
  ['the settings', page(latin('')), { encoding: 'windows-1252' }],
  ['nothing', page('<h1>“Café”</h1>')],
])('the encoding may be declared by %s', async (_, answer, source = {}) => {
  const { site } = await website({ '/a': answer }, {}, source);
  expect((await site.records())[0].title).toEqual(['“Café”']);
});

test('a page in ISO-2022-JP is decoded, though its bytes for Japanese include those of < and >', async () => {
  const { site } = await website({ '/a': page('<meta charset="ISO-2022-JP"><h1>\x1b$BF|K\\<7==\x1b(B</h1>') });
  expect((await site.records())[0].title).toEqual(['日本七十']);
});

test('nothing is asked of another site, and credentials stay with this one', async () => {
  const foreign = await mockServer(() => page('<h1>Foreign</h1>'));
  const links = items(foreign.url, foreign.url.slice('http:'.length), 'away', 'moved', 'a', 'mailto:a@example.org');
  vi.stubEnv('SECRET', 'sesame');
  const pages = {
    '/': page(links),
    '/away': redirect('/further'),
    '/further': redirect(foreign.url),
    '/moved': redirect('/a'),
  };
  const { site, server, usual } = await website(pages, {}, { token: 'env:SECRET' });
  const result = await site.publishConfigured();
  expect(result.counts).toMatchObject({ mapped: 1, repeated: 0 });
  expect(warningsOf(result)).toContain(`/away: it redirects to ${foreign.url}`);
  expect(new Set(server.requests.map(({ headers }) => headers.authorization))).toEqual(new Set(['Bearer sesame']));

  site.set({ html: { ...usual, start: [server.url, foreign.url] }, token: 'env:SECRET' });
  await expect(site.publishConfigured()).rejects.toThrow('all start addresses must have the same');
  const other = await website({ '/robots.txt': redirect(`${foreign.url}/robots.txt`) });
  await expect(other.site.publishConfigured()).rejects.toThrow('robots.txt: it redirects');
  expect(foreign.requests).toEqual([]);
});

test('robots.txt is obeyed, after a redirect too', async () => {
  const robots = 'User-agent: *\nDisallow: /\n\nUser-agent: pressmark\nDisallow: /b';
  const { site, asked } = await website({ '/robots.txt': robots, '/a': redirect('/b') });
  expect(warningsOf(await site.publishConfigured())).toContain('/b: robots.txt does not allow it');
  expect(asked()).toEqual(['/robots.txt', '/', '/a', '/?page=2', '/c']);
});

test.each([
  ['a second by default', { delay: undefined }, {}, [1, 1, 1, 1, 1]],
  ['the Crawl-delay', { delay: 2 }, { '/robots.txt': 'User-agent: *\nCrawl-delay: 5' }, [5, 5, 5, 5, 5]],
  ['the Retry-After', {}, { '/a': [{ status: 429, headers: { 'Retry-After': '70' } }, PAGES['/a']] }, [70]],
])('between requests it waits %s', async (_, html, pages, seconds) => {
  const { site } = await website(pages, html);
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  pauses.length = 0;
  await site.records().finally(() => clock.mockRestore());
  expect(pauses).toEqual(seconds.map((n) => n * 1000));
});

test('a record is withdrawn when its page is gone, no longer linked to, or no longer HTML', async () => {
  const { site, pages } = await website({ '/?page=2': page(items('c', 'd')), '/d': page('<h1>D</h1>') });
  await site.publishConfigured();
  Object.assign(pages, { '/a': { status: 410 }, '/b': page('%PDF', 'application/pdf'), '/?page=2': page(items('d')) });
  expect(warningsOf(await site.publishConfigured())).toMatch(
    /^A linked page is gone: \S+\/a: the server answered 410$/,
  );
  expect(site.titles()).toEqual(['D']);
});

test.each([
  ['/?page=2', { status: 404 }, 'answered 404'],
  ['/?page=2', page('<h1>Closed for maintenance</h1>'), 'No selector matches'],
  ['/c', page('<form>Log in</form>'), 'No selector matches'],
  ['/c', { status: 403 }, 'answered 403'],
  ['/c', { status: 500 }, 'answered 500'],
  ['/c', redirect('/c'), 'redirects more than 10 times'],
  ['/c', page(' '.repeat(200_001)), 'over the limit of 0.2 MB'],
  ['/c', page(`<h1>${'<span>'.repeat(12_000)}`), 'nested too deeply'],
  ['/c', page(latin('')), 'not in the encoding'],
  ['/?page=2', page(items(...'defghijk', 'c')), 'maxPages is 8'],
])('trouble at %s (%#) withdraws nothing, and the rest is published', async (path, answer, message) => {
  const { site, pages } = await website({}, { maxSize: 0.2, maxPages: 8 });
  await site.publishConfigured();
  Object.assign(pages, { '/a': page('<h1>A2</h1>'), [path]: answer });
  const result = await site.publishConfigured({ full: true });
  expect(warningsOf(result)).toContain(message);
  expect(warningsOf(result)).toContain('absent records were not withdrawn');
  expect(site.titles()).toEqual(['A2', 'B', 'C']);
});

test.each([
  ['/', { status: 404 }, 'answered 404'],
  ['/', page('{}', 'application/json'), 'not HTML'],
  ['/', page('<p>Our new site</p>'), 'no record was found'],
  ['/robots.txt', { status: 500 }, 'robots.txt: the server answered 500'],
  ['/robots.txt', 'User-agent: *\nDisallow: /', 'robots.txt does not allow it'],
  ['/robots.txt', 'User-agent: *\nCrawl-delay: 86400', 'over an hour'],
  ['/c', BUSY, '503, at the last of 6 tries'],
  ['/c', { ...PAGES['/c'], cut: true }, 'the connection failed'],
])('trouble at %s (%#) ends the load, and nothing changes', async (path, answer, message) => {
  const { site, pages } = await website();
  await site.publishConfigured();
  Object.assign(pages, { '/a': page('<h1>A2</h1>'), [path]: answer });
  await expect(site.publishConfigured()).rejects.toThrow(message);
  expect(site.titles()).toEqual(['A', 'B', 'C']);
});

test('a mistake in a selector is told with its line, before any request', async () => {
  const { site, asked } = await website({}, { fields: { title: 'h1', year: 'dd:frist' } });
  await expect(site.publishConfigured()).rejects.toThrow('pressmark.yaml:9: "dd:frist" is not a CSS selector');
  expect(asked()).toEqual([]);
});

test.each([
  ['fields:\n        title: #name', 'begins with # in quotes'],
  ['fields: { a: b }\n      details: #list a', 'begins with # in quotes'],
  ['fields: { a: b }\n      records: li', 'each needs an identifier'],
  ['fields: { a: { selector: b } }', 'Did you mean "select"?'],
  ['delay: 2', 'must hold the names of fields'],
])('the settings %j are refused', (lines, message) => {
  const yaml = `sources:\n  a:\n    html:\n      start: http://127.0.0.1/\n      ${lines}`;
  expect(() => siteFrom(yaml, '.')).toThrow(message);
});
