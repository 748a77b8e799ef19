// MARC-in-JSON: {"leader": "...", "fields": [{"001": "7"}, {"245": {"ind1": "1", "ind2": "0", "subfields": [...]}}]}

import { UserError, type Warn } from '../../support/errors.ts';
import { type DataRecord, isObject, type MarcField, type Value } from '../../support/record.ts';
import { quote } from '../../support/serialiser.ts';
import { internTag, isControlField, marcRecord } from '../marc.ts';
import { asBuffer, type RawRecord, type Reader } from '../reader.ts';
import { fieldsToWrite, plainWriter, splitLeader } from '../writable.ts';
import { jsonReader, parseObject } from './json.ts';

const FORMAT = 'MARC-in-JSON';

export const mijReader: Reader = {
  title: FORMAT,

  recognises(head: Buffer): boolean {
    if (!jsonReader.recognises(head)) return false;
    const text = head.toString('latin1');
    return (/"leader"\s*:\s*"/.test(text) ? /"fields"\s*:\s*\[/ : /"fields"\s*:\s*\[\s*\{\s*"\d{3}"\s*:/).test(text);
  },

  splitter: jsonReader.splitter,

  parse(raw: RawRecord, warn: Warn): DataRecord {
    const { leader, fields } = parseObject(raw);
    if (!Array.isArray(fields)) throw new UserError('it has no list of "fields"; to read other JSON, use --from json');
    const read: MarcField[] = [];
    if (leader !== undefined && leader !== null) read.push(['LDR', ' ', ' ', '_', textIn('LDR', leader)]);
    for (const field of fields) {
      if (!isObject(field)) throw new UserError('one of its "fields" is not an object');
      for (const tag in field) read.push(readField(internTag(tag), field[tag], warn));
    }
    return marcRecord(read);
  },

  identify: ({ bytes }: RawRecord) => /"001"\s*:\s*"([^"\\\ufffd]+)"\s*\}/.exec(asBuffer(bytes).toString())?.[1],
};

/** Writes one record on each line, as Catmandu does. */
export const mijWriter = plainWriter((record) => {
  const [leader, fields] = splitLeader(fieldsToWrite(record, FORMAT), FORMAT);
  const start = leader === undefined ? '' : `"leader":${quote(leader)},`;
  return `{${start}"fields":[${fields.map(fieldJson).join(',')}]}\n`;
});

function readField(tag: string, content: Value | undefined, warn: Warn): MarcField {
  if (!isObject(content)) return [tag, ' ', ' ', '_', textIn(tag, content)];
  const { ind1, ind2, subfields } = content;
  if (!Array.isArray(subfields)) throw new UserError(`field ${tag} has no list of "subfields"`);
  const field: MarcField = [tag, textIn(tag, ind1) || ' ', textIn(tag, ind2) || ' '];
  for (const subfield of subfields) {
    if (!isObject(subfield)) throw new UserError(`a subfield of field ${tag} is not an object`);
    const start = field.length;
    for (const code in subfield) {
      if (field.length === start + 2) warn('A subfield has several keys, and each was read as a subfield', tag);
      if (code === '') warn('A subfield has no code', tag);
      field.push(code, textIn(tag, subfield[code]));
    }
  }
  return field;
}

function textIn(tag: string, value: Value | undefined): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'object' && value !== null) throw new UserError(`field ${tag} holds a list or object, not text`);
  return String(value ?? '');
}

// Writes a field as JSON by joining text, which is several times faster than building objects with numeric keys.
function fieldJson(field: MarcField): string {
  const [tag, ind1, ind2, , value = ''] = field;
  if (isControlField(field) && ind1 === ' ' && ind2 === ' ') return `{${quote(tag)}:${quote(value)}}`;
  let subfields = '';
  for (let i = 3; i < field.length; i += 2)
    subfields += `${i > 3 ? ',' : ''}{${quote(field[i] as string)}:${quote(field[i + 1] as string)}}`;
  return `{${quote(tag)}:{"ind1":${quote(ind1)},"ind2":${quote(ind2)},"subfields":[${subfields}]}}`;
}
