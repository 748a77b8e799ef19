// The stores of lookup_in_store: JSON Lines or CSV files, read a record at a time through an index of offsets.
import { isUtf8 } from 'node:buffer';
import { closeSync, createReadStream, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { parse as parseStream } from 'csv-parse';
import { parse } from 'csv-parse/sync';
import type { FixStore } from '../fix/definition.ts';
import { objectFromPairs, textOf } from '../fix/values.ts';
import { csvDialect } from '../support/csv-reader.ts';
import { messageOf, UserError } from '../support/errors.ts';
import { type DataRecord, isObject } from '../support/record.ts';
import { fileError } from '../support/text-file.ts';

/** Can be sent to a worker, which then shares its arrays. They take 24 bytes for each record. */
export interface StoreIndex {
  path: string;
  /** The file's size and time when it was indexed. */
  version: string;
  /** Absent for JSON Lines. */
  csv?: { delimiter: string; columns: string[] };
  /** For each record: the hash of its `_id`, its length in bytes, and its offset. */
  hashes: Uint32Array;
  lengths: Uint32Array;
  offsets: Float64Array;
  /** For each hash bucket the number, from 1, of its last record; and for each record the one before it. */
  buckets: Uint32Array;
  earlier: Uint32Array;
}

type AddEntry = (id: string, offset: number, length: number) => void;

const MAX_RECORD = 32 * 1024 * 1024;
const MAX_ROWS_ABOVE = 20;
const CACHE_BYTES = 2 * 1024 * 1024;
const CSV = {
  ltrim: true,
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  skip_empty_lines: true,
};

export async function indexStore(path: string): Promise<StoreIndex> {
  const { start, version } = peek(path);
  const entries = { hashes: [] as number[], lengths: [] as number[], offsets: [] as number[] };
  const add: AddEntry = (id, offset, length) => {
    entries.hashes.push(hash(id));
    entries.lengths.push(length);
    entries.offsets.push(offset);
  };
  const first = start.trimStart()[0];
  if (first === '[')
    throw new UserError(`The store ${path} is a JSON list. Convert it to JSON Lines: one record on each line.`);
  if (start.includes('\0')) {
    throw new UserError(
      `The store ${path} is not UTF-8 text. It must be JSON Lines or "CSV UTF-8", and not compressed.`,
    );
  }
  const csv = first === '{' || first === undefined ? await indexLines(path, add) : await indexRows(path, start, add);
  const count = entries.hashes.length;
  const shared = (length: number): Uint32Array => new Uint32Array(new SharedArrayBuffer(length * 4));
  const index = {
    path: resolve(path),
    version,
    csv,
    hashes: shared(count),
    lengths: shared(count),
    offsets: new Float64Array(new SharedArrayBuffer(count * 8)),
    buckets: shared(count + 1),
    earlier: shared(count),
  };
  index.hashes.set(entries.hashes);
  index.lengths.set(entries.lengths);
  index.offsets.set(entries.offsets);
  for (const [entry, value] of entries.hashes.entries()) {
    const bucket = value % index.buckets.length;
    index.earlier[entry] = index.buckets[bucket] as number;
    index.buckets[bucket] = entry + 1;
  }
  return index;
}

const openFiles = new FinalizationRegistry<number>((file) => closeSync(file));

/** Of records with the same `_id`, the last one is found. Callers must not change what they get, as it is cached. */
export function openStore(index: StoreIndex): FixStore {
  const file = openSync(index.path, 'r');
  const cache = new Map<string, DataRecord>();
  let cachedBytes = 0;
  const read = (entry: number): DataRecord => {
    if (versionOf(file) !== index.version)
      throw new UserError(`The store ${index.path} changed while it was in use. Run the command again.`);
    const bytes = Buffer.allocUnsafe(index.lengths[entry] as number);
    readSync(file, bytes, 0, bytes.length, index.offsets[entry] as number);
    cachedBytes += bytes.length;
    if (index.csv === undefined) return JSON.parse(bytes.toString().trim());
    const [cells = []]: string[][] = parse(bytes, { ...CSV, delimiter: index.csv.delimiter });
    const row = objectFromPairs(index.csv.columns.flatMap((column, i) => (column ? [column, cells[i] ?? ''] : [])));
    return { ...row, _id: String(row._id).trim() };
  };
  const store: FixStore = {
    get(id) {
      const cached = cache.get(id);
      if (cached) return cached;
      const wanted = hash(id);
      for (let next = index.buckets[wanted % index.buckets.length]; next; next = index.earlier[next - 1]) {
        const record = index.hashes[next - 1] === wanted ? read(next - 1) : undefined;
        if (record === undefined || textOf(record._id) !== id) continue;
        if (cachedBytes > CACHE_BYTES) {
          cache.clear();
          cachedBytes = 0;
        }
        // The record's own copy of the identifier, since the caller's may be a slice that keeps a long text alive.
        cache.set(textOf(record._id) as string, record);
        return record;
      }
      return undefined;
    },
  };
  openFiles.register(store.get, file);
  return store;
}

function peek(path: string): { start: string; version: string } {
  let file: number | undefined;
  try {
    // Records are read by their offsets, which a pipe does not allow.
    if (!statSync(path).isFile()) throw new Error('it must be a file, not a folder or a pipe');
    file = openSync(path, 'r');
    const bytes = Buffer.alloc(65_536);
    return { start: bytes.toString('utf8', 0, readSync(file, bytes, 0, bytes.length, 0)), version: versionOf(file) };
  } catch (error) {
    throw fileError(`The store ${path} cannot be read`, error);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

function versionOf(file: number): string {
  const { size, mtimeMs } = fstatSync(file);
  return `${size} ${mtimeMs}`;
}

async function indexLines(path: string, add: AddEntry): Promise<undefined> {
  let line = 1;
  let offset = 0;
  const refuse = (problem: string): UserError => new UserError(`The store ${path}, line ${line}: ${problem}`);
  const addLine = (bytes: Buffer): void => {
    if (!isUtf8(bytes)) throw refuse('this is not UTF-8. Save the file as UTF-8.');
    const text = bytes.toString().trim();
    if (text) {
      let record: unknown;
      try {
        record = JSON.parse(text);
      } catch (error) {
        throw refuse(`${messageOf(error)}. Each line must hold one whole JSON record.`);
      }
      const id = isObject(record) ? textOf(record._id) : undefined;
      if (id === undefined) throw refuse('this record has no "_id". Give each record one.');
      add(id, offset, bytes.length);
    }
    line++;
    offset += bytes.length + 1;
  };
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of createReadStream(path, { highWaterMark: 1024 * 1024 })) {
    const bytes = Buffer.concat([rest, chunk]);
    let start = 0;
    for (let end = bytes.indexOf(10, rest.length); end >= 0; end = bytes.indexOf(10, start)) {
      addLine(bytes.subarray(start, end));
      start = end + 1;
    }
    rest = bytes.subarray(start);
    if (rest.length > MAX_RECORD) throw refuse('a record may have at most 32 MB.');
  }
  addLine(rest);
}

async function indexRows(path: string, start: string, add: AddEntry): Promise<StoreIndex['csv']> {
  const { delimiter, from_line } = csvDialect(start);
  let offset = start.startsWith('\ufeff') ? 3 : 0;
  const skipped = offset;
  let columns: string[] | undefined;
  const above: string[][] = [];
  const noKeys = (): UserError => {
    const fullest = above.reduce((a, b) => (b.length > a.length ? b : a));
    return new UserError(
      `The store ${path} has no column "_id", only ${fullest.join(', ')}. It needs a row of headings, with "_id" above the keys.`,
    );
  };
  const addRow = (cells: string[], { bytes, lines }: { bytes: number; lines: number }): null => {
    if (cells.some((cell) => cell.includes('\ufffd'))) {
      throw new UserError(`The store ${path}, line ${lines}: this is not UTF-8. Save the file as "CSV UTF-8".`);
    }
    const id = columns && cells[columns.indexOf('_id')]?.trim();
    if (id) add(id, offset, skipped + bytes - offset);
    if (id && cells.slice(columns?.length).some(Boolean)) {
      throw new UserError(
        `The store ${path}, line ${lines}: the row has more cells than there are headings. Put a text that holds the separator in quotes.`,
      );
    }
    if (columns === undefined && cells.some(Boolean)) {
      const headings = cells.map((cell) => cell.trim().replace(/^_id$/i, '_id'));
      if (headings.includes('_id')) columns = headings;
      else if (above.push(headings.filter(Boolean)) > MAX_ROWS_ABOVE) throw noKeys();
    }
    offset = skipped + bytes;
    return null;
  };
  try {
    const rows = parseStream({ ...CSV, delimiter, from_line, max_record_size: MAX_RECORD, on_record: addRow });
    await pipeline(createReadStream(path, { start: skipped }), rows.resume());
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`The store ${path} cannot be read as a table. ${messageOf(error)}. Check its quotation marks.`);
  }
  if (columns === undefined && above.length > 0) throw noKeys();
  return { delimiter, columns: columns ?? [] };
}

/** FNV-1a. */
function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x01000193);
  return value >>> 0;
}
