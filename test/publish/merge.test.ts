import fc from 'fast-check';
import { expect, test } from 'vitest';
import { merged } from '../../src/commands/convert/merge.ts';
import { converting, jsonl } from '../support/convert.ts';
import { book, collection, deletion, field } from '../support/records.ts';

async function merge(input, mergeBy, fix = '') {
  const text = Array.isArray(input) ? jsonl(input) : input;
  const { bytes, report, said } = converting(text, { to: 'jsonl', mergeBy }, { fix });
  const records = [];
  for await (const { rawRecords } of merged(bytes, mergeBy, report.warn)) {
    for (const { bytes, fault } of rawRecords) records.push(fault ?? JSON.parse(Buffer.from(bytes).toString()));
  }
  return { records, report, said };
}

test('keeps every value once, and passes on a record without a key in its place', async () => {
  const { records } = await merge(
    [
      { _id: 'x', k: 7, a: 'one', b: '', list: ['p'], size: { cm: 1 }, by: [{ name: 'A', role: 'r' }] },
      { _id: 'y', k: ' ', list: ['p', 'p'] },
      {
        _id: 'z',
        k: '7',
        a: 'two',
        b: 'set',
        list: 'p',
        size: { kg: 2 },
        by: [{ role: 'r', name: 'A' }, { name: 'B' }],
      },
    ],
    'k',
  );
  expect(records).toEqual([
    {
      ...{ _id: '7', _ids: ['x', 'z'], k: 7, a: ['one', 'two'], b: 'set', list: ['p'] },
      ...{ size: { cm: 1, kg: 2 }, by: [{ name: 'A', role: 'r' }, { name: 'B' }] },
    },
    { _id: 'y', k: ' ', list: ['p', 'p'] },
  ]);
});

test('agrees with grouping in memory, also for records with several keys', async () => {
  const keys = fc.array(fc.constantFrom('a', 'A', '01', '1', 'a\0b', 'a\0c', 'a\tb', '__proto__'), { maxLength: 3 });
  for (const rows of fc.sample(fc.array(fc.tuple(keys, fc.nat(5)), { minLength: 1 }), { seed: 3, numRuns: 25 })) {
    const groups = new Map();
    for (const [own, n] of rows) {
      for (const key of own.length > 0 ? own : [Symbol()]) groups.set(key, (groups.get(key) ?? new Set()).add(n));
    }
    const { records } = await merge(
      rows.map(([k, n]) => ({ k, n: [n] })),
      'k',
    );
    expect(records.map(({ _id, n }) => [_id, n])).toEqual(
      [...groups].map(([key, numbers]) => [typeof key === 'string' ? key : undefined, [...numbers]]),
    );
  }
});

test('goes on past a page of groups', async () => {
  const { records } = await merge(
    Array.from({ length: 2200 }, (_, n) => ({ _id: n % 1100, n })),
    '_id',
  );
  expect(records).toEqual(Array.from({ length: 1100 }, (_, n) => ({ _id: String(n), n: [n, n + 1100] })));
});

test('takes an accent apart from its letter for the same key', async () => {
  expect((await merge([{ k: 'Ko\u0308ln ' }, { k: 'K\u00f6ln' }], 'k')).records).toHaveLength(1);
});

test('keeps geometries whole, and a key named __proto__ as data', async () => {
  const point = (n) => ({ type: 'Point', coordinates: [n, n] });
  const input = [5, 6].map((n) => JSON.parse(`{"k":1,"__proto__":{"n":${n}},"at":${JSON.stringify(point(n))}}`));
  const [record] = (await merge(input, 'k')).records;
  expect(record.at).toEqual([point(5), point(6)]);
  expect(JSON.stringify(record)).toContain('"__proto__":{"n":[5,6]}');
});

test('makes one sound MARC record, without the deleted ones', async () => {
  const isbn = field('020', { a: '123' });
  const input = collection([deletion('0'), book('1', 'A', isbn), book('2', 'B', isbn)]);
  const { records, report } = await merge(input, '020a');
  expect(records).toMatchObject([{ _id: '123', _ids: ['1', '2'] }]);
  expect(records[0].record.slice(1).map((one) => `${one[0]} ${one[4]}`)).toEqual([
    '001 1',
    '245 A',
    '020 123',
    '245 B',
  ]);
  expect(report.counts.deleted).toBe(1);
});

test('tells of a path that finds nothing, or more than text', async () => {
  expect([...(await merge([{ a: 1 }], 'b')).report.warnings.keys()]).toEqual([
    expect.stringContaining('none was merged'),
  ]);
  expect((await merge([{ a: { b: 1 } }], 'a')).said).toEqual([expect.stringContaining('has fields of its own')]);
});

test('gives up on a merged record that is over the limit, and goes on', async () => {
  async function* lines() {
    for (let n = 0; n < 33; n++) yield Buffer.from(`["big"]\t{"a":"${n}${'x'.repeat(2 ** 20)}"}\n`);
    yield Buffer.from('["small"]\t{}\n');
  }
  const faults = [];
  for await (const { rawRecords } of merged(lines(), 'k', () => {}))
    faults.push(...rawRecords.map(({ fault }) => fault));
  expect(faults).toEqual([expect.stringMatching(/"big".*32 MB/), undefined]);
});
