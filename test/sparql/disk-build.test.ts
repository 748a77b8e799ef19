import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { batchOf } from '../../src/channels/sparql/disk/batch.ts';
import { writeBase } from '../../src/channels/sparql/disk/build.ts';

function build(batches) {
  const folder = mkdtempSync(join(tmpdir(), 'pressmark-build-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return writeBase(join(folder, 'base.duckdb'), batches, folder);
}

function numbered(first, length) {
  const tripleOf = (number) => [`urn:s${number % 7}`, 'urn:p', { text: `Text ${number}` }];
  return batchOf([Array.from({ length }, (_, i) => tripleOf(first + i))]);
}

test('a triple that several batches have is stored once, and an empty batch does not end the input', async () => {
  expect(await build([numbered(0, 5000), numbered(0, 0), numbered(3000, 4096)])).toBe(7096);
});

test('a failure to read a batch fails the build', async () => {
  function* batches() {
    yield numbered(0, 10);
    throw new Error('The catalogue is damaged');
  }
  await expect(build(batches())).rejects.toThrow('The catalogue is damaged');
});
