import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dumped } from '../support/channels.ts';
import { CHECKOUT, serve } from '../support/cli.ts';
import { commandsIn, inShell, pageOf } from '../support/manual.ts';
import { tempDir } from '../support/site.ts';

/** Follows a page in a copy of the examples. Its YAML becomes the site's settings. Gives the site's folder. */
async function follow(page, site) {
  const folder = tempDir();
  for (const name of ['alma', 'records'])
    cpSync(join(CHECKOUT, 'examples', name), join(folder, name), { recursive: true });
  for (const [, language, block] of pageOf(page).matchAll(/^```(\w+)\n(.*?)^```/gms)) {
    if (language === 'yaml') writeFileSync(join(folder, site, 'pressmark.yaml'), block);
    for (const { command, shown } of commandsIn(block)) {
      expect(await inShell(`exec 2>&1\n${command}`, folder), command).toBe(shown);
    }
  }
  return join(folder, site);
}

test('the tutorial works as it is told', { timeout: 120_000 }, async () => {
  const server = await serve(['--site', await follow('tutorial.md', 'mysite')]);
  expect(await (await server.get('/search?q=atlas', 'text/html')).text()).toContain('Theatrum');
});

test("the manual's Alma library works as it is told", { timeout: 120_000 }, async () => {
  const server = await serve(['--site', await follow('alma.md', 'library')]);
  const resolve = (id) => server.get(`/ark:99999/b1${id}`, 'text/html');
  expect((await resolve('99015131')).headers.get('Location')).toBe(
    'https://discovery.example.org/permalink/alma99015131',
  );
  for (const id of ['99025131', '99045131', '99125131']) expect((await resolve(id)).status).toBe(410);
  const marc = await dumped(server, 'all.marc.xml');
  expect([marc.includes('Theatrum'), marc.includes('Fictitious')]).toEqual([true, false]);
});
