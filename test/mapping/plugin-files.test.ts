import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { digestOfExtensions, pluginFiles } from '../../src/mapping/extensions.ts';
import { TestSite } from '../support/site.ts';

const FILES = {
  'plugin.mjs': `import fs from 'node:fs';\nimport { a } from "./lib/a.mjs";\n// import './gone.mjs';\nawait import('./late.mjs');`,
  'lib/a.mjs': `export * from '../plugin.mjs';\nimport './b.cjs';`,
  'lib/b.cjs': `require('./codes');`,
  'lib/codes.json': '{}',
  'late.mjs': '',
};

test("a plugin's files are itself and all that it imports by path", () => {
  const { directory } = new TestSite(undefined, { ...FILES, 'unused.mjs': '' });
  const files = pluginFiles([`${directory}/plugin.mjs`]);
  expect(files.map((path) => relative(directory, path)).sort()).toEqual(Object.keys(FILES).sort());
});

test('a change to a file that a plugin imports changes the digest', async () => {
  const site = new TestSite(undefined, FILES);
  const digest = () => digestOfExtensions({ plugins: [`${site.directory}/plugin.mjs`] });
  const before = await digest();
  expect(await digest()).toBe(before);
  site.write('lib/codes.json', '{"a": 1}');
  expect(await digest()).not.toBe(before);
});

test.each(['@lib/codes', 'inner'])('a new version of the package %s changes the digest', async (name) => {
  const manifest = (version) => JSON.stringify({ version, exports: {}, dependencies: { inner: '*', gone: '*' } });
  const site = new TestSite(undefined, {
    'fixes/plugin.mjs': "import './a.mjs';\nimport fs from 'fs';",
    'fixes/a.mjs': "import codes from '@lib/codes/list.js';",
    'node_modules/@lib/codes/package.json': manifest('1.0.0'),
    'node_modules/inner/package.json': manifest('1.0.0'),
  });
  const digest = () => digestOfExtensions({ plugins: [`${site.directory}/fixes/plugin.mjs`] });
  const before = await digest();
  site.write('node_modules/other/package.json', manifest('1.0.0'));
  expect(await digest()).toBe(before);
  site.write(`node_modules/${name}/package.json`, manifest('1.0.1'));
  expect(await digest()).not.toBe(before);
});
