import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { atEnd } from './site.ts';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const PLACEHOLDER = '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="400"/>';
const FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--disable-sync',
  // For what interception does not see, such as the second step of a redirect.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

export const WIDE = { width: 1280, height: 860 };
export const NARROW = { width: 390, height: 800 };

/** Starts the Chromium that is on PATH, until the test file is done. */
export async function launchBrowser() {
  const executablePath = process.env.PATH.split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)))
    .find((path) => existsSync(path));
  if (!executablePath) throw new Error('chromium is not on PATH: the browser tests need it');
  const browser = await chromium.launch({ executablePath, args: FLAGS });
  atEnd(() => browser.close());
  return browser;
}

/**
 * A new visitor to the server at `url`, until the test is done. The options are those of a Playwright context.
 * `errors` gathers the console's errors, and `outside` the addresses on other hosts, which get a blank image.
 */
export async function newVisitor(browser, url, options) {
  const context = await browser.newContext({ baseURL: url, viewport: WIDE, locale: 'en-GB', ...options });
  onTestFinished(() => context.close());
  context.setDefaultTimeout(20_000);
  const [errors, outside] = [[], []];
  context.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  context.on('weberror', (event) => errors.push(event.error().stack));
  await context.route(
    ({ origin }) => origin !== new URL(url).origin,
    (route) => {
      outside.push(route.request().url());
      return route.fulfill({ contentType: 'image/svg+xml', body: PLACEHOLDER });
    },
  );
  return { page: await context.newPage(), errors, outside };
}

/** What axe finds serious or critical, a line for each element. Given names of rules, it runs only those. */
export async function seriousFindings(page, rules) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE);
  // Preloading fetches stylesheets again, for rules that do not apply here.
  const options = { resultTypes: ['violations'], preload: false, ...(rules && { runOnly: rules }) };
  const violations = await page.evaluate(async (options) => (await axe.run(options)).violations, options);
  return violations
    .filter(({ impact }) => ['serious', 'critical'].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`));
}

/** By how many pixels the page is wider than its window. */
export function sidewaysScroll(page) {
  return page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
}

/** The text of the file that a click on this control downloads. */
export async function downloadFrom(control) {
  const [download] = await Promise.all([control.page().waitForEvent('download'), control.click()]);
  return readFileSync(await download.path(), 'utf8');
}
