import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT, serve } from '../support/cli.ts';
import { book, collection, field } from '../support/records.ts';
import { settings, TestSite } from '../support/site.ts';

const SVG = '<svg xmlns="http://www.w3.org/2000/svg"/>';
const site = new TestSite(settings('baseUrl: https://example.org/data'), {
  'queries/titled.rq': `#+ title: By title\n#+ title@nl: Op titel\n#+ parameters: { title: {} }\nSELECT ?book { ?book rdfs:label $title }`,
  'stories/plate.svg': SVG,
  'stories/images/Plate één.PNG': 'png',
  'stories/.hidden/plate.svg': SVG,
  'stories/_draft.png': 'png',
  'stories/_drafts/plate.svg': SVG,
  'stories/images/_plate.svg': SVG,
  'stories/plates.md': `# Plates\n\n![a](./plate.svg) [b](</stories/images/Plate één.PNG#top>) ![c](_draft.png)
    ![d](https://other.example/data/stories/next.png) ![e](../secret.svg) ![f](%E0%A4.png)`,
  'stories/plates.nl.md': '# Platen\n\n![a][plaat]\n\n[plaat]: https://example.org/data/stories/plaat.png',
  'stories/plaat.png': 'png',
  'stories/_next.md': '# Next\n\n![a](next.png)',
  'stories/next.png': 'png',
  'stories/notes.txt': 'private',
  'secret.svg': SVG,
});
await site.publish([book('1', '<i>Atlas</i>'), book('2', 'Globe', field('024', { a: 'urn:nbn:2' }))]);
const web = await site.start();

const articleIn = async (response) => /<article.*<\/article>/s.exec(await response.text())[0];
const figure = (display, query) => `\`\`\`sparql ${display}\n${query}\n\`\`\`\n`;
let stories = 0;
async function told(markdown) {
  site.write(`stories/s${++stories}.md`, `# Title\n\n${markdown}`);
  return articleIn(await web.get(`/data/stories/s${stories}`));
}

const BOOKS = 'WHERE { ?book rdfs:label ?title } ORDER BY ?title';
const LENGTHS = `SELECT ?book (STRLEN(?title) AS ?length) ${BOOKS}`;

test.each([
  ['', LENGTHS, '<td class="number">12</td>'],
  ['table', LENGTHS, '<td class="number">12</td>'],
  ['Bars', LENGTHS, '<span class="count">12</span>'],
  ['columns', LENGTHS, 'title="Globe: 5"'],
  ['gallery', `SELECT ?book ("https://example.org/a.jpg" AS ?image) ${BOOKS}`, '<img src="https://example.org/a.jpg"'],
  ['map', `SELECT ?book ("POINT(4.9 52.4)" AS ?wkt) ${BOOKS}`, '<svg'],
])('a figure of the kind %j names records by their labels, and links to their pages', async (display, query, sign) => {
  const html = await told(figure(display, query));
  const links = ['href="/data/ark:99999/b11.html"', 'href="/data/records?id=urn%3Anbn%3A2&amp;format=html"'];
  for (const part of [sign, '&lt;i&gt;Atlas', ...links, 'href="/data/sparql?edit=']) expect(html).toContain(part);
  expect(html).not.toContain('<i>');
});

test.each(['table', 'bars', 'columns', 'gallery', 'map'])(
  'no result becomes markup or a script in a %s',
  async (display) => {
    const row = '(<javascript:alert(1)> "javascript:alert(2)" "<script>" "POINT(0 0)" 1)';
    const query = `SELECT ?link ?image ?label ?wkt ?n { VALUES (?link ?image ?label ?wkt ?n) { ${row} } }`;
    const html = await told(figure(display, `#+ title: <script>\n${query}`));
    expect(html).toContain('<figcaption>&lt;script&gt;');
    expect(html).not.toMatch(/<script|(href|src)="javascript/);
  },
);

test('nor does Markdown, and its links follow the path of the site', async () => {
  const html =
    await told(`<script>a</script> [b](javascript:alert(1)) [c](JAVA&#83;CRIPT:a) ![d](javascript:a) <javascript:a>
[e](/search?q=a) ![f](plate.svg) [g](//example.com/) <http://example.com/%00> last\n\n${figure('', LENGTHS)}\n~~~json\n<b>\n~~~`);
  expect([...html.matchAll(/(?:href|src)="([^"]*)"/g)].map(([, link]) => link).slice(0, 4)).toEqual([
    '/data/search?q=a',
    'plate.svg',
    '//example.com/',
    'http://example.com/%00',
  ]);
  expect(html).toMatch(/last.*<figure.*<code class="language-json">&lt;b&gt;/s);
  expect(html).not.toContain('<script');
});

