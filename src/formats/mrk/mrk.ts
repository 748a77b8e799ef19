// MarcEdit's text form, which is the Library of Congress's MARCMaker: =245  10$aTitle
import type { Warn } from '../../support/errors.ts';
import type { DataRecord, MarcField } from '../../support/record.ts';
import { LineSplitter, readLines, type StartsRecord } from '../lines.ts';
import { addSubfields, isControlField, marcRecord } from '../marc.ts';
import { asBuffer, type RawRecord, type Reader } from '../reader.ts';
import { internTag, isControlTag, tagAt } from '../tags.ts';
import { checkReadsBack, fieldsToWrite, joinSubfields, plainWriter, splitLeader, unwritable } from '../writable.ts';
import { readMnemonics, writeMnemonics } from './mnemonics.ts';

const FORMAT = 'MarcEdit .mrk';
const LINE = /^=\w{3}(?: {2}| ?$)/;
const CONTENT_COLUMN = 6;

export const mrkReader: Reader = {
  title: FORMAT,
  recognises: (head: Buffer) => LINE.test(head.toString().trimStart()),
  splitter: () => new LineSplitter(recordStarts()),

  parse(raw: RawRecord, warn: Warn): DataRecord {
    let marc8 = false;
    const fields = readLines(raw, '=245  10$aTitle', warn, (line) => {
      const field = readField(line, marc8, warn);
      if (field?.[0] === 'LDR') marc8 = field[4]?.charAt(9) === ' ';
      return field;
    });
    return marcRecord(fields);
  },

  identify: ({ bytes }: RawRecord) =>
    /^=001 {2}([^\r\n{\ufffd]+)[\r\n]/m.exec(asBuffer(bytes).toString())?.[1]?.replaceAll('\\', ' '),
};

export const mrkWriter = plainWriter((record) => {
  const [leader, fields] = splitLeader(fieldsToWrite(record, FORMAT), FORMAT);
  if (leader === undefined) throw unwritable(FORMAT, 'it has no leader');
  // The file is written as UTF-8, so leader/09 must say so: MarcEdit takes the encoding from there.
  const unicode = leader.length === 24 ? `${leader.slice(0, 9)}a${leader.slice(10)}` : leader;
  const marc8 = unicode.charAt(9) === ' ';
  return `=LDR  ${writeMnemonics(unicode)}\n${fields.map((field) => fieldLine(field, marc8)).join('')}\n`;
});

/** A blank line alone does not end a record: a value that ends in a line break leaves one too. */
function recordStarts(): StartsRecord {
  let hasLeader = false;
  let hasNumber = false;
  return (bytes, start, afterBlank) => {
    const tag = bytes[start] === 0x3d ? tagAt(bytes, start + 1) : '';
    const leader = tag === 'LDR' || tag === '000';
    const starts = leader ? hasLeader || afterBlank : tag === '001' && hasNumber && afterBlank;
    if (starts) hasLeader = hasNumber = false;
    hasLeader ||= leader;
    hasNumber ||= tag === '001';
    return starts;
  };
}

function readField(line: string, marc8: boolean, warn: Warn): MarcField | undefined {
  if (!LINE.test(line)) return undefined;
  const tag = line.startsWith('=000') ? 'LDR' : internTag(line.slice(1, 4));
  const content = line.slice(CONTENT_COLUMN);
  const first = content.indexOf('$');
  if (isControlTag(tag) ? first !== 2 : first < 0 && content.length !== 2) {
    return [tag, ' ', ' ', '_', readMnemonics(content.replaceAll('\\', ' '), marc8, warn)];
  }
  if (first === 0 || first === 1) return undefined;
  const field = addSubfields([tag, indicator(content.charAt(0)), indicator(content.charAt(1))], content, 2, '$', warn);
  if (marc8 || content.includes('{')) {
    for (let i = 4; i < field.length; i += 2) field[i] = readMnemonics(field[i] as string, marc8, warn);
  }
  return field;
}

// Catmandu writes a blank as a forward slash.
function indicator(character: string): string {
  return character === '\\' || character === '/' ? ' ' : character;
}

function fieldLine(field: MarcField, marc8: boolean): string {
  const [tag, ind1, ind2, , value = ''] = field;
  const content = isControlField(field)
    ? writeMnemonics(value).replaceAll(' ', '\\')
    : (ind1 + ind2).replaceAll(' ', '\\') + joinSubfields(field, '$', writeMnemonics);
  const line = `=${tag}  ${content}`;
  checkReadsBack(field, FORMAT, (warn) => (/[\r\n]/.test(line) ? undefined : readField(line, marc8, warn)));
  return `${line}\n`;
}
