import { isAscii, isUtf8 } from 'node:buffer';
import { UserError, type Warn } from '../../support/errors.ts';
import { LEADER_LENGTH, numberAt } from './syntax.ts';

interface Encoded {
  bytes: Buffer;
  /** A repaired record was encoded twice as a whole, and parts of it may have been more often. */
  encoding: 'ascii' | 'utf-8' | 'repaired utf-8' | 'marc-8';
}

/** Leader/09 is "a" for UTF-8 and blank for MARC-8, but many systems leave it blank whatever they write. */
export function withEncoding(bytes: Buffer, warn: Warn): Encoded {
  const saysUtf8 = bytes[9] === 0x61;
  if (isAscii(bytes)) {
    return { bytes, encoding: saysUtf8 || !(bytes.includes(0x1b) || bytes.includes('&#x')) ? 'ascii' : 'marc-8' };
  }
  if (!isUtf8(bytes)) {
    if (saysUtf8) throw new UserError('its leader says UTF-8, but its bytes are not; export the file again as UTF-8');
    return { bytes, encoding: 'marc-8' };
  }
  if (saysUtf8 && numberAt(bytes, 0, 5) === bytes.length) return { bytes, encoding: 'utf-8' };

  // Accented Latin in MARC-8 is all but never valid UTF-8. Another script in the upper half can be, by chance.
  const text = bytes.toString();
  if (!saysUtf8 && /\x1b\$?[)-]/.test(text)) return { bytes, encoding: 'marc-8' };
  const leader = text.slice(0, LEADER_LENGTH);
  if (!saysUtf8) warn('The leader says MARC-8, but the text is UTF-8 and was read as that', leader);
  const once = utf8Within(text);
  if (!once) return { bytes, encoding: 'utf-8' };
  warn('Text that was encoded as UTF-8 twice was repaired', leader);
  return { bytes: once, encoding: 'repaired utf-8' };
}

export function decodeRepeatedUtf8(text: string): string {
  const bytes = utf8Within(text);
  return bytes ? decodeRepeatedUtf8(bytes.toString()) : text;
}

/** The UTF-8 bytes that were mistaken for Latin-1 to give this text, if it can have come about so. */
function utf8Within(text: string): Buffer | undefined {
  if (/[^\0-\xff]/.test(text)) return undefined;
  const bytes = Buffer.from(text, 'latin1');
  return isUtf8(bytes) && !isAscii(bytes) ? bytes : undefined;
}