test.each([
  ['pie', LENGTHS, 'draw the query as one of table, bars'],
  ['table', 'SELECT * { ?s }', 'The query has a syntax error'],
  ['table', 'ASK {}', 'a figure needs a SELECT'],
  ['table', '#+ query: titles', 'there is no saved query'],
  ['table', '#+ query: titled', 'Give the parameter'],
  ['table', `SELECT * { VALUES ?a { ${'1 '.repeat(1001)}} }`, 'a figure may have 1000 rows'],
  ['bars', `SELECT ?book ?title ${BOOKS}`, 'a chart needs a label'],
  ['map', LENGTHS, 'a map needs a column ?wkt'],
  ['map', 'SELECT ("POINT(500 0)" AS ?wkt) {}', 'a value of ?wkt is not'],
])('a failed figure gives its line, and the story goes on (%#)', async (display, query, message) => {
  const html = await told(`${figure(display, query)}\nThe end`);
  expect(html).toContain(`stories/s${stories}.md:3: ${message}`);
  expect(html).toContain('<p>The end</p>');
});

test('a Dutch reader gets the Dutch story, however the files were saved', async () => {
  const body = figure('', '#+ query: titled\n#+ values: { title: Globe }');
  site.write(
    'stories/globes.MD',
    `\uFEFF#\xa0Globes in C#\n\nAll *about*\n[them](/).\n\n${body}`.replaceAll('\n', '\r\n'),
  );
  site.write('stories/globes.NL.md', `Aardbollen\n===\n\n${body}`);
  const read = async (path, language) => web.request(path, { headers: { 'Accept-Language': language } });
  expect(await articleIn(await read('/stories/globes', 'en'))).toMatch(
    /^<[^>]*lang="en".*Globes in C#<.*By title.*>Globe</s,
  );
  expect(await articleIn(await read('/stories/globes', 'nl'))).toMatch(
    /^<[^>]*lang="nl".*Aardbollen.*Op titel.*>Globe</s,
  );
  const list = await (await read('/stories', 'en')).text();
  expect(list).toMatch(/href="\/data\/stories\/globes".*All about them\./s);
  expect(list).not.toContain('Aardbollen');
});

test('a story follows its file and the catalogue without a restart', async () => {
  site.write('stories/news.md', 'No title');
  expect(await (await web.get('/stories/news')).text()).toContain('stories/news.md: begin the story with its title');
  site.write('stories/news.md', `# News\n${figure('', LENGTHS)}`);
  expect(await articleIn(await web.get('/stories/news'))).not.toContain('Chart');
  await site.publish([book('3', 'Chart')]);
  await web.live.follow();
  expect(await articleIn(await web.get('/stories/news'))).toContain('Chart');
});

test('images are served from among the stories, where no script in them can run', async () => {
  const [svg, png] = [await web.get('/data/stories/plate.svg'), await web.get('/stories/images/Plate één.PNG')];
  expect([await svg.text(), svg.headers.get('Content-Security-Policy')]).toEqual([
    SVG,
    expect.stringContaining('sandbox'),
  ]);
  expect([await png.text(), png.headers.get('Content-Type')]).toEqual(['png', 'image/png']);
  expect((await web.get('/stories/plaat.png')).status).toBe(200);
});

test.each([
  ...[
    '..%2Fsecret.svg',
    '%2e%2e%2fsecret.svg',
    '..%5Csecret.svg',
    '..%252Fsecret.svg',
    'images%2F..%2F..%2Fsecret.svg',
  ],
  ...['next.png', '_draft.png', '%5Fdraft.png', '_drafts/plate.svg', 'images/_plate.svg'],
  ...['.hidden/plate.svg', 'notes.txt', 'notes.txt%00.png', 'globes.MD', 'none.png', '%E0%A4.png'],
])('/stories/%s is not served', async (path) => {
  expect((await web.get(`/stories/${path}`)).status).toBe(404);
});

test('a throw-away site shows nothing of the working directory', async () => {
  const server = await serve([site.write('one.xml', collection([book('1')]))], { cwd: site.directory });
  for (const path of ['/stories/s1', '/stories/plate.svg', '/queries/titled?title=a']) {
    expect((await server.get(path)).status).toBe(404);
  }
  expect(await (await server.get('/queries')).json()).toEqual([]);
});

test('every figure of the example story is drawn, and its links lead somewhere', async () => {
  const example = new TestSite();
  const filter = (path) => path !== join(CHECKOUT, 'examples/data');
  cpSync(join(CHECKOUT, 'examples'), example.directory, { recursive: true, filter });
  await example.publishConfigured();
  const { get, log } = await example.start();
  const html = await articleIn(await get('/stories/the-world-in-print'));
  const drawn = [...html.matchAll(/<figure class="drawn as-(\w+)">(?:<figcaption>.*?<\/figcaption>)(<p )?/g)];
  expect(drawn.map(([, kind, empty]) => (empty ? 'empty' : kind))).toEqual([
    'columns',
    'bars',
    'table',
    'gallery',
    'map',
  ]);
  const links = [...html.matchAll(/href="(\/(?:search|queries)[^"]*)"/g)].map(([, link]) =>
    link.replaceAll('&amp;', '&'),
  );
  expect(links.length).toBeGreaterThan(0);
  for (const link of links) {
    const answer = await (await get(link, 'application/json')).json();
    expect(answer.items ?? answer, link).not.toEqual([]);
  }
  expect(log).toEqual([]);
});
