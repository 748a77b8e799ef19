// PICA+, normalised (a record on each line) or plain (a field on each line): https://format.gbv.de/pica
import { UserError } from '../support/errors.ts';
import type { DataRecord } from '../support/record.ts';
import { asBuffer, LineSplitter, type RawRecord, type Reader, type Splitter, textOf } from './reader.ts';

const FIELD = /^([012]\d\d[A-Z@])(?:\/(\d{2,3}))? ([\x1f$ƒ])(.*)$/s;
const START = /^(?:#.*\s+)*[012]\d\d[A-Z@](?:\/\d{2,3})? [\x1f$ƒ]\w/;
const IDENTIFIER = /(?:^|[\n\x1e])003@ (?:\x1f|\$|ƒ)0([\w-]+)[\r\n\x1e]/;

export const picaReader: Reader = {
  title: 'PICA+',
  recognises: (head: Buffer) => START.test(head.toString().trimStart()),

  splitter(head: Buffer): Splitter {
    const isNormalised = head.includes(0x1e);
    const lines = new LineSplitter((_bytes, _start, afterBlank) => isNormalised || afterBlank);
    const records = (rawRecords: RawRecord[]): RawRecord[] => rawRecords.filter(({ bytes }) => !isComment(bytes));
    return { push: (chunk) => records(lines.push(withLineEnds(chunk))), end: () => records(lines.end()) };
  },

  parse(raw: RawRecord): DataRecord {
    const text = textOf(raw).trimEnd();
    const isNormalised = text.includes('\x1f');
    if (isNormalised && !text.endsWith('\x1e')) throw new UserError('its last field has no end, so it is cut short');
    const lines = isNormalised ? text.slice(0, -1).split('\x1e') : text.split(/\r?\n/);
    const record = lines.filter((line) => !line.startsWith('#')).map(fieldOf);
    const identifiers = record.filter(([tag]) => tag === '003@');
    if (identifiers.length > 1) throw new UserError('it has two fields 003@. Put an empty line between records');
    const [field = []] = identifiers;
    const id = field.find((_, i) => i > 2 && i % 2 === 1 && field[i - 1] === '0');
    return id === undefined ? { record } : { _id: id, record };
  },

  identify({ bytes }: RawRecord): string | undefined {
    const text = asBuffer(bytes).toString();
    // If several records ran together, it is not known which 003@ identifies this one.
    return text.split('003@ ').length === 2 ? IDENTIFIER.exec(text)?.[1] : undefined;
  },
};

/** Parses a field to `[tag, occurrence, code, value, ...]`, as Catmandu does. */
function fieldOf(line: string): string[] {
  const [, tag, occurrence = '', mark, rest = ''] = FIELD.exec(line) ?? [];
  // The plain form writes a dollar sign in a value as two.
  const subfields =
    mark === '$'
      ? rest.replace(/\$\$?/g, (signs) => (signs === '$' ? '\x1f' : '$')).split('\x1f')
      : rest.split(mark ?? '\x1f');
  if (tag === undefined || !subfields.every((subfield) => /^[A-Za-z0-9]/.test(subfield))) {
    throw new UserError(`${JSON.stringify(line.slice(0, 40))} is not a field like "021A $aTitle"`);
  }
  return [tag, occurrence, ...subfields.flatMap((subfield) => [subfield.charAt(0), subfield.slice(1)])];
}

/** Binary PICA+ ends each record with the byte 1D. With line breaks in its place, it is normalised PICA+. */
function withLineEnds(chunk: Buffer): Buffer {
  return chunk.includes(0x1d) ? Buffer.from(chunk.map((byte) => (byte === 0x1d ? 0x0a : byte))) : chunk;
}

function isComment(bytes: Uint8Array): boolean {
  return bytes[0] === 0x23 && !/^[^#\s]/m.test(asBuffer(bytes).toString());
}
