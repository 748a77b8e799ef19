import type { MarcField } from '../../support/record.ts';
import { isControlField } from '../marc.ts';
import { checkReadsBack, fieldsToWrite, joinSubfields, plainWriter, splitLeader, unwritable } from '../writable.ts';
import { DELIMITER, FIELD_END, LEADER_LENGTH, RECORD_END, readField } from './syntax.ts';

const FORMAT = 'ISO 2709';
const MAX_FIELD_BYTES = 9_999;
const MAX_RECORD_BYTES = 99_999;

export const iso2709Writer = plainWriter((record) => {
  const [leader, fields] = splitLeader(fieldsToWrite(record, FORMAT), FORMAT);
  if (leader === undefined) throw unwritable(FORMAT, 'it has no leader');
  if (!/^[ -~]{24}$/.test(leader)) throw unwritable(FORMAT, `its leader "${leader}" is not 24 ASCII characters`);
  let directory = '';
  let data = '';
  let position = 0;
  for (const field of fields) {
    const text = fieldText(field) + FIELD_END;
    const length = Buffer.byteLength(text);
    if (length > MAX_FIELD_BYTES) throw tooLong(`field ${field[0]}`, length, MAX_FIELD_BYTES);
    directory += field[0] + digits(length, 4) + digits(position, 5);
    data += text;
    position += length;
  }
  const base = LEADER_LENGTH + directory.length + 1;
  const length = base + position + 1;
  if (length > MAX_RECORD_BYTES) throw tooLong('the record', length, MAX_RECORD_BYTES);
  // The parts of the leader that describe the file are set: lengths, "a" for UTF-8, and the directory's layout.
  const head = `${digits(length, 5)}${leader.slice(5, 9)}a22${digits(base, 5)}${leader.slice(17, 20)}4500`;
  return head + directory + FIELD_END + data + RECORD_END;
});

function fieldText(field: MarcField): string {
  const [tag, ind1, ind2, , value = ''] = field;
  const text = isControlField(field) ? value : ind1 + ind2 + joinSubfields(field, DELIMITER);
  if (/[^\0-\x7f]/.test(ind1 + ind2)) throw unwritable(FORMAT, `field ${tag} has an indicator that is not ASCII`);
  checkReadsBack(field, FORMAT, (warn) => (/[\x1d\x1e]/.test(text) ? undefined : readField(tag, text, warn)));
  return text;
}

function digits(number: number, width: number): string {
  return String(number).padStart(width, '0');
}

function tooLong(what: string, length: number, limit: number): Error {
  return unwritable(FORMAT, `${what} has ${length} bytes, and the limit is ${limit}; MARC-XML has no such limit`);
}
