// This replaces node:buffer and the global Buffer. The import names a file, since plain "buffer" means Node’s own.
import buffer from 'buffer/index.js';

export const { Buffer } = buffer;

const UTF8 = new TextDecoder('utf-8', { fatal: true });

export function isAscii(bytes: Uint8Array): boolean {
  return bytes.every((byte) => byte < 0x80);
}

export function isUtf8(bytes: Uint8Array): boolean {
  try {
    UTF8.decode(bytes);
    return true;
  } catch {
    return false;
  }
}
