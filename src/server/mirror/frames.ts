// Turns a mirror's feed into bytes and back. A frame is two lengths, its compressed JSON, and its blobs, which are compressed already.
import { pack, unpack } from '../../catalogue/content.ts';
import type { Frame, Value } from '../../catalogue/feed.ts';

const LENGTHS = 8;

/** In the JSON, a blob is replaced by its start and end among the frame's blobs. */
type Placed = Exclude<Value, Uint8Array> | [number, number];

export function encodeFrame(frame: Frame): Buffer {
  const blobs: Uint8Array[] = [];
  let end = 0;
  const place = (value: Value): Placed => {
    if (typeof value !== 'object' || value === null) return value;
    blobs.push(value);
    end += value.length;
    return [end - value.length, end];
  };
  const json = pack(
    JSON.stringify(frame.kind === 'rows' ? { ...frame, rows: frame.rows.map((row) => row.map(place)) } : frame),
  );
  const lengths = Buffer.alloc(LENGTHS);
  lengths.writeUInt32BE(json.length, 0);
  lengths.writeUInt32BE(end, 4);
  return Buffer.concat([lengths, json, ...blobs]);
}

/** Reads frames from bytes, and leaves out a frame that is cut short. */
export async function* decodeFrames(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncGenerator<Frame> {
  let waiting: Uint8Array[] = [];
  let [size, needed] = [0, LENGTHS];
  for await (const chunk of chunks) {
    waiting.push(chunk);
    size += chunk.length;
    if (size < needed) continue;
    let bytes = Buffer.concat(waiting);
    for (needed = sizeOf(bytes); bytes.length >= needed; needed = sizeOf(bytes)) {
      yield decodeFrame(bytes);
      bytes = bytes.subarray(needed);
    }
    [waiting, size] = [[bytes], bytes.length];
  }
}

function sizeOf(bytes: Buffer): number {
  return LENGTHS + (bytes.length < LENGTHS ? 0 : bytes.readUInt32BE(0) + bytes.readUInt32BE(4));
}

function decodeFrame(bytes: Buffer): Frame {
  const blobs = LENGTHS + bytes.readUInt32BE(0);
  const frame = unpack<Frame>(bytes.subarray(LENGTHS, blobs));
  if (frame.kind !== 'rows') return frame;
  const fetched = (value: Placed): Value =>
    Array.isArray(value) ? bytes.subarray(blobs + value[0], blobs + value[1]) : value;
  return { ...frame, rows: (frame.rows as Placed[][]).map((row) => row.map(fetched)) };
}
