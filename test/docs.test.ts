import { existsSync, readdirSync, readFileSync } from 'node:fs';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';

const ROOT = new URL('../', import.meta.url);
const MANUAL = readdirSync(new URL('docs', ROOT)).filter((name) => name.endsWith('.md'));
const PAGES = ['README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', ...MANUAL.map((name) => `docs/${name}`)];

const markdown = new MarkdownIt();
const tokensOf = (url) => markdown.parse(readFileSync(url, 'utf8'), {});

/** Lists a page's links and images, apart from those on other sites. */
function relativeLinks(url) {
  return tokensOf(url)
    .flatMap((token) => token.children ?? [])
    .map((token) => token.attrGet('href') ?? token.attrGet('src'))
    .filter((link) => link && !URL.canParse(link));
}

/** Makes an anchor from each heading of a page, in the way that GitHub does. */
function anchors(url) {
  return tokensOf(url)
    .filter((_, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) => content.toLowerCase().replace(/[^\p{L}\p{N}_ -]/gu, ''))
    .map((heading) => `#${heading.replaceAll(' ', '-')}`);
}

test.each(PAGES)('the links in %s lead to files and headings that exist', (page) => {
  const url = new URL(page, ROOT);
  const broken = [...new Set(relativeLinks(url))].filter((link) => {
    const target = new URL(link, url);
    return !existsSync(target) || (target.hash && !anchors(target).includes(decodeURIComponent(target.hash)));
  });
  expect(broken).toEqual([]);
});
