import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openSqlite } from '../../src/sources/sql/sqlite.ts';
import { Sqlite } from '../../src/support/sqlite.ts';
import { SourceSite } from './support.ts';

const FILE = 'our #1 (50%).db';
const MUSEUM = `
  CREATE TABLE objects (id INTEGER PRIMARY KEY, title TEXT);
  CREATE TABLE makers (object TEXT, position, person);
  CREATE TABLE names (person, name);
  INSERT INTO objects VALUES (1, 'Jug'), (2, 'Plate'), (3, NULL);
  INSERT INTO makers VALUES ('1', 2, 'o''b'), ('2', 1, 'o''b'), ('1', 1, 'x'), ('1', 3, NULL), ('9', 1, 'x');
  INSERT INTO names VALUES ('o''b', 'A'), ('o''b', 'B'), (NULL, 'Nobody');`;
const OBJECTS = 'SELECT id AS _id, title FROM objects';

function museum(sql, { schema = MUSEUM, ...source } = {}) {
  const site = new SourceSite({ sql: { file: FILE, query: OBJECTS, ...sql }, ...source });
  site.file = join(site.directory, FILE);
  site.change = (statements) => {
    const database = new Sqlite(site.file, 0);
    database.exec(statements);
    database.close();
  };
  site.change(schema);
  return site;
}

test('child rows are nested to any depth, in the order of their query', async () => {
  const names = { query: 'SELECT * FROM names ORDER BY name DESC', on: { person: 'person' } };
  const makers = { query: 'SELECT object, person FROM makers ORDER BY position', on: { object: '_id' } };
  const query = `/* all */ WITH o AS (${OBJECTS}) SELECT * FROM o WHERE title IS NOT ';x' ORDER BY 1 DESC; -- that's it`;
  const both = ['B', 'A'].map((name) => ({ person: "o'b", name }));
  expect(await museum({ query, children: { makers: { ...makers, children: { names } } } }).records()).toEqual([
    { _id: 3, makers: [] },
    { _id: 2, title: 'Plate', makers: [{ object: '2', person: "o'b", names: both }] },
    {
      _id: 1,
      title: 'Jug',
      makers: [
        { object: '1', person: 'x', names: [] },
        { object: '1', person: "o'b", names: both },
        { object: '1', names: [] },
      ],
    },
  ]);
});

test('rows are joined on several columns, and across pages', async () => {
  const numbers = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1200)';
  const site = museum({
    query: `${numbers} SELECT i AS _id, i / 11 AS a, i % 11 AS b FROM n`,
    children: { same: { query: `${numbers} SELECT i, i / 11 AS x, i % 11 AS y FROM n`, on: { x: 'a', y: 'b' } } },
  });
  const found = (await site.records()).map(({ same }) => same.map(({ i }) => i));
  expect(found).toEqual(Array.from({ length: 1200 }, (_, i) => [i + 1]));
});

test.each(['UTF-8', 'UTF-16le'])('values arrive as they are stored, in %s', async (encoding) => {
  const schema = `PRAGMA encoding = '${encoding}';
    CREATE TABLE t (_id INTEGER, made DATE, size REAL, text, key BLOB, data JSON, loose JSON, empty, "a.b");
    INSERT INTO t VALUES (9007199254740993, '1650-01-01', 0.1, 'Łódź' || char(0, 10) || '𝄞', x'00ff',
      '{"n":' || char(10) || '[9007199254740993]}', 'not JSON', '', 1e999)`;
  expect(await museum({ query: 'SELECT * FROM t' }, { schema }).records()).toEqual([
    {
      _id: '9007199254740993',
      made: '1650-01-01',
      size: 0.1,
      text: 'Łódź\0\n𝄞',
      key: '00ff',
      data: { n: ['9007199254740993'] },
      loose: 'not JSON',
      empty: '',
      'a.b': 'Infinity',
    },
  ]);
});

