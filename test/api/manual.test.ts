import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT, outputOf } from '../support/cli.ts';
import { pageOf } from '../support/manual.ts';
import { book, collection } from '../support/records.ts';
import { tempDir } from '../support/site.ts';

const SHOWN = {
  readRecords: /^7\n$/,
  'Write Turtle with N3': 'dc:title "Atlas maior"',
  'Fill an rdf-ext dataset': /^Atlas maior\nSea charts\n$/,
  'Make JSON-LD with jsonld': '"title": "Atlas maior"',
  'Query with Comunica': /^Atlas maior$/m,
  'Map marcjs records': '/ark:99999/b17> <http://purl.org/dc/elements/1.1/title> "Atlas maior" .',
  'Bad records and warnings': '"Sea charts" .',
  compileFix: "{ title: 'ATLAS' }",
};

const examples = pageOf('library.md')
  .split(/^#+ /m)
  .flatMap((section) => [...section.matchAll(/```js\n(.*?)```/gs)].map(([, code]) => [section.split('\n')[0], code]));

/** A project that has Pressmark and the other packages installed. */
function project() {
  const cwd = tempDir();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(CHECKOUT, join(cwd, 'node_modules/pressmark'));
  for (const name of ['n3', 'rdf-ext', 'jsonld', '@comunica', 'marcjs', '@types']) {
    symlinkSync(join(CHECKOUT, 'node_modules', name), join(cwd, 'node_modules', name));
  }
  writeFileSync(join(cwd, 'maps.xml'), collection([book('7', 'Atlas maior'), book('8', 'Sea charts')]));
  return cwd;
}

test('every example is run', () => {
  expect(examples.map(([heading]) => heading)).toEqual(Object.keys(SHOWN));
});

test.each(examples)('%s', async (heading, code) => {
  const cwd = project();
  writeFileSync(join(cwd, 'example.mjs'), code);
  expect(await outputOf([process.execPath, 'example.mjs'], { cwd })).toMatch(SHOWN[heading]);
});

test('the types fit a strict program, and refuse a wrong option', async () => {
  const cwd = project();
  writeFileSync(
    join(cwd, 'typed.mts'),
    `import { readRecords, type SkippedRecord, toQuads } from 'pressmark';
    const onSkip = ({ place }: SkippedRecord) => console.log(place);
    for await (const quad of toQuads(readRecords('a.csv', { format: 'csv', onSkip }))) quad.object.value.trim();
    toQuads([{ leader: '', fields: [['001', '7']] }]);
    // @ts-expect-error
    readRecords('a.xls', { format: 'excel' });`,
  );
  const tsc = [process.execPath, join(CHECKOUT, 'node_modules/typescript/bin/tsc')];
  const options = ['--noEmit', '--strict', '--module', 'nodenext', '--types', 'node'];
  expect(await outputOf([...tsc, ...options, 'typed.mts'], { cwd })).toBe('');
});
