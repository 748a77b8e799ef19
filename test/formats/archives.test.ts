import { buffer } from 'node:stream/consumers';
import { crc32, deflateRawSync, gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { expect, test } from 'vitest';
import { UserError } from '../../src/support/errors.ts';
import { book, idsOf, read, write } from './support.ts';

const xml = write('marcxml', [book('1')]);
const mrc = write('iso2709', [book('2')]);
const FILES = { 'out/': '', 'out/a': xml, 'out/._a': 'clutter', '__MACOSX/b': 'clutter', 'out/b.gz': gzipSync(mrc) };

function tar(files) {
  const archive = pack();
  for (const [name, content] of Object.entries(files)) {
    archive.entry({ name, type: name.endsWith('/') ? 'directory' : 'file' }, content);
  }
  archive.finalize();
  return buffer(archive);
}

function zip(files, { method = 8, flags = 0 } = {}) {
  const short = (...numbers) => Buffer.from(Uint16Array.from(numbers).buffer);
  const long = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
  let body = Buffer.alloc(0);
  let contents = Buffer.alloc(0);
  for (const [path, content] of Object.entries(files)) {
    const [name, plain] = [Buffer.from(path), Buffer.from(content)];
    const data = method === 8 ? deflateRawSync(plain) : plain;
    const facts = [
      short(20, flags, method, 0, 33),
      long(crc32(plain), data.length, plain.length),
      short(name.length, 0),
    ];
    contents = Buffer.concat([
      contents,
      long(0x02014b50),
      short(20),
      ...facts,
      short(0, 0, 0),
      long(0, body.length),
      name,
    ]);
    body = Buffer.concat([body, long(0x04034b50), ...facts, name, data]);
  }
  const count = Object.keys(files).length;
  return Buffer.concat([
    body,
    contents,
    long(0x06054b50),
    short(0, 0, count, count),
    long(contents.length, body.length),
    short(0),
  ]);
}

const ARCHIVES = [
  ['tar', await tar(FILES)],
  ['tar.gz', gzipSync(await tar(FILES))],
  ['zip', zip(FILES)],
  ['stored zip', zip(FILES, { method: 0 })],
];

test.each(ARCHIVES)('%s gives each file in its own format', async (_, archive) => {
  const result = await read(archive, { sizes: [100] });
  expect(idsOf(result)).toEqual(['1', '2']);
  expect(result.files).toEqual(['in (out/a)', 'in (out/b.gz)']);
});

test.each([...ARCHIVES.slice(1), ['gzip', gzipSync(xml)]])('%s fails wherever it is cut', async (_, archive) => {
  for (let end = 4; end < archive.length; end += 7) {
    await expect(read(archive.subarray(0, end))).rejects.toThrow(/^in: the (gzip|zip) file is cut short or damaged/);
  }
});

test('tar fails when cut inside a file or after one', async () => {
  const archive = await tar({ a: xml, b: xml });
  for (const end of [300, 512, 600, 1000, 1024, 1100, 1536, 2048]) {
    await expect(read(archive.subarray(0, end)), `${end}`).rejects.toThrow('the tar file is cut short or damaged');
  }
});

test.each([
  ['tar', tar],
  ['zip', zip],
])('%s: a fault in a file names it', async (_, archive) => {
  const large = xml.replace('Tide', 'x'.repeat(2 ** 20));
  await expect(read(await archive({ README: large.replaceAll('<', ''), b: large }))).rejects.toThrow(
    'in (README): the format',
  );
  await expect(read(await archive({ a: large, b: xml.slice(0, -20) }))).rejects.toThrow(
    'in (b): the file is cut short',
  );
});

test('gzip files joined with cat', async () => {
  expect(idsOf(await read(Buffer.concat([gzipSync(mrc), gzipSync(mrc)])))).toEqual(['2', '2']);
});

test('an archive in an archive', async () => {
  expect((await read(await tar({ 'x.zip': zip({ a: xml }) }))).files).toEqual(['in (x.zip) (a)']);
});

const changed = Buffer.from(zip({ a: xml }, { method: 0 }).toString('latin1').replace('Tide', 'Time'), 'latin1');

test.each([
  [changed, 'the checksum of a is wrong'],
  [zip({ a: xml }, { flags: 1 }), 'in (a): the file is protected by a password'],
  [zip({ a: xml }, { method: 9 }), 'zip method 9, and only Deflate is read'],
  [zip({}), 'in: the archive holds no files'],
  [[1, 2, 3, 4, 5].reduce((bytes) => gzipSync(bytes), xml), 'nested deeper than the limit of 4'],
])('refused: case %#', async (archive, message) => {
  await expect(read(archive)).rejects.toThrow(message);
});

test.each(ARCHIVES)('%s with a changed byte gives the same records or an error', async (_, archive) => {
  for (let at = 0; at < archive.length; at += Math.ceil(archive.length / 150)) {
    const damaged = Buffer.from(archive);
    damaged[at] ^= 0x55;
    const outcome = await read(damaged).catch((error) => error);
    if (outcome instanceof Error) expect(outcome).toBeInstanceOf(UserError);
    // Tar has no checksum for content.
    else if (archive !== ARCHIVES[0][1]) expect(idsOf(outcome), `${at}`).toEqual(['1', '2']);
  }
});