test('a row that is gone is withdrawn, and the others are known to be unchanged', async () => {
  const site = museum({ query: 'SELECT * FROM objects WHERE title IS NOT NULL' }, { id: 'id' });
  await site.publishConfigured();
  site.change('DELETE FROM objects WHERE id = 1');
  expect(await site.publishConfigured()).toMatchObject({ unchanged: 1, changes: { withdrawn: 1 } });
  expect(site.labels()).toEqual({ b12: 'Plate' });
  site.change('DELETE FROM objects');
  await expect(site.publishConfigured()).rejects.toThrow('--confirm');
  expect(site.labels()).toEqual({ b12: 'Plate' });
});

test('text that is not UTF-8 is named, and nothing changes or stays locked', async () => {
  const site = museum({ query: `${OBJECTS} WHERE title IS NOT NULL` });
  await site.publishConfigured();
  site.change("UPDATE objects SET title = iif(id = 2, CAST(x'636166e9' AS TEXT), 'New')");
  await expect(site.publishConfigured()).rejects.toThrow(':5: "title" in row 2 is not UTF-8 text');
  expect(site.titles()).toEqual(['Jug', 'Plate']);
  site.change('DELETE FROM objects');
});

const child = (query, on) => ({ children: { makers: { query, on } } });

test.each([
  [{ query: 'SELECT * FROM object' }, ':5: no such table: object.'],
  [{ query: 'SELECT id AS _id FORM objects' }, ':5: near "FORM": syntax error.'],
  [{ query: "SELECT json_extract(title, '$') AS _id FROM objects" }, ':5: malformed JSON.'],
  [{ query: 'SELECT * FROM objects' }, ':5: no column is named _id. Set the source\'s "id"'],
  [{ query: 'SELECT 1 AS _id, * FROM makers, names' }, ':5: two columns or child queries are named "person"'],
  [child('SELECT nothing_ FROM makers', { object: '_id' }), ':8: no such column: nothing_.'],
  [child('SELECT * FROM makers', { objet: '_id' }), ':9: this query has no column "objet". Did you mean "object"?'],
  [child('SELECT * FROM makers', { object: 'number' }), ':9: its parent has no column "number". It has: _id, title.'],
  [child('SELECT * FROM makers', 'object'), ':9: sources.things.sql.children.makers.on must pair a column'],
  [{ query: 'DELETE FROM objects RETURNING id AS _id' }, ':5: a query must be a SELECT'],
  [{ query: 'WITH a AS (SELECT 1) DELETE FROM objects' }, ':5: near "DELETE"'],
  [{ query: `${OBJECTS}; DROP TABLE objects` }, ':5: give one query'],
  [{ file: 'pressmark.yaml' }, ':4: pressmark.yaml cannot be read with SQLite: file is not a database.'],
  [{ url: 'env:DATABASE' }, ':3: sources.things.sql must have either file'],
])('%j is refused with its line, and the file stays as it was', async (sql, message) => {
  const site = museum(sql);
  const before = readFileSync(site.file);
  await expect(site.publishConfigured()).rejects.toThrow(`${join(site.directory, 'pressmark.yaml')}${message}`);
  expect(readFileSync(site.file).equals(before)).toBe(true);
});

test('a missing file is not created', async () => {
  const site = museum({ file: 'missing.db' });
  await expect(site.publishConfigured()).rejects.toThrow(':4: missing.db: there is no such file');
  expect(existsSync(join(site.directory, 'missing.db'))).toBe(false);
});

test('a child query that joins with nothing is warned of', async () => {
  const { warnings } = await museum(child('SELECT * FROM makers', { person: '_id' })).publishConfigured();
  expect([...warnings.keys()].join()).toContain('No row of a child query belongs to a parent');
});

test('all queries see the database as it was at the start', () => {
  const site = museum({}, { schema: `PRAGMA journal_mode = WAL; ${MUSEUM}` });
  const snapshot = openSqlite(site.file, FILE);
  site.change('DELETE FROM objects');
  expect([...snapshot.read(OBJECTS)].flatMap(({ rows }) => rows)).toHaveLength(3);
  snapshot.close();
});

test('a database is a source of its own', async () => {
  await expect(museum({}, { files: 'a.xml' }).publishConfigured()).rejects.toThrow('files and sql cannot be in one');
});
