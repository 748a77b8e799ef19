import { READERS, WRITERS } from '../../src/formats/formats.ts';
import { readBatches } from '../../src/formats/read.ts';
import { UserError } from '../../src/support/errors.ts';
import { serialiseAll } from '../../src/support/serialiser.ts';

export const LEADER = '00000nam a2200000 a 4500';
export const control = (tag, value) => [tag, ' ', ' ', '_', value];

export function book(id, title = 'Tide tables', ...more) {
  return { _id: id, record: [control('LDR', LEADER), control('001', id), ['245', '1', '0', 'a', title], ...more] };
}

export const write = (format, records) => serialiseAll(WRITERS[format], records);

async function* chunksOf(bytes, sizes) {
  for (let at = 0, i = 0; at < bytes.length; i++) {
    const size = sizes[i % sizes.length];
    yield bytes.subarray(at, at + size);
    at += size;
  }
}

/** Reads a file as the pipeline does. Only a UserError may skip a record. */
export async function read(input, { from = undefined, sizes = [2 ** 19] } = {}) {
  const result = { records: [], skipped: [], warnings: [], rawRecords: [], files: [], format: '' };
  for await (const { file, format, rawRecords } of readBatches(
    'in',
    chunksOf(Buffer.from(input), sizes),
    typeof from === 'string' ? { format: from } : from,
  )) {
    result.format = format;
    if (!result.files.includes(file)) result.files.push(file);
    for (const raw of rawRecords) {
      result.rawRecords.push(raw);
      if (raw.deleted && raw.bytes.length === 0) continue;
      try {
        if (raw.fault) throw new UserError(raw.fault);
        result.records.push(READERS[format].parse(raw, (kind) => result.warnings.push(kind)));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        const at = raw.line ?? raw.offset;
        result.skipped.push({ id: READERS[format].identify(raw), at, reason: error.message });
      }
    }
  }
  return result;
}

export const idsOf = ({ records }) => records.map((record) => record._id);

/** A record without the lengths in its leader, which ISO 2709 works out afresh, or the FMT that Aleph puts first. */
export function withoutLengths({ record, ...rest }) {
  const blanked = (leader) => `00000${leader.slice(5, 12)}00000${leader.slice(17)}`;
  const fields = record[0]?.[0] === 'FMT' ? record.slice(1) : record;
  return { ...rest, record: fields.map((field) => (field[0] === 'LDR' ? control('LDR', blanked(field[4])) : field)) };
}

/** An ISO 2709 record from fields that have one character for each byte. */
export function iso2709(coding, fields) {
  const digits = (number, width) => String(number).padStart(width, '0');
  let directory = '';
  let data = '';
  for (const [tag, text] of fields) {
    directory += tag + digits(text.length + 1, 4) + digits(data.length, 5);
    data += `${text}\x1e`;
  }
  const base = 25 + directory.length;
  const leader = `${digits(base + data.length + 1, 5)}nam ${coding}22${digits(base, 5)} a 4500`;
  return Buffer.from(`${leader}${directory}\x1e${data}\x1d`, 'latin1');
}
