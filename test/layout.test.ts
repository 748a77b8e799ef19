// docs/architecture.md explains the folders.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';

const SOURCE = join(import.meta.dirname, '../src');
/** A folder may import only from those after it. */
const ORDER =
  `cli index.ts api web playground commands server publish channels pipeline sources site catalogue mapping model
  fix formats rdf ark support`.split(/\s+/);

const rankOf = (path) => ORDER.indexOf(path.split('/')[0]);
const textOf = (file) => readFileSync(join(SOURCE, file), 'utf8');
const files = globSync('**/*.{ts,tsx}', { cwd: SOURCE }).sort();

test('every file is in a known folder', () => {
  expect(files.filter((file) => rankOf(file) < 0)).toEqual([]);
});

test('imports run one way', () => {
  const backwards = files.flatMap((file) =>
    [...textOf(file).matchAll(/(?:from |import\(?\s*)'(\.[^']+\.tsx?)'/g)]
      .map(([, path]) => join(dirname(file), path))
      .filter((imported) => rankOf(imported) < rankOf(file))
      .map((imported) => `${file} imports ${imported}`),
  );
  expect(backwards).toEqual([]);
});

test("only catalogue/ uses the catalogue's database", () => {
  const users = files.filter((file) => {
    const text = textOf(file);
    // A file that imports the SQLite wrapper has a database of its own.
    const usesConnection = !text.includes('/sqlite.ts') && /\.database\b|\bdatabase\b[\w, ]*\}(:| =)/.test(text);
    return usesConnection || /\b(openCatalogue|withDatabase)\b|catalogue\/state\.ts/.test(text);
  });
  expect(users.filter((file) => !file.startsWith('catalogue/'))).toEqual([]);
});
