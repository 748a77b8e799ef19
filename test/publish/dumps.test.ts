import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, inflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Catalogue } from '../../src/catalogue/catalogue.ts';
import { compress, GZIP_HEADER, gzipTrailer } from '../../src/channels/dumps/dump-file.ts';
import { currentDumps, dumpsFolder } from '../../src/channels/dumps/dumps.ts';
import { DUMP_ENDINGS } from '../support/channels.ts';
import { linesOf, readGraph } from '../support/graphs.ts';
import { book, deletion } from '../support/records.ts';
import { atEnd, TestSite } from '../support/site.ts';

test('joined segments are one gzip member with the right checksum', async () => {
  const text = fc.tuple(fc.string({ unit: 'binary' }), fc.nat(3000)).map(([part, times]) => part.repeat(times));
  await fc.assert(
    fc.asyncProperty(fc.array(text, { maxLength: 5 }), async (texts) => {
      const segments = await Promise.all(texts.map((one) => compress(one)));
      const file = Buffer.concat([GZIP_HEADER, ...segments.map(({ deflated }) => deflated), gzipTrailer(segments)]);
      expect(gunzipSync(file).toString()).toBe(texts.join(''));
      expect(inflateRawSync(file.subarray(GZIP_HEADER.length)).toString()).toBe(texts.join(''));
    }),
    { numRuns: 50 },
  );
});

describe('dumps of several blocks', async () => {
  const site = new TestSite();
  const ids = Array.from({ length: 1100 }, (_, i) => `${i}`);
  const pathOf = ({ file }) => join(dumpsFolder(site.data), file);
  await site.publish(ids.map((id) => book(id)));
  const catalogue = new Catalogue(site.data);
  atEnd(() => catalogue.close());

  async function checkedDumps() {
    const { dumps, files } = await currentDumps(site.data, catalogue);
    const endings = DUMP_ENDINGS;
    const names = ['all', 'catalogue'].flatMap((dataset) => endings.map((ending) => `${dataset}.${ending}.gz`));
    expect(dumps.map(({ name }) => name)).toEqual(names);
    const texts = dumps.slice(0, 5).map((dump) => gunzipSync(readFileSync(pathOf(dump))).toString());
    for (const [index, syntax] of ['turtle', 'jsonld', 'ntriples'].entries()) {
      expect(await readGraph(texts[index], syntax)).toEqual(linesOf(site.triples()));
    }
    for (const xml of texts.slice(3)) expect(xml.match(/<record>/g)).toHaveLength(catalogue.generation().liveRecords);
    return Object.values(files);
  }

  test('after changes they are, byte for byte, what a fresh build gives', async () => {
    await checkedDumps();
    await site.publish([...ids.slice(0, 499).map(deletion), book('1099', 'Changed'), book('new')], { confirm: true });
    const updated = await checkedDumps();
    // The manifest, and one file of each format, which the two datasets share.
    expect(readdirSync(dumpsFolder(site.data))).toHaveLength(1 + DUMP_ENDINGS.length);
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

  test('a block that was damaged on disk is not copied into the next dump', async () => {
    for (const dump of await checkedDumps()) {
      const { offset } = Object.values(dump.blocks)[0];
      writeFileSync(pathOf(dump), readFileSync(pathOf(dump)).fill(0, offset + 20, offset + 40));
    }
    await site.publish([book('newer')]);
    await checkedDumps();
  });
});
