// In Aleph sequential, each line has a system number, a tag, two indicators, a letter for the script, and the field.

import type { Warn } from '../support/errors.ts';
import type { DataRecord, MarcField } from '../support/record.ts';
import { addSubfields, internTag, isControlField, isControlTag, leaderOf, numberAt, tagAt } from './marc.ts';
import { asBuffer, LineSplitter, type RawRecord, type Reader, readLines, type StartsRecord } from './reader.ts';
import { checkReadsBack, fieldsToWrite, joinSubfields, plainWriter, unwritable } from './writable.ts';

const FORMAT = 'Aleph sequential';
const NUMBER_LENGTH = 9;
const CONTENT_COLUMN = 18;
const LINE = /^\d{9} \w{3}.. [A-Za-z](?: |$)/s;

/** Aleph's FMT codes, each with the leader/06-07 that it stands for. Any other record is a book, BK. */
const FORMAT_CODES = {
  SE: /^a[bis]/,
  MP: /^[ef]/,
  MU: /^[cdij]/,
  CF: /^m/,
  VM: /^[gkor]/,
  MX: /^p/,
  AU: /^z/,
  HO: /^[uvxy]/,
};

export const alephReader: Reader = {
  title: FORMAT,
  recognises: (head: Buffer) => LINE.test(head.toString().trimStart()),
  splitter: () => new LineSplitter(recordStarts()),

  parse(raw: RawRecord, warn: Warn): DataRecord {
    const record = readLines(raw, '000000001 24510 L $$aTitle', warn, (line) => readField(line, warn));
    return { _id: systemNumber(raw) ?? '', record };
  },

  identify: systemNumber,
};

export const alephWriter = plainWriter((record) => {
  const fields = fieldsToWrite(record, FORMAT);
  const id = String(record._id ?? '').trim();
  if (!/^\d{1,9}$/.test(id)) {
    throw unwritable(FORMAT, `its _id "${id}" is not a system number of up to 9 digits; set one with --fix`);
  }
  // Catmandu starts a record at FMT, and would run records without it together.
  if (!fields.some(([tag]) => tag === 'FMT')) fields.unshift(['FMT', ' ', ' ', '_', formatCode(leaderOf(fields))]);
  return fields.map((field) => fieldLine(id.padStart(NUMBER_LENGTH, '0'), field)).join('');
});

function formatCode(leader: string): string {
  return Object.entries(FORMAT_CODES).find(([, type]) => type.test(leader.slice(6, 8)))?.[0] ?? 'BK';
}

function systemNumber({ bytes }: RawRecord): string | undefined {
  return /^\d{9}(?= )/.exec(asBuffer(bytes).toString('latin1', 0, NUMBER_LENGTH + 1))?.[0];
}

function recordStarts(): StartsRecord {
  let current = -1;
  let seen: string[] = [];
  return (bytes, start) => {
    const number = numberAt(bytes, start, NUMBER_LENGTH);
    // A line without a system number joins the record before it, which is then reported as broken.
    if (Number.isNaN(number)) return false;
    const tag = tagAt(bytes, start + NUMBER_LENGTH + 1);
    // Two versions of a record may follow one another under one number.
    const starts = number !== current || seen.includes(tag);
    if (starts) seen = [];
    if (tag === 'FMT' || tag === 'LDR') seen.push(tag);
    current = number;
    return starts;
  };
}

function readField(line: string, warn: Warn): MarcField | undefined {
  if (!LINE.test(line)) return undefined;
  const tag = internTag(line.slice(10, 13));
  const field: MarcField = [tag, line.charAt(13), line.charAt(14)];
  const content = line.slice(CONTENT_COLUMN);
  if (isControlTag(tag) ? !content.startsWith('$$') : content !== '' && !content.includes('$$')) {
    field.push('_', isControlTag(tag) ? content.replaceAll('^', ' ') : content);
    return field;
  }
  if (!content.includes('$$$')) return addSubfields(field, content, 0, '$$', warn);
  // In "US$$$b" the first dollar is part of the value.
  return addSubfields(field, content.replace(/\$\$(?!\$)/g, '\n'), 0, '\n', warn);
}

function fieldLine(number: string, field: MarcField): string {
  const [tag, ind1, ind2, , value = ''] = field;
  const plain = isControlTag(tag) ? value.replaceAll(' ', '^') : value;
  const line = `${number} ${tag}${ind1}${ind2} L ${isControlField(field) ? plain : joinSubfields(field, '$$')}`;
  if (/[\r\n]/.test(line)) throw unwritable(FORMAT, `field ${tag} holds a line break`);
  // A ^ that is already in a control field stands for a blank too, so reading it back as one is no change.
  const meant: MarcField =
    isControlField(field) && isControlTag(tag) ? [tag, ind1, ind2, '_', value.replaceAll('^', ' ')] : field;
  checkReadsBack(meant, FORMAT, (warn) => readField(line, warn));
  return `${line}\n`;
}
