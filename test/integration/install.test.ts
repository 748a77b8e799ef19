import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { CHECKOUT, outputOf, pressmark, serve } from '../support/cli.ts';
import { gunzipped } from '../support/graphs.ts';
import { book, collection } from '../support/records.ts';
import { sparqlPath, tempDir } from '../support/site.ts';

// Without the checkout's own programs, which `npm run` puts on the path and a user would not have.
const PATH = process.env.PATH.split(':')
  .filter((folder) => !folder.includes('node_modules'))
  .join(':');
const env = { ...process.env, PATH, npm_config_audit: 'false', npm_config_fund: 'false' };

/** The files as they are now, committed or not, in a repository of their own with nothing built. */
async function freshRepository() {
  const cwd = tempDir();
  const files = await outputOf(['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: CHECKOUT,
  });
  for (const file of files.split('\0')) {
    if (file && existsSync(join(CHECKOUT, file))) cpSync(join(CHECKOUT, file), join(cwd, file));
  }
  const git = (...args) =>
    outputOf(['git', '-c', 'user.name=Test', '-c', 'user.email=t@example.org', ...args], { cwd });
  await git('init');
  await git('add', '.');
  await git('commit', '--no-gpg-sign', '--message', 'Test');
  return cwd;
}

async function installGlobally(spec) {
  const prefix = tempDir();
  await outputOf(['npm', 'install', '--global', '--prefer-offline', '--prefix', prefix, spec], { cwd: prefix, env });
  return prefix;
}

test('installed globally from a git URL, it works', { timeout: 600_000 }, async () => {
  await expectWorking(await installGlobally(`git+${pathToFileURL(await freshRepository())}`));
});

test('its tarball works, and lacks the output of sources that were removed', { timeout: 600_000 }, async () => {
  const cwd = await freshRepository();
  await outputOf(['npm', 'ci', '--prefer-offline', '--ignore-scripts'], { cwd, env });
  mkdirSync(join(cwd, 'dist'));
  writeFileSync(join(cwd, 'dist/removed.js'), '');
  const tarball = (await outputOf(['npm', 'pack', '--silent'], { cwd, env })).trim();
  const prefix = await installGlobally(join(cwd, tarball));
  expect(existsSync(join(prefix, 'lib/node_modules/pressmark/dist/removed.js'))).toBe(false);
  await expectWorking(prefix);
});

async function expectWorking(prefix) {
  // A program in this folder finds the global packages.
  const cwd = join(prefix, 'lib');
  const installed = { command: [join(prefix, 'bin/pressmark')], cwd, env };

  writeFileSync(join(cwd, 'export.xml'), collection([book('1', 'Atlas maior')]));
  expect((await pressmark(['init', 'site'], installed)).status).toBe(0);
  expect((await pressmark(['publish', 'export.xml', '--site', 'site'], installed)).status).toBe(0);
  const server = await serve(['--site', 'site'], installed);
  for (const path of ['/', '/ark:99999/b11.html', sparqlPath('CONSTRUCT WHERE { ?s ?p ?o }')]) {
    expect(await (await server.get(path)).text()).toContain('Atlas maior');
  }
  expect(await gunzipped(await server.get('/dumps/all.ttl.gz'))).toContain('Atlas maior');
  expect((await server.get('/assets/site.css')).status).toBe(200);
  expect(await (await server.get('/assets/playground.js')).text()).toContain('marc-to-edm.fix');

  const program = `import { readRecords, toQuads } from 'pressmark';
    for await (const quad of toQuads(readRecords('export.xml'))) console.log(quad.object.value);`;
  expect(await outputOf([process.execPath, '--input-type=module', '--eval', program], { cwd })).toContain(
    'Atlas maior',
  );
}
