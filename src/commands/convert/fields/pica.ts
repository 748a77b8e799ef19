// PICA+ by the names that `stats` lists, for all that takes a field's name outside a script.
import { type Field, fieldsOf } from '../../../fix/marc/path.ts';
import { asText } from '../../../fix/values.ts';
import type { DataRecord, Value } from '../../../support/record.ts';

const TAG = /^[012]\d\d[A-Z@]$/;

export function isPicaField(field: Value): field is Field {
  return Array.isArray(field) && field.length % 2 === 0 && TAG.test(asText(field[0]));
}

export function picaFields(record: DataRecord): readonly Field[] | undefined {
  const fields = fieldsOf(record);
  return fields.length > 0 && fields.every(isPicaField) ? fields : undefined;
}

export interface PicaPath {
  /** Empty for all subfields. */
  codes: string;
  /** The subfields of each field that has any of them. */
  subfields(record: DataRecord): string[][];
}

/** Nothing unless it is a tag with any subfield codes, as `021A`, `021A$a` or `021Aad` are. */
export function picaPath(path: string): PicaPath | undefined {
  const [tag, codes] = [path.slice(0, 4), path.slice(4).replaceAll('$', '')];
  if (!TAG.test(tag) || !/^\w*$/.test(codes)) return undefined;
  const chosen = (field: Field): string[] =>
    field.filter((_, i) => i > 2 && i % 2 === 1 && (!codes || codes.includes(asText(field[i - 1])))).map(asText);
  const subfields = (record: DataRecord): string[][] =>
    (picaFields(record) ?? [])
      .filter((field) => field[0] === tag)
      .map(chosen)
      .filter((texts) => texts.length > 0);
  return { codes, subfields };
}
