import { closeSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ALWAYS_PATCHED, isWorthPatching } from '../../src/catalogue/patches.ts';
import { indexFolder } from '../../src/channels/sparql/index-file.ts';
import { openSnapshot } from '../../src/channels/sparql/oxigraph.ts';
import { inNewThread } from '../../src/support/threads.ts';
import { sparqlBase, sparqlGraph } from '../support/channels.ts';
import { isOnDisk } from '../support/engines.ts';
import { linesOf } from '../support/graphs.ts';
import { book } from '../support/records.ts';
import { ENDLESS_QUERY, settings, sparqlPath, TestSite } from '../support/site.ts';

const books = (count, title) => Array.from({ length: count }, (_, i) => book(`${i}`, `${title} ${i}`));

function snapshotOf({ data }) {
  const names = readdirSync(indexFolder(data));
  expect(names).toHaveLength(1);
  const { fd, generation, patched } = openSnapshot(join(indexFolder(data), names[0]));
  closeSync(fd);
  return { generation: generation.number, isPatched: patched > 0 };
}

async function served(yaml) {
  const site = new TestSite(yaml);
  await site.publish(books(3, 'First'));
  const web = await site.start();
  const publish = async (records) => {
    await site.publish(records);
    await web.live.follow();
    expect(await sparqlGraph(web)).toEqual(linesOf(site.triples()));
  };
  return { site, web, publish };
}

// test/disk/changes.test.ts has the like of these for the index on disk.
const inMemory = test.skipIf(isOnDisk());

inMemory('a small change goes into the running engine, and into the thread that replaces a stopped one', async () => {
  const { site, web, publish } = await served(settings('sparql: { timeout: 3, workers: 1 }'));
  await publish(books(2, 'Second'));
  expect(snapshotOf(site)).toEqual({ generation: 1, isPatched: false });
  expect((await web.get(sparqlPath(ENDLESS_QUERY))).ok).toBe(false);
  expect(await sparqlGraph(web)).toEqual(linesOf(site.triples()));
});

inMemory('a refreshed snapshot goes on from the last one, and takes later patches', async () => {
  const { site, publish } = await served();
  await publish(books(2, 'Second'));
  await inNewThread('channels/sparql/index-worker').buildSnapshot(site.data, 100);
  expect(snapshotOf(site)).toEqual({ generation: 2, isPatched: true });
  await publish(books(1, 'Third'));
  expect(await sparqlGraph(await site.start())).toEqual(linesOf(site.triples()));
  expect(snapshotOf(site)).toEqual({ generation: 2, isPatched: true });
});

inMemory('when patches pile up, the index is built anew and their dead triples go', async () => {
  const { site, web, publish } = await served();
  const snapshots = [];
  for (const letter of 'abcd') {
    await publish(books(100, letter.repeat(8000)));
    snapshots.push(snapshotOf(site));
  }
  expect(snapshots[0]).toEqual({ generation: 1, isPatched: false });
  expect(snapshots.at(-1)).toEqual({ generation: 4, isPatched: false });
  expect(web.log).toEqual([]);
});

inMemory('a large change has no patch, and cuts off the earlier ones', async () => {
  const { site, publish } = await served();
  await publish(books(2, 'Second'));
  await publish(books(ALWAYS_PATCHED + 1, 'Third'));
  await publish(books(2, 'Fourth'));
  expect(snapshotOf(site)).toEqual({ generation: 3, isPatched: false });
  expect(site.read(({ database }) => database.all('SELECT generation FROM patches'))).toEqual([{ generation: 4 }]);
});

test('a change to many records is patched in parts', async () => {
  const { site, web, publish } = await served();
  const base = sparqlBase(web);
  await publish(books(1500, 'Second'));
  expect(site.read(({ database }) => database.all('SELECT part FROM patches'))).toEqual([{ part: 0 }, { part: 1 }]);
  expect(sparqlBase(web)).toBe(base);
  expect([5000, 100_000, 100_001].map((count) => isWorthPatching(count, { liveRecords: 1e6 }))).toEqual([
    true,
    true,
    false,
  ]);
});
