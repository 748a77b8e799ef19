import { isAscii, isUtf8 } from 'node:buffer';
import { UserError, type Warn } from '../../support/errors.ts';
import type { DataRecord, MarcField } from '../../support/record.ts';
import { refuseIso2022Jp } from '../iso-2022-jp.ts';
import { marcRecord } from '../marc.ts';
import { decodeMarc8, isPlainMarc8 } from '../marc8.ts';
import { asBuffer, type RawRecord, type Reader } from '../reader.ts';
import { tagAt } from '../tags.ts';
import { Iso2709Splitter, skipFiller } from './split.ts';
import { ENTRY_LENGTH, FIELD_END, LEADER_LENGTH, numberAt, readField } from './syntax.ts';

const FIELD_END_BYTE = FIELD_END.charCodeAt(0);
/** Matches a field terminator inside a field, with the indicators that follow it. */
const STRAY_END = /\x1e(?:[ -~]{0,2}(?=\x1f))?/g;

export const iso2709Reader: Reader = {
  title: 'ISO 2709',

  recognises(head: Buffer): boolean {
    const text = head.toString('latin1', skipFiller(head, 0));
    // The second pattern finds a later record when the first is broken.
    return /^\d{5}[ -~]{7}\d{5}[^\n]{7}\w{3}\d{9}|\x1e\x1d\s{0,9}\d{5}[ -~]{7}\d{5}/.test(text);
  },

  splitter: () => new Iso2709Splitter(),

  parse(raw: RawRecord, warn: Warn): DataRecord {
    const { bytes, encoding } = withEncoding(asBuffer(raw.bytes), warn);
    const latin1 = bytes.toString('latin1');
    refuseIso2022Jp(latin1);
    const base = latin1.indexOf(FIELD_END) + 1;
    const entries = (base - 1 - LEADER_LENGTH) / ENTRY_LENGTH;
    if (entries < 0 || !Number.isInteger(entries) || !/^[\0-\x7f]{24}/.test(latin1)) {
      throw new UserError('it does not begin with a leader and a whole directory');
    }
    const bounds = boundsByDirectory(bytes, base) ?? boundsByTerminators(latin1, base, entries, warn);
    const fields: MarcField[] = [['LDR', ' ', ' ', '_', latin1.slice(0, LEADER_LENGTH)]];
    for (let i = 0; i < entries; i++) {
      const start = bounds[2 * i] as number;
      const end = bounds[2 * i + 1] as number;
      const raw = latin1.slice(start, end);
      const plain = encoding === 'ascii' || isPlainMarc8(raw);
      const tag = tagAt(bytes, LEADER_LENGTH + i * ENTRY_LENGTH);
      let text = plain || encoding === 'marc-8' ? raw : bytes.toString('utf8', start, end);
      if (latin1.indexOf(FIELD_END, start) !== end) {
        warn('A field holds the end of another; the subfields of both were kept under its tag', tag);
        text = text.replace(STRAY_END, '');
      }
      const field = readField(tag, text, warn);
      if (!plain && encoding !== 'utf-8') {
        const decode = encoding === 'marc-8' ? decodeMarc8 : decodeRepeatedUtf8;
        for (let at = 4; at < field.length; at += 2) field[at] = decode(field[at] as string, warn);
      }
      fields.push(field);
    }
    return marcRecord(fields);
  },

  identify({ bytes }: RawRecord): string | undefined {
    const [directory = '', ...fields] = asBuffer(bytes).toString('latin1', 0, 99_999).split(FIELD_END);
    const entries: string[] = directory.slice(LEADER_LENGTH).match(/.{12}/gs) ?? [];
    const index = entries.findIndex((entry) => entry.startsWith('001'));
    // A wrong identifier is worse than none, so the field must be whole and of the length that the directory gives.
    const id = index < fields.length - 1 ? fields[index] : undefined;
    return id && id.length + 1 === Number(entries[index]?.slice(3, 7)) && /^[ -~]+$/.test(id) ? id : undefined;
  },
};

