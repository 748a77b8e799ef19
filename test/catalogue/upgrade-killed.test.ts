import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { unpack } from '../../src/catalogue/content.ts';
import { cataloguePath } from '../../src/catalogue/open.ts';
import { readDescription, readSource, readView } from '../../src/catalogue/stored.ts';
import { Sqlite } from '../../src/support/sqlite.ts';
import { CHECKOUT, launch } from '../support/cli.ts';
import { filesIn } from '../support/fixtures.ts';
import { TestSite } from '../support/site.ts';

/** Opens a catalogue, and dies just before a statement that matches the pattern. */
const OPEN = `
  import { prepareCatalogue } from './dist/catalogue/open.js';
  import { Sqlite } from './dist/support/sqlite.js';
  const [, data, pattern] = process.argv;
  for (const name of ['exec', 'run']) {
    const original = Sqlite.prototype[name];
    Sqlite.prototype[name] = function (...args) {
      if (new RegExp(pattern).test(args.filter((one) => typeof one !== 'object').join(' '))) process.kill(process.pid, 'SIGKILL');
      return original.apply(this, args);
    };
  }
  prepareCatalogue(data);`;
const open = ({ data }, pattern) =>
  launch([process.execPath, '--input-type=module', '-e', OPEN, data, pattern], { cwd: CHECKOUT }).done;

test.each([1, 2])('an upgrade from format %i shows progress, and survives being killed', async (format) => {
  const site = new TestSite();
  const files = await filesIn(join(import.meta.dirname, `fixtures/format-${format}.tar.gz`));
  for (const [name, content] of Object.entries(files)) site.write(name, content);
  const path = cataloguePath(site.data);
  const old = new Sqlite(path);
  const columns = old.column("SELECT name FROM pragma_table_info('copies') WHERE name NOT IN ('id', 'local_id')");
  old.exec(`WITH RECURSIVE numbers (n) AS (SELECT 100 UNION ALL SELECT n + 1 FROM numbers WHERE n < 2100)
    INSERT INTO copies (id, local_id, ${columns}) SELECT n, n, ${columns} FROM numbers, copies WHERE local_id = '1';
    PRAGMA wal_checkpoint(TRUNCATE)`);
  const expected = old
    .all('SELECT * FROM copies ORDER BY id')
    .map(({ label, triples, public_view: view, source_record: record }) => [
      label,
      triples && [...unpack(triples), unpack(view)],
      unpack(record),
    ]);
  const referrals = old.all('SELECT * FROM referrals');
  old.close();
  const size = statSync(path).size;

  site.write(`backups/catalogue-format-${format}-1.sqlite.partial`, 'left by a backup that was killed');
  for (const point of ['INTO new_copies[^]* 1500$', 'VACUUM INTO', '^VACUUM$', 'isSparse false']) {
    const { status, stderr } = await open(site, point);
    expect(status, point).toBeNull();
    if (point === 'VACUUM INTO') expect(stderr).toMatch(/: 5% of 2,0\d\d records.*: 100% of/s);
  }
  expect(await open(site, 'never matches')).toMatchObject({ status: 0, stderr: '' });

  site.read(({ database }) => {
    const copies = database.all('SELECT * FROM copies ORDER BY id').map(({ label, content, source_record }) => {
      const description = content && readDescription(content, '');
      const output = content && [description.triples, description.references, readView(content)];
      return [label, output, readSource(source_record, content)];
    });
    expect(copies).toEqual(expected);
    expect(database.all('SELECT * FROM referrals')).toEqual(referrals);
    expect(database.all('SELECT * FROM pragma_integrity_check, pragma_freelist_count')).toEqual([
      { integrity_check: 'ok', freelist_count: 0 },
    ]);
  });
  expect(statSync(path).size).toBeLessThan(size);
  expect(readdirSync(join(site.directory, 'backups')).filter((name) => name.includes('format'))).toHaveLength(1);
});
