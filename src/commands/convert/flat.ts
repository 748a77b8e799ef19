// Records as flat fields, for the formats that cannot nest: a spreadsheet's columns and a Solr document.
import { compileMarcPath, type Field, fieldsOf } from '../../fix/marc/path.ts';
import { compilePath } from '../../fix/path.ts';
import { asText } from '../../fix/values.ts';
import { marcFields } from '../../formats/marc.ts';
import { type DataRecord, isObject, type Value } from '../../support/record.ts';
import type { Serialiser } from '../../support/serialiser.ts';

/** These separators are also those of the CSV export of search results. */
const BETWEEN_VALUES = ' | ';
const WITHIN_ITEM = '; ';
const MARC_PATH = /^(?:LDR|[\d*.]{3}|[A-Z][A-Z\d]{2})(?:\[[^\]]{1,3}\])?[$a-z\d^-]*(?:\/\d+(?:-\d+)?)?$/;
const PICA_TAG = /^[012]\d\d[A-Z@]$/;

export const UNFILLED = 'No record has a value for a name in --fields';

export type Scalar = string | number | boolean;
/** A field that came from a list of objects stays a list, with a gap for each object that lacks it. */
type Flat = Scalar | (Flat | undefined)[];
type FlatFields = Map<string, Flat>;

/** A record's fields apart from its MARC or PICA+. A key within a key is named `author.name`. */
export function ownFields(record: DataRecord): FlatFields {
  const fields: FlatFields = new Map();
  const isTagged = (marcFields(record) ?? picaFields(record)) !== undefined;
  for (const [name, value] of Object.entries(record)) if (name !== 'record' || !isTagged) flatten(value, name, fields);
  return fields;
}

function flatten(value: Value, name: string, fields: FlatFields): void {
  if (isObject(value)) {
    for (const [key, inner] of Object.entries(value)) flatten(inner, `${name}.${key}`, fields);
  } else if (!Array.isArray(value)) add(fields, name, value ?? '');
  // Nested lists, such as coordinates, mean nothing without their brackets, so they are written as JSON.
  else if (value.some(Array.isArray)) add(fields, name, JSON.stringify(value));
  else if (!value.some(isObject)) add(fields, name, value.map((item) => item ?? '') as Scalar[]);
  else {
    const lists = new Map<string, (Flat | undefined)[]>();
    value.forEach((item, place) => {
      const own: FlatFields = new Map();
      flatten(item, name, own);
      for (const [key, flat] of own) {
        const list = lists.get(key) ?? [];
        list[place] = flat;
        lists.set(key, list);
      }
    });
    for (const [key, list] of lists) add(fields, key, list);
  }
}

/** Adds a value to a field, keeping any earlier one: a key "a.b" gets the same name as `b` within `a`. */
function add(fields: FlatFields, name: string, flat: Flat): void {
  const earlier = fields.get(name);
  fields.set(name, earlier === undefined ? flat : [earlier, flat].flat());
}

/** A record's MARC or PICA+, by names such as `LDR`, `245$a` and `021A$a`, as `stats` has them. */
export function taggedSubfields(record: DataRecord): Map<string, string[]> {
  const subfields = new Map<string, string[]>();
  const pica = picaFields(record);
  for (const field of pica ?? marcFields(record) ?? []) {
    // PICA+ has one occurrence where MARC has two indicators.
    for (let i = pica ? 2 : 3; i < field.length; i += 2) {
      const name = field[i] === '_' ? String(field[0]) : `${field[0]}$${field[i]}`;
      const text = textOf(field[i + 1]);
      if (text && !subfields.get(name)?.push(text)) subfields.set(name, [text]);
    }
  }
  return subfields;
}

/** Gives one text for each field at a MARC path, with a space between its subfields. */
export function marcTexts(path: string): (record: DataRecord) => string[] {
  const source = compileMarcPath(path);
  return (record) => fieldsOf(record).flatMap((field) => (source.matches(field) && source.text(field, ' ')) || []);
}

