// A gzip file joined from separately compressed segments, so that unchanged ones can be copied from the last dump.
// It is one gzip member: browsers and several libraries stop, some in silence, at the end of the first.
import { promisify } from 'node:util';
import { constants, crc32, deflateRaw } from 'node:zlib';
import type { LicenceCounts } from './licences.ts';

export interface Segment {
  deflated: Uint8Array;
  /** The checksum and size are those of the uncompressed text. */
  crc: number;
  size: number;
  /** The licences of the segment's records. They are counted in only one format. */
  licences?: LicenceCounts;
}

export const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff);

export async function compress(text: string | Uint8Array): Promise<Segment> {
  const bytes = typeof text === 'string' ? Buffer.from(text) : text;
  // A sync flush ends on a whole byte and leaves the stream open.
  const options = { level: 2, finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 1 << 20 };
  return { deflated: await promisify(deflateRaw)(bytes, options), crc: crc32(bytes), size: bytes.length };
}

/** Returns the bytes that end a file of these segments. */
export function gzipTrailer(segments: Omit<Segment, 'deflated'>[]): Uint8Array {
  let crc = 0;
  let size = 0;
  for (const segment of segments) {
    crc = afterZeros(crc, segment.size) ^ segment.crc;
    size += segment.size;
  }
  // An empty final block, the checksum and the length.
  const trailer = Buffer.of(3, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  trailer.writeUInt32LE(crc >>> 0, 2);
  trailer.writeUInt32LE(size % 2 ** 32, 6);
  return trailer;
}

// A CRC is a remainder of polynomials, with x⁰ in the top bit. Appending n bytes multiplies it by x^(8n).
const POLYNOMIAL = 0xedb88320;
const X_TO_THE_8 = 0x00800000;

function afterZeros(crc: number, bytes: number): number {
  let result = crc;
  for (let rest = bytes, power = X_TO_THE_8; rest > 0; rest = Math.floor(rest / 2), power = multiply(power, power)) {
    if (rest % 2 === 1) result = multiply(result, power);
  }
  return result;
}

function multiply(a: number, b: number): number {
  let product = 0;
  for (let bit = 31, term = b; bit >= 0; bit--, term = (term >>> 1) ^ (term & 1 ? POLYNOMIAL : 0)) {
    if ((a >>> bit) & 1) product ^= term;
  }
  return product;
}
