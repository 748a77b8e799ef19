import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { outputOf, PRESSMARK, pressmark, serve } from '../support/cli.ts';
import { mockServer } from '../support/remote.ts';
import { shared } from '../support/shared.ts';
import { TestSite, tempDir } from '../support/site.ts';

const run = (...args) => outputOf([...PRESSMARK, ...args]);

/** Each record as a list of `[name, value]`, from the MARC-in-JSON that yaz writes. */
async function readByYaz(path, format) {
  const plain = join(tempDir(), 'records');
  writeFileSync(plain, gunzipSync(readFileSync(path)));
  const dump = await outputOf(['yaz-marcdump', '-i', format, '-o', 'json', plain]);
  return dump.split(/^(?=\{$)/m).map((text) => {
    const { leader, fields } = JSON.parse(text);
    const named = fields.flatMap(Object.entries).flatMap(([tag, content]) => {
      if (typeof content === 'string') return [[tag, content]];
      const subfields = content.subfields.flatMap(Object.entries).map(([code, value]) => [`${tag}$${code}`, value]);
      return [[tag, subfields.map(([, value]) => value).join(' ')], ...subfields];
    });
    return [['LDR', leader], ...named];
  });
}

function counted(records) {
  const byName = new Map();
  records.forEach((record, number) => {
    for (const [name, value] of record) {
      if (!byName.has(name)) byName.set(name, { repeats: new Map(), values: [] });
      const { repeats, values } = byName.get(name);
      repeats.set(number, (repeats.get(number) ?? 0) + 1);
      values.push(value);
    }
  });
  const countsOf = ({ repeats, values }) => ({
    records: repeats.size,
    share: repeats.size / records.length,
    occurrences: values.length,
    most: Math.max(...repeats.values()),
    distinct: new Set(values).size,
  });
  return new Map([...byName].map(([name, found]) => [name, countsOf(found)]));
}

test.each([
  ['marcxml/princeton-manuscripts-rare.xml.gz', 'marcxml'],
  ['marcxml/gpo-nist-monographs.xml.gz', 'marcxml'],
  ['marc-other/gpo-vermont-maps-books-utf8.mrc.gz', 'marc'],
  ['marc-other/arabic-nyu-880-utf8.mrc.gz', 'marc'],
])('stats agrees with yaz-marcdump on %s', async (name, format) => {
  const path = shared('corpus', name);
  const records = await readByYaz(path, format);
  const stats = async (...args) => JSON.parse(await run('stats', path, '--to', 'json', ...args));
  expect(new Map((await stats()).map(({ field, ...counts }) => [field, counts]))).toEqual(counted(records));

  for (const [marcPath, field, cut] of [
    ['650a', '650$a', []],
    ['008/35-37', '008', [35, 38]],
  ]) {
    const values = records.map((record) =>
      record.filter(([one]) => one === field).map(([, value]) => [value.slice(...cut)]),
    );
    const expected = [...counted(values)].map(([value, { most, distinct, ...counts }]) => [value, counts]);
    const found = await stats('--values', marcPath);
    expect(new Map(found.map(({ value, ...counts }) => [value, counts]))).toEqual(new Map(expected));
    expect(found).toEqual(found.toSorted((a, b) => b.occurrences - a.occurrences));
  }
});

describe('query', async () => {
  const [books, others] = ['loc-books', 'gwu-books-sound'].map((name) => shared('corpus', `marcxml/${name}.xml.gz`));
  const { directory } = new TestSite('sources: { catalogue: {} }');
  await run('publish', books, '--site', directory);
  const server = await serve(['--site', directory]);
  const JOIN =
    'SELECT ?r ?title (LANG(?label) AS ?tag) { ?r dc:title ?title; dc:language ?l OPTIONAL { ?l rdfs:label|skos:prefLabel ?label } }';
  const rows = async (...args) => (await run('query', JOIN, ...args)).split('\r\n').sort();
  const expected = await rows(books, '--site', directory);

  test.each([
    ['the site while it is served', ['--site', directory]],
    ['its endpoint', [`${server.url}/sparql`]],
    ['its fragments', [`${server.url}/fragments`]],
    ['its dump', [`${server.url}/dumps/all.nt.gz`]],
  ])('on %s agrees with the export', async (_, args) => {
    expect(expected.length).toBeGreaterThan(99);
    expect(await rows(...args)).toEqual(expected);
  });

  test('an endpoint and files that overlap with it are one graph', async () => {
    const files = [books, others, '--site', directory];
    expect(await rows(`${server.url}/sparql`, ...files)).toEqual(await rows(...files));
  });

  test('fragments that fail on a later page give an error and no rows', async () => {
    const proxy = await mockServer(async ({ url, query }) => {
      if (query.page === '2') return { status: 500 };
      const answer = await server.get(url, 'application/n-quads');
      const body = (await answer.text()).replaceAll(server.url, proxy.url);
      return { headers: { 'Content-Type': 'application/n-quads' }, body };
    });
    const result = await pressmark(['query', 'SELECT * { ?s ?p ?o }', `${proxy.url}/fragments`]);
    expect(result).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(/page=2.*status 500/) });
  });
});
