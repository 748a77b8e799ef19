import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { loadPlugins } from '../../src/mapping/plugins.ts';
import { indexStore, openStore } from '../../src/mapping/stores.ts';
import { UserError } from '../../src/support/errors.ts';
import { run } from './support.ts';

const folder = mkdtempSync(join(tmpdir(), 'pressmark-fix-'));
afterAll(() => rmSync(folder, { recursive: true }));

let count = 0;
function file(content, extension = 'txt') {
  const path = join(folder, `${++count}.${extension}`);
  writeFileSync(path, content);
  return path;
}

const store = async (content) => openStore(structuredClone(await indexStore(file(content))));

describe('stores', () => {
  test('find the last record of each identifier, in JSON Lines and in CSV', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab ,;"\r\né😀'), maxLength: 4 });
    const records = fc.array(fc.record({ _id: text.map((id) => id.trim()).filter(Boolean), name: text }));
    await fc.assert(
      fc.asyncProperty(
        records,
        fc.constantFrom('\n', '\r\n', '\n\n'),
        fc.constantFrom(',', ';', '\t'),
        fc.constantFrom('', '\ufeff'),
        async (all, newline, separator, mark) => {
          const rows = [{ _id: '_id', name: 'name' }, ...all].map(({ _id, name }) =>
            [name, _id].map((cell) => `"${cell.replaceAll('"', '""')}"`).join(separator),
          );
          for (const lines of [all.map((record) => JSON.stringify(record)), rows]) {
            const opened = await store(mark + lines.join(newline));
            for (const { _id } of all) expect(opened.get(_id)).toEqual(all.findLast((record) => record._id === _id));
            expect(opened.get('absent')).toBeUndefined();
          }
        },
      ),
    );
  });

  test.each([
    ['', (id) => JSON.stringify({ _id: id, name: 'é'.repeat(100) })],
    ['sep=;\n_id;name\n', (id) => `${id};${'é'.repeat(100)}`],
  ])('larger than a read and than the cache (%#)', async (head, line) => {
    const ids = Array.from({ length: 15_000 }, (_, id) => String(id));
    const opened = await store(head + ids.map(line).join('\n'));
    expect(ids.filter((id) => opened.get(id)?._id !== id)).toEqual([]);
  });

  test.each(['name, _ID\nBlaeu, 7 \n', '_id, name\n 7, "Blaeu"\n', 'x\t_id\tname\n\t7\tBlaeu\n'])(
    'read %j as it was meant',
    async (content) => {
      expect((await store(content)).get('7')).toMatchObject({ _id: '7', name: 'Blaeu' });
    },
  );

  test('tell apart identifiers with the same hash', async () => {
    const opened = await store('{"_id":"costarring"}\n{"_id":"liquid"}\n{"_id":"altarage"}');
    expect(['costarring', 'liquid', 'zinke'].map((id) => opened.get(id)?._id)).toEqual([
      'costarring',
      'liquid',
      undefined,
    ]);
  });

  test.each([
    ['{"_id":"1"}\n{"_id":', /line 2: .* one whole JSON record/],
    ['{"id":"1"}', 'line 1: this record has no "_id"'],
    ['[{"_id":"1"}]', 'Convert it to JSON Lines'],
    ['id,name\n1,x', 'has no column "_id", only id, name'],
    ['_id,name\n1,"x', 'Check its quotation marks'],
    [Buffer.from('_id,name\n1,Köln', 'latin1'), 'line 2: this is not UTF-8'],
    [Buffer.from('_id,name', 'utf16le'), 'is not UTF-8 text'],
  ])('refuse a faulty file (%#)', async (content, message) => {
    await expect(store(content)).rejects.toThrow(UserError);
    await expect(store(content)).rejects.toThrow(message);
  });

  test('name a file that is missing, or that changes', async () => {
    await expect(indexStore(join(folder, 'absent'))).rejects.toThrow(/The store .*absent cannot be read/);
    const path = file('{"_id":"1"}\n');
    const opened = openStore(await indexStore(path));
    appendFileSync(path, '{"_id":"2"}\n');
    expect(() => opened.get('1')).toThrow('changed while it was in use');
  });
});

describe('plugins', () => {
  const manual = readFileSync(new URL('../../docs/fix.md', import.meta.url), 'utf8');
  const source = /```js\n(.*?)```/s.exec(manual)[1];

  test('the one in the manual passes its own examples', async () => {
    const plugins = await loadPlugins([file(source, 'mjs')]);
    expect(plugins).toHaveLength(2);
    for (const { example } of plugins) expect(run(example.fix, example.input, { plugins })).toEqual(example.result);
  });

  test.each([
    ['export const x = 1;', 'declares nothing'],
    ['throw new Error("no licence");', 'cannot be loaded: no licence'],
    [source.replace("kind: 'function'", "kind: 'fix'"), 'declaration "pad_shelfmark". "kind"'],
    [source.replace('prepare(', 'run('), '"prepare": must be a function'],
    [source.replace("['path']", "['a?', 'b']"), '"arguments": must be plain names'],
  ])('a faulty one is refused (%#)', async (text, message) => {
    await expect(loadPlugins([file(text, 'mjs')])).rejects.toThrow(message);
  });

  test('a missing one, and a name declared twice', async () => {
    await expect(loadPlugins([join(folder, 'absent.mjs')])).rejects.toThrow('does not exist');
    await expect(loadPlugins([file(source, 'mjs'), file(source, 'mjs')])).rejects.toThrow('Rename one.');
  });

  test('their failures are given the place in the script', () => {
    const plugins = [
      { kind: 'function', name: 'forgetful', prepare() {} },
      { kind: 'condition', name: 'is_broken', prepare: () => (record) => record.a.b },
    ];
    expect(() => run('forgetful()', {}, { plugins })).toThrow(
      'line 1, column 1: The "prepare" of "forgetful" must return a function.',
    );
    expect(() => run('if exists(a)\nelsif is_broken()\nend', {}, { plugins })).toThrow('line 2, column 7: Cannot read');
  });
});
