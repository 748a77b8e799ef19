import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { backup } from '../../src/commands/backup/backup.ts';
import { restore } from '../../src/commands/backup/restore.ts';
import { loadSite } from '../../src/site/site.ts';
import { book } from '../support/records.ts';
import { TestSite, tempDir } from '../support/site.ts';

const calls = [];

function recordCalls() {
  const { fsyncSync, renameSync } = fs;
  const use = (functions) => {
    Object.assign(fs, functions);
    syncBuiltinESMExports();
  };
  use({
    fsyncSync(fd) {
      calls.push({ synced: fs.fstatSync(fd).ino });
      fsyncSync(fd);
    },
    renameSync(from, to) {
      renameSync(from, to);
      calls.push({ to, file: fs.statSync(to).ino, folder: fs.statSync(dirname(to)).ino });
    },
  });
  onTestFinished(() => use({ fsyncSync, renameSync }));
}

function expectDurable(path) {
  const at = calls.findLastIndex(({ to }) => to === path);
  expect(calls.slice(0, at), path).toContainEqual({ synced: calls[at].file });
  expect(calls.slice(at), path).toContainEqual({ synced: calls[at].folder });
}

test.skipIf(process.platform === 'win32')('files are synced before their rename, and folders after it', async () => {
  const site = new TestSite();
  await site.publish([book('1')]);
  const [archive, directory] = [join(tempDir(), 'site.tar.gz'), tempDir()];
  recordCalls();
  await backup(loadSite(site.directory), archive, () => {});
  expectDurable(archive);
  calls.length = 0;
  await restore(archive, directory, false, () => {});
  for (const name of ['pressmark.yaml', 'models/small.csv', 'data/catalogue.sqlite'])
    expectDurable(join(directory, name));
});