/** Finds what a user means by a name: a key as it is spelt, a MARC or PICA+ path, a Fix path, or a flat field. */
export function valueAt(name: string): (record: DataRecord) => Value | Flat | undefined {
  const path = compilePath(name);
  const inMarc = MARC_PATH.test(name) ? marcTexts(name) : undefined;
  const inPica = picaPath(name);
  return (record) => {
    if (Object.hasOwn(record, name)) return record[name];
    if (inMarc && marcFields(record)) return inMarc(record);
    if (inPica && picaFields(record)) return inPica.subfields(record).map((texts) => texts.join(' '));
    const found = path.get(record);
    if (found.length > 0) return path.hasWildcard ? found : found[0];
    return name.includes('.') ? ownFields(record).get(name) : undefined;
  };
}

/** Writes any value as one text. An object becomes JSON. */
export function textOf(value: Value | Flat | undefined): string {
  if (!Array.isArray(value)) return isObject(value) ? JSON.stringify(value) : String(value ?? '');
  const items: (Value | Flat | undefined)[] = [...value];
  return items.map((item) => scalarsOf(item).join(WITHIN_ITEM)).join(BETWEEN_VALUES);
}

/** The values in any depth of lists, without the gaps and the empty ones. */
export function scalarsOf(value: Value | Flat | undefined): Scalar[] {
  if (Array.isArray(value)) return value.flatMap(scalarsOf);
  if (isObject(value)) return [JSON.stringify(value)];
  return value == null || value === '' ? [] : [value];
}

export function isPicaField(field: Value): field is Field {
  return Array.isArray(field) && field.length % 2 === 0 && PICA_TAG.test(asText(field[0]));
}

export function picaFields(record: DataRecord): readonly Field[] | undefined {
  const fields = fieldsOf(record);
  return fields.length > 0 && fields.every(isPicaField) ? fields : undefined;
}

interface PicaPath {
  /** The subfield codes. None means all subfields. */
  codes: string;
  /** Lists the chosen subfields of each field that has any of them. */
  subfields(record: DataRecord): string[][];
}

/** Parses a PICA+ path such as `021A`, `021A$a` or `021Aad`, and returns nothing for any other text. */
export function picaPath(path: string): PicaPath | undefined {
  const [tag, codes] = [path.slice(0, 4), path.slice(4).replaceAll('$', '')];
  if (!PICA_TAG.test(tag) || !/^\w*$/.test(codes)) return undefined;
  const chosen = (field: Field): string[] =>
    field.filter((_, i) => i > 2 && i % 2 === 1 && (!codes || codes.includes(asText(field[i - 1])))).map(asText);
  const subfields = (record: DataRecord): string[][] =>
    (picaFields(record) ?? [])
      .filter((field) => field[0] === tag)
      .map(chosen)
      .filter((texts) => texts.length > 0);
  return { codes, subfields };
}

/** One cell of a row. Columns with a rank are sorted by it, and come after the columns without one. */
export type Cell = [column: string, text: string, rank?: string];

/**
 * Writes each record's cells as a line of JSON. `tableOf` makes the table from these lines once all columns are known.
 * `order` lists the names of a model's fields.
 */
export function rowWriter(fields: string[] | undefined, order: string[] = []): Serialiser<DataRecord> {
  const chosen = fields?.map((name) => [name, valueAt(name)] as const);
  const ranks = new Map(order.map((name, place) => [name, String(place).padStart(6, '0')]));
  const cellsOf = (record: DataRecord): Cell[] => {
    if (chosen) return chosen.map(([name, find]) => [name, textOf(find(record))]);
    const cells = new Map<string, Cell>();
    for (const [name, flat] of ownFields(record)) {
      const rank = ranks.get(name.split('.', 1)[0] as string);
      cells.set(name, rank ? [name, textOf(flat), rank] : [name, textOf(flat)]);
    }
    for (const [name, texts] of taggedSubfields(record)) {
      // A script may have made a field of the same name.
      const column = cells.has(name) ? `record.${name}` : name;
      cells.set(column, [column, textOf(texts), name === 'LDR' ? '0' : name]);
    }
    return [...cells.values()];
  };
  return { head: '', separator: '', tail: '', write: (record) => `${JSON.stringify(cellsOf(record))}\n` };
}
