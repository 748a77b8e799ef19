import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { exclusively, Sqlite, sqliteCode } from '../../src/support/sqlite.ts';
import { atEnd, tempDir } from '../support/site.ts';

function connections() {
  const path = join(tempDir(), 'test.sqlite');
  const pair = [new Sqlite(path, 0), new Sqlite(path, 0)];
  for (const connection of pair) atEnd(() => connection.close());
  pair[0].exec('PRAGMA journal_mode = WAL; CREATE TABLE t (x UNIQUE); INSERT INTO t VALUES (1), (2)');
  return pair;
}

function codeOf(action) {
  try {
    action();
  } catch (error) {
    return sqliteCode(error);
  }
}

describe('the driver wrapper', () => {
  test('gives back a lone blob, text, number or null', () => {
    const [database] = connections();
    const text = fc.string({ unit: 'binary' }).filter((value) => !value.includes('\0'));
    fc.assert(
      fc.property(fc.oneof(fc.uint8Array(), text, fc.integer(), fc.constant(null)), (value) => {
        for (const { x } of [database.get('SELECT ? AS x', value), ...database.all('SELECT ? AS x', value)]) {
          expect(value instanceof Uint8Array ? new Uint8Array(x) : x).toEqual(value);
        }
      }),
    );
  });

  test('reading one row of many does not pin a reader to old data', () => {
    const [writer, reader] = connections();
    reader.get('SELECT x FROM t');
    expect(writer.run('INSERT INTO t VALUES (?)', 3)).toBe(1);
    expect(reader.all('SELECT x FROM t')).toHaveLength(3);
  });

  test('names a failure, and the statement works afterwards', () => {
    const [database] = connections();
    expect(codeOf(() => database.run('INSERT INTO t VALUES (?)', 1))).toBe('SQLITE_CONSTRAINT_UNIQUE');
    expect(database.run('INSERT INTO t VALUES (?)', 3)).toBe(1);
  });

  test('a transaction keeps other writers out, and can be rolled back twice', () => {
    const [first, second] = connections();
    first.exec('BEGIN IMMEDIATE; DELETE FROM t');
    expect(codeOf(() => second.exec('BEGIN IMMEDIATE'))).toBe('SQLITE_BUSY');
    first.rollBack();
    first.rollBack();
    expect(second.run('DELETE FROM t')).toBe(2);
  });
});

test('work under one lock takes turns, even after a failure', async () => {
  const path = join(tempDir(), 'lock');
  const events = [];
  const first = exclusively(path, async () => {
    await new Promise(setImmediate);
    events.push('first');
    throw new Error('failed');
  });
  const second = exclusively(path, async () => events.push('second'));
  await expect(first).rejects.toThrow('failed');
  await second;
  expect(events).toEqual(['first', 'second']);
});

test('a closed database can be closed again, and using it throws where the driver would abort', () => {
  const database = new Sqlite(':memory:');
  database.close();
  database.close();
  expect(() => database.get('SELECT 1')).toThrow('closed');
});

test('a lock takes no room, so that it can be had on a full disk', async () => {
  const folder = tempDir();
  const sizes = async () => readdirSync(folder).map((name) => statSync(join(folder, name)).size);
  expect(await exclusively(join(folder, 'test.lock'), sizes)).toEqual([0]);
});
