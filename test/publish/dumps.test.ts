import { createHash } from 'node:crypto';
import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, inflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Catalogue } from '../../src/catalogue/catalogue.ts';
import { compress, GZIP_HEADER, gzipTrailer } from '../../src/channels/dumps/dump-file.ts';
import { currentDumps, dumpsChannel, dumpsFolder, readManifest } from '../../src/channels/dumps/dumps.ts';
import { readSegmentIndex, SegmentFile } from '../../src/channels/dumps/segment-file.ts';
import { DUMP_ENDINGS } from '../support/channels.ts';
import { linesOf, readGraph } from '../support/graphs.ts';
import { book, deletion } from '../support/records.ts';
import { atEnd, TestSite } from '../support/site.ts';

test('joined segments are one gzip member with the right checksum', async () => {
  const text = fc.tuple(fc.string({ unit: 'binary' }), fc.nat(3000)).map(([part, times]) => part.repeat(times));
  await fc.assert(
    fc.asyncProperty(fc.array(text, { maxLength: 5 }), async (texts) => {
      const segments = texts.map((one) => compress(one));
      const file = Buffer.concat([GZIP_HEADER, ...segments.map(({ deflated }) => deflated), gzipTrailer(segments)]);
      expect(gunzipSync(file).toString()).toBe(texts.join(''));
      expect(inflateRawSync(file.subarray(GZIP_HEADER.length)).toString()).toBe(texts.join(''));
    }),
    { numRuns: 50 },
  );
});

test('the index of segments is never one string, which a large site would outgrow', () => {
  const folder = new TestSite().directory;
  const keys = Array.from({ length: 2500 }, (_, i) => `key ${i}`);
  const file = new SegmentFile(folder);
  const spans = keys.map((key) => file.put(key, compress(key)));
  const [stringify, parse] = [vi.spyOn(JSON, 'stringify'), vi.spyOn(JSON, 'parse')];
  onTestFinished(() => vi.restoreAllMocks());
  const { segments } = readSegmentIndex(folder, file.commit(spans));
  file.close();
  const texts = [...stringify.mock.results.map(({ value }) => value), ...parse.mock.calls.map(([text]) => text)];
  expect(Math.max(...texts.map(({ length }) => length))).toBeLessThan(200);
  expect([...segments].map(([key, { span }]) => [key, span])).toEqual(keys.map((key, i) => [key, spans[i]]));
});

describe('dumps of several blocks', async () => {
  const site = new TestSite();
  const ids = Array.from({ length: 1050 }, (_, i) => `${i}`);
  const stored = () => readSegmentIndex(dumpsFolder(site.data), readManifest(site.data).stored);
  const storedPath = () => join(dumpsFolder(site.data), stored().file);
  await site.publish(ids.map((id) => book(id)));
  const catalogue = new Catalogue(site.data);
  atEnd(() => catalogue.close());

  async function checkedDumps() {
    const { dumps, files } = await currentDumps(site.data, catalogue);
    const endings = DUMP_ENDINGS;
    const names = ['all', 'catalogue'].flatMap((dataset) => endings.map((ending) => `${dataset}.${ending}.gz`));
    expect(dumps.map(({ name }) => name)).toEqual(names);
    const segments = readFileSync(storedPath());
    const texts = dumps.slice(0, 5).map(({ key, sha256 }) => {
      const file = Buffer.concat(files[key].spans.map(([at, length]) => segments.subarray(at, at + length)));
      expect(createHash('sha256').update(file).digest('hex')).toBe(sha256);
      return gunzipSync(file).toString();
    });
    for (const [index, syntax] of ['turtle', 'jsonld', 'ntriples'].entries()) {
      expect(await readGraph(texts[index], syntax)).toEqual(linesOf(site.triples()));
    }
    for (const xml of texts.slice(3)) expect(xml.match(/<record>/g)).toHaveLength(catalogue.generation().liveRecords);
    return dumps;
  }

  test('a small change appends only its own segments, once for datasets with the same members', async () => {
    await checkedDumps();
    const [before, bytes] = [stored(), readFileSync(storedPath())];
    appendFileSync(storedPath(), Buffer.alloc(100_000, 'left by a crash'));
    await site.publish([book('1040', 'Changed')]);
    const updated = await checkedDumps();
    const after = readFileSync(storedPath());
    expect(stored()).toMatchObject({ file: before.file, bytes: after.length });
    expect(after.subarray(0, bytes.length).equals(bytes)).toBe(true);
    expect(after.length).toBeLessThan(1.1 * bytes.length);

    await dumpsChannel.erase(site, catalogue);
    expect(await checkedDumps()).toEqual(updated);
    expect(stored().bytes).toBe([...stored().segments.values()].reduce((sum, { span }) => sum + span[1], 0));
    expect(readdirSync(dumpsFolder(site.data))).not.toContain(before.file);
  });

  test('after changes they are, byte for byte, what a fresh build gives', async () => {
    await checkedDumps();
    const before = stored();
    await site.publish([...ids.slice(0, 499).map(deletion), book('1049', 'Changed'), book('new')], { confirm: true });
    const updated = await checkedDumps();
    // Half the file was outdated, so it has been replaced.
    expect(stored().bytes).toBeLessThan(before.bytes);
    expect(readdirSync(dumpsFolder(site.data))).toHaveLength(3);
    rmSync(dumpsFolder(site.data), { recursive: true });
    expect(await checkedDumps()).toEqual(updated);
  });

  test('dumps that another version made are built again, though the generation is the same', async () => {
    await checkedDumps();
    const path = join(dumpsFolder(site.data), 'manifest.json');
    const { dumps, ...manifest } = JSON.parse(readFileSync(path, 'utf8'));
    writeFileSync(path, JSON.stringify({ ...manifest, maker: '0.0.0 ttl', dumps: dumps.slice(0, 1) }));
    await checkedDumps();
  });

  test('a block that was damaged on disk is made again for the next dump', async () => {
    await checkedDumps();
    writeFileSync(storedPath(), readFileSync(storedPath()).fill(0, 0, 2000));
    await site.publish([book('newer')]);
    await checkedDumps();
  });
});
