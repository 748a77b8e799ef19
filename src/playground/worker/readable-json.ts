import { marcFields } from '../../formats/marc.ts';
import type { DataRecord } from '../../support/record.ts';

/** Writes one record as an object, and several as a list. */
export function readableJson(records: DataRecord[]): string {
  const texts = records.map(readableRecord);
  return texts.length > 1 ? `[\n${indented(texts.join(',\n'))}\n]\n` : texts.map((text) => `${text}\n`).join('');
}

/** Writes a record with its MARC last, one field to a line, so that what a script has added is seen first. */
function readableRecord(record: DataRecord): string {
  const fields = marcFields(record);
  if (!fields?.length) return JSON.stringify(record, null, 2);
  const { record: _, ...others } = record;
  const members = Object.entries(others).map(
    ([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value, null, 2)}`,
  );
  const lines = fields.map((field) => `[${field.map((part) => JSON.stringify(part)).join(', ')}]`);
  return `{\n${indented([...members, `"record": [\n${indented(lines.join(',\n'))}\n]`].join(',\n'))}\n}`;
}

function indented(text: string): string {
  return `  ${text.replaceAll('\n', '\n  ')}`;
}