/** Gives the start and end of each field, or nothing if the directory does not match the data exactly. */
function boundsByDirectory(bytes: Buffer, base: number): number[] | undefined {
  const bounds: number[] = [];
  let total = 0;
  for (let entry = LEADER_LENGTH; entry < base - 1; entry += ENTRY_LENGTH) {
    const length = numberAt(bytes, entry + 3, 4);
    const start = base + numberAt(bytes, entry + 7, 5);
    const end = start + length - 1;
    if (length === 0 || bytes[start - 1] !== FIELD_END_BYTE || bytes[end] !== FIELD_END_BYTE) return undefined;
    bounds.push(start, end);
    total += length;
  }
  return base + total + 1 === bytes.length ? bounds : undefined;
}

/** Finds fields by their terminators. Directories are wrong if they count characters, or overflow their digits. */
function boundsByTerminators(latin1: string, base: number, entries: number, warn: Warn): number[] {
  const bounds: number[] = [];
  let start = base;
  for (let end = latin1.indexOf(FIELD_END, start); end >= 0; end = latin1.indexOf(FIELD_END, start)) {
    bounds.push(start, end);
    start = end + 1;
  }
  const unfinished = start < latin1.length - 1;
  if (unfinished) bounds.push(start, latin1.length - 1);
  if (bounds.length !== 2 * entries) {
    throw new UserError(`its directory lists ${entries} fields, but it holds ${bounds.length / 2}`);
  }
  if (unfinished) throw new UserError('its last field has no end');
  warn('The lengths in a directory are wrong; the fields were found by their ends', latin1.slice(0, LEADER_LENGTH));
  return bounds;
}

interface Encoded {
  bytes: Buffer;
  /** "repaired utf-8" was encoded as UTF-8 twice. Some of its subfields may have been encoded more often still. */
  encoding: 'ascii' | 'utf-8' | 'repaired utf-8' | 'marc-8';
}

/** Leader/09 is "a" for UTF-8 and blank for MARC-8, but many systems leave it blank whatever they write. */
function withEncoding(bytes: Buffer, warn: Warn): Encoded {
  const saysUtf8 = bytes[9] === 0x61;
  if (isAscii(bytes)) {
    return { bytes, encoding: saysUtf8 || !(bytes.includes(0x1b) || bytes.includes('&#x')) ? 'ascii' : 'marc-8' };
  }
  if (!isUtf8(bytes)) {
    if (saysUtf8) throw new UserError('its leader says UTF-8, but its bytes are not; export the file again as UTF-8');
    return { bytes, encoding: 'marc-8' };
  }
  if (saysUtf8 && numberAt(bytes, 0, 5) === bytes.length) return { bytes, encoding: 'utf-8' };

  // MARC-8 with accents is almost never valid UTF-8, but a non-Latin set, chosen by an escape, can be so by chance.
  const text = bytes.toString();
  if (!saysUtf8 && /\x1b\$?[)-]/.test(text)) return { bytes, encoding: 'marc-8' };
  const leader = text.slice(0, LEADER_LENGTH);
  if (!saysUtf8) warn('The leader says MARC-8, but the text is UTF-8 and was read as that', leader);
  const once = utf8Within(text);
  if (!once) return { bytes, encoding: 'utf-8' };
  warn('Text that was encoded as UTF-8 twice was repaired', leader);
  return { bytes: once, encoding: 'repaired utf-8' };
}

function decodeRepeatedUtf8(text: string): string {
  const bytes = utf8Within(text);
  return bytes ? decodeRepeatedUtf8(bytes.toString()) : text;
}

/** If the text could be UTF-8 that was mistaken for Latin-1, gives the original bytes. */
function utf8Within(text: string): Buffer | undefined {
  if (/[^\0-\xff]/.test(text)) return undefined;
  const bytes = Buffer.from(text, 'latin1');
  return isUtf8(bytes) && !isAscii(bytes) ? bytes : undefined;
}
