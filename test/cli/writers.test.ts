import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pressmark } from '../support/cli.ts';
import { book, collection, field } from '../support/records.ts';
import { TestSite, tempDir } from '../support/site.ts';

const BOOKS = collection(['1', '2', '3'].map((id) => book(id, `Café ${id}`, field('590', { a: 'SECRET' }))));

function folder() {
  const cwd = tempDir();
  const TMPDIR = join(cwd, 'tmp');
  mkdirSync(TMPDIR);
  writeFileSync(join(cwd, 'books.xml'), BOOKS);
  const run = (words, ...rest) =>
    pressmark(['convert', 'books.xml', ...words.split(' '), ...rest], { cwd, env: { ...process.env, TMPDIR } });
  return { cwd, run, files: () => readdirSync(cwd, { recursive: true }).sort() };
}

test('a table has a byte order mark in a file and none in a pipe, and a merge leaves nothing behind', async () => {
  const { cwd, run, files } = folder();
  expect((await run('--to tsv --fields 001,245[,1]a')).stdout).toBe('001\t245[,1]a\r\n1\t\r\n2\t\r\n3\t\r\n');
  expect((await run('--merge-by 590a --to csv -o out.csv')).stderr).toContain('Merged them into 1 record.');
  expect(readFileSync(join(cwd, 'out.csv'), 'utf8')).toMatch(/^\ufeff_id,.*\r\nSECRET,.*Café 1 \| Café 2 \| Café 3/);
  expect(files()).toEqual(['books.xml', 'out.csv', 'tmp']);
});

test('Solr batches appear all or none, and never among those of an earlier run', async () => {
  const { run, files } = folder();
  const words = '--to solr --fields title,titel --batch-size 2 -o solr.json';
  expect((await run(words, 'missing.xml')).status).toBe(1);
  expect(files()).toEqual(['books.xml', 'tmp']);
  expect(await run(words)).toMatchObject({ status: 0, stderr: expect.stringContaining('(1 time)\n  titel\n') });
  expect((await run(words)).stderr).toContain('is from an earlier run');
  expect(files()).toEqual(['books.xml', 'solr-000001.json', 'solr-000002.json', 'tmp']);
});

test("a site's tables, texts and updates have no private field, and Solr deletes what it rejects", async () => {
  const site = new TestSite('sources:\n  catalogue: { fix: [marc-to-edm.fix, all.fix] }', {
    'all.fix': 'marc_map(***, description.$append) reject all_equal(_id, 2)',
  });
  const template = site.write('t.txt', "{{ description }} {{ record | marc: '590' }}");
  const { run } = folder();
  for (const to of [['csv'], ['template', '--template', template], ['solr']]) {
    const { stdout } = await run('--site', site.directory, '--to', ...to);
    expect(stdout).toContain('Café 1');
    expect(stdout).not.toMatch(/SECRET|Café 2/);
    expect(stdout.includes('"delete":{"id":"2"}')).toBe(to[0] === 'solr');
  }
});

test('merged MARC is published as any other', async () => {
  const { stdout } = await folder().run('--merge-by LDR/6 --to ntriples');
  expect(stdout).toMatch(/b1a> <\S+title> "Café 1/);
  expect(stdout).not.toContain('SECRET');
});

test.each([
  ['--fields a', '--fields needs --to csv or tsv or solr.'],
  ['--to template', '--to template needs --template FILE.'],
  ['--to csv --fields a,,b', '--fields has an empty name'],
  ['--fix-merged x()', '--fix-merged needs --merge-by.'],
  ['--fix marc-to-edm.fix --merge-by year --to solr', 'Give it as --fix-merged.'],
])('%s is refused', async (words, message) => {
  expect(await folder().run(words)).toEqual({ status: 1, stdout: '', stderr: expect.stringContaining(message) });
});

test("the output's name chooses an RDF syntax, but never a format that keeps private fields", async () => {
  const { cwd, run, files } = folder();
  expect(await run('-o out.CSV.gz')).toMatchObject({ status: 1, stderr: expect.stringContaining('with --to csv') });
  expect(files()).toEqual(['books.xml', 'tmp']);
  await run('-o out.rdf');
  expect(readFileSync(join(cwd, 'out.rdf'), 'utf8')).toContain('<rdf:RDF');
  await run('--to=turtle -o out.xml');
  expect(readFileSync(join(cwd, 'out.xml'), 'utf8')).toContain('@prefix');
});
