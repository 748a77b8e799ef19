// Checks that the MARC writers share. A record that a format would change is refused, so that the user hears of it.

import { UserError, type Warn } from '../support/errors.ts';
import type { DataRecord, MarcField, Value } from '../support/record.ts';
import type { Serialiser } from '../support/serialiser.ts';
import { isControlField, marcFields } from './marc.ts';

/** A writer for a format in which records follow one another with nothing around them. */
export function plainWriter(write: (record: DataRecord) => string): Serialiser<DataRecord> {
  return { head: '', separator: '', tail: '', write };
}

export function unwritable(format: string, reason: string): UserError {
  return new UserError(`it cannot be written as ${format}: ${reason}`);
}

/** The record's fields as plain text. A script or a JSON file may have left numbers and gaps in them. */
export function fieldsToWrite(record: DataRecord, format: string): MarcField[] {
  const fields: Value[][] | undefined = marcFields(record);
  if (!fields?.length) throw unwritable(format, 'it has no MARC fields under "record"');
  return fields.map((parts) => {
    const field = parts.map((part) => {
      if (typeof part === 'object' && part !== null) throw unwritable(format, `field ${parts[0]} holds more than text`);
      const text = String(part ?? '');
      if (!text.isWellFormed()) throw unwritable(format, `field ${parts[0]} holds half of a Unicode character`);
      return text;
    }) as MarcField;
    if (!field[0]) throw unwritable(format, 'a field has no tag');
    field[1] ||= ' ';
    field[2] ||= ' ';
    if (field.length % 2 === 0) field.push('');
    // Older versions of Catmandu begin every data field with an empty subfield _.
    if (field.length > 5 && field[3] === '_' && field[4] === '') field.splice(3, 2);
    if (field[0] === 'LDR' && !isControlField(field)) throw unwritable(format, 'its leader has subfields');
    return field;
  });
}

/** Separates the leader from the other fields, for formats that write it apart. */
export function splitLeader(fields: MarcField[], format: string): [leader: string | undefined, others: MarcField[]] {
  const others = fields.filter((field) => field[0] !== 'LDR');
  if (fields.length - others.length > 1) throw unwritable(format, 'it has more than one leader');
  return [fields.find((field) => field[0] === 'LDR')?.[4], others];
}

export function joinSubfields(field: MarcField, delimiter: string, spell?: (value: string) => string): string {
  let text = '';
  for (let i = 3; i < field.length; i += 2) {
    const value = field[i + 1] as string;
    text += delimiter + field[i] + (spell ? spell(value) : value);
  }
  return text;
}

/** Throws if a field would read back differently, as subfield delimiters cannot represent every field. */
export function checkReadsBack(field: MarcField, format: string, read: (warn: Warn) => MarcField | undefined): void {
  if (!/^[0-9A-Za-z]{3}$/.test(field[0])) throw unwritable(format, `the tag "${field[0]}" is not 3 letters or digits`);
  const back = read(() => {});
  if (back?.length === field.length && back.every((part, i) => part === field[i])) return;
  throw unwritable(format, `field ${field[0]} ${flawOf(field, back)}`);
}

function flawOf(field: MarcField, back: MarcField | undefined): string {
  if (field[1].length > 1 || field[2].length > 1) return 'has an indicator of more than one character';
  if (field.some((part, i) => i > 2 && i % 2 === 1 && [...part].length !== 1)) {
    return 'has a subfield code that is not one character';
  }
  if (back && isControlField(back) !== isControlField(field)) {
    return `would be read back as a ${isControlField(back) ? 'control' : 'data'} field`;
  }
  return 'holds a character that the format reserves';
}
