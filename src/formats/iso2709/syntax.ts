import type { Warn } from '../../support/errors.ts';
import type { MarcField } from '../../support/record.ts';
import { addSubfields } from '../marc.ts';
import { isControlTag } from '../tags.ts';

export const RECORD_END = '\x1d';
export const FIELD_END = '\x1e';
export const DELIMITER = '\x1f';
export const LEADER_LENGTH = 24;
/** A directory entry has a tag, four digits for the field's length and five for its position. */
export const ENTRY_LENGTH = 12;

/** Reads a decimal number, and gives NaN unless the bytes are all digits. */
export function numberAt(bytes: Uint8Array, at: number, width: number): number {
  let number = 0;
  for (let i = at; i < at + width; i++) {
    const digit = (bytes[i] as number) - 0x30;
    number = digit >= 0 && digit <= 9 ? number * 10 + digit : Number.NaN;
  }
  return number;
}

/** Parses the text of one field, which is given without its terminator. */
export function readField(tag: string, text: string, warn: Warn): MarcField {
  const first = text.indexOf(DELIMITER);
  // Local systems have control fields with other tags, and Danish MARC has subfields in its 001.
  if (isControlTag(tag) ? first !== 2 : first < 0 && text.length !== 2) return [tag, ' ', ' ', '_', text];
  if (first !== 0 && first !== 1) return addSubfields([tag, text.charAt(0), text.charAt(1)], text, 2, DELIMITER, warn);
  warn('A field lacks an indicator, which was read as blank', tag);
  return addSubfields([tag, first === 1 ? text.charAt(0) : ' ', ' '], text, first, DELIMITER, warn);
}
