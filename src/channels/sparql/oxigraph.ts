// Oxigraph's WebAssembly build keeps its store in memory and has no file format. Its whole state is that memory and
// one table of JavaScript values, so we save those two and put them back: many times faster than parsing again.
// This leans on the internals of one exact version, which is why package.json pins it and snapshots carry its hash.
import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, read, readFileSync, readSync } from 'node:fs';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import { type InitOutput, initSync, Store } from 'oxigraph/web.js';
import { writeWhole } from '../../support/pending-file.ts';

const PAGE = 65_536;
const ADDRESS_SPACE = 2 ** 32;
const HEADER_BYTES = 4096;
const READ_BYTES = 2 ** 24;
const MEMORY_SECTION = 5;

const WASM = readFileSync(createRequire(import.meta.url).resolve('oxigraph/web_bg.wasm'));
const WASM_HASH = createHash('sha256').update(WASM).digest('hex');

interface Contents {
  generation: { number: number; stamp: string };
  /** The estimated bytes of all patches that were applied since the index was built from scratch. */
  patched: number;
}

interface Header extends Contents {
  engine: string;
  bytes: number;
  /** The checksum of the memory. Nothing else would notice damage, and it would show as wrong answers. */
  crc: number;
  tableLength: number;
  strings: [index: number, value: string][];
}

/** An open snapshot file. Any thread can restore it, even after a later publish has removed its name. */
export interface Snapshot extends Header {
  fd: number;
}

/** An Oxigraph store that can be saved and restored. A thread can have only one. */
export class Oxigraph {
  readonly store: Store;
  readonly #wasm: InitOutput;

  /** Makes an empty store. Growing beyond `maxBytes` throws a WebAssembly.RuntimeError and leaves it unusable. */
  constructor(maxBytes: number) {
    this.#wasm = initSync({ module: withMemoryLimit(WASM, Math.min(maxBytes, ADDRESS_SPACE)) });
    // The store is always the first allocation, so it has the same address in every snapshot.
    this.store = new Store();
  }

  get bytes(): number {
    return this.#wasm.memory.buffer.byteLength;
  }

  /** Grows the memory in one large step, because each growth makes the JavaScript engine collect all its garbage. */
  reserve(bytes: number): void {
    const { __wbindgen_malloc: allocate, __wbindgen_free: free } = this.#wasm;
    free(allocate(bytes, 1), bytes, 1);
  }

  save(path: string, contents: Contents): void {
    const table = this.#wasm.__wbindgen_externrefs;
    const strings = Array.from({ length: table.length }, (_, i): [number, string] => [i, table.get(i)]).filter(
      ([, value]) => typeof value === 'string',
    );
    const parts = this.#parts();
    const crc = parts.reduce((sum, part) => crc32(part, sum), 0);
    const header: Header = {
      engine: WASM_HASH,
      ...contents,
      bytes: this.bytes,
      crc,
      tableLength: table.length,
      strings,
    };
    const padded = Buffer.from(JSON.stringify(header).padEnd(HEADER_BYTES));
    writeWhole(path, [padded, ...parts]);
  }

  async restore({ fd, bytes, crc, tableLength, strings }: Snapshot): Promise<void> {
    const { memory, __wbindgen_externrefs: table } = this.#wasm;
    memory.grow((bytes - this.bytes) / PAGE);
    const reads = this.#parts().map((part) => fill(part, fd, HEADER_BYTES + part.byteOffset));
    // Each part is checked while the later ones are still being read.
    const sum = reads.reduce<Promise<number>>(
      (before, part) => before.then(async (value) => crc32(await part, value)),
      Promise.resolve(0),
    );
    const [found] = await Promise.all([sum, ...reads]);
    if (found !== crc) throw new Error('the snapshot is damaged');
    table.grow(tableLength - table.length);
    for (const [index, value] of strings) table.set(index, value);
    this.#reseed();
  }

  #parts(): Uint8Array[] {
    const whole = new Uint8Array(this.#wasm.memory.buffer);
    return Array.from({ length: Math.ceil(whole.length / READ_BYTES) }, (_, i) =>
      whole.subarray(i * READ_BYTES, (i + 1) * READ_BYTES),
    );
  }

  // Makes the random generator take a new seed, which it does after 64 kB. The snapshot includes the generator, so
  // UUID() would otherwise repeat itself after each restore.
  #reseed(): void {
    const seventy = `{ ${'1 '.repeat(70)}}`;
    this.store.query(`SELECT (COUNT(STRUUID()) AS ?n) { VALUES ?a ${seventy} VALUES ?b ${seventy} }`);
  }
}

/** Opens a snapshot, or returns nothing if the file is missing, cut short, or from another version of Oxigraph. */
export function openSnapshot(path: string): Snapshot | undefined {
  let fd: number | undefined;
  try {
    fd = openSync(path, 'r');
    const start = Buffer.alloc(HEADER_BYTES);
    readSync(fd, start);
    const header: Header = JSON.parse(start.toString());
    if (header.engine === WASM_HASH && fstatSync(fd).size === HEADER_BYTES + header.bytes) return { ...header, fd };
  } catch {
    // Whatever is wrong with it, the remedy is to build it again.
  }
  if (fd !== undefined) closeSync(fd);
  return undefined;
}

export function isIntact({ fd, bytes, crc }: Snapshot): boolean {
  const part = Buffer.allocUnsafe(READ_BYTES);
  let sum = 0;
  for (let at = 0; at < bytes; at += READ_BYTES) {
    sum = crc32(part.subarray(0, readSync(fd, part, 0, READ_BYTES, HEADER_BYTES + at)), sum);
  }
  return sum === crc;
}

async function fill(target: Uint8Array, fd: number, position: number): Promise<Uint8Array> {
  for (let at = 0; at < target.length; ) {
    const { bytesRead } = await promisify(read)(fd, target, at, target.length - at, position + at);
    if (bytesRead === 0) throw new Error('the snapshot is cut short');
    at += bytesRead;
  }
  return target;
}

/** Writes a memory limit into the WebAssembly module, which declares none and cannot be given one from outside. */
function withMemoryLimit(wasm: Buffer, maxBytes: number): Uint8Array<ArrayBuffer> {
  let at = 8;
  const readNumber = (): number => {
    let number = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      const byte = wasm.readUInt8(at++);
      number |= (byte & 0x7f) << shift;
      more = byte > 0x7f;
    }
    return number;
  };
  while (wasm[at] !== MEMORY_SECTION) {
    at++;
    const size = readNumber();
    at += size;
  }
  const start = at++;
  const end = readNumber() + at;
  const minimum = wasm.subarray(at + 2, end);
  const pages = Math.floor(maxBytes / PAGE);
  const maximum = [(pages & 0x7f) | 0x80, ((pages >> 7) & 0x7f) | 0x80, pages >> 14];
  // The section declares one memory, with a minimum and a maximum.
  const section = [1, 1, ...minimum, ...maximum];
  return Buffer.concat([
    wasm.subarray(0, start),
    Buffer.from([MEMORY_SECTION, section.length, ...section]),
    wasm.subarray(end),
  ]);
}
