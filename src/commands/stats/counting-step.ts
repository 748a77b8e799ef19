import { compileMarcPath, type Field, type MarcPath } from '../../fix/marc/path.ts';
import { compilePath } from '../../fix/path.ts';
import { asText } from '../../fix/values.ts';
import type { Mapping } from '../../mapping/mapping.ts';
import { NO_DOCUMENT, type Step, type StepDefinition } from '../../pipeline/step.ts';
import { UserError } from '../../support/errors.ts';
import { type DataRecord, isObject, type Value } from '../../support/record.ts';
import { isPicaField, picaPath } from '../convert/flat.ts';
import { Counts, type Entry } from './tally.ts';

interface Counting {
  /** The path whose values are counted. Without one, every field is counted. */
  path?: string;
  /** Whether the user's scripts run first. */
  isFixed: boolean;
}

export interface Counted {
  entries: Entry[];
  /** How many records had a value at the path. */
  filled: number;
  /** The fields that were seen before any record had a value at the path. They serve to suggest a better path. */
  otherFields: string[];
}

/** Counts records as they are, or as the scripts leave them. A batch's output is its `Counted`, in JSON. */
function create(mapping: Mapping, { path, isFixed }: Counting): Step {
  const counts = new Counts();
  const valuesOf = path === undefined ? undefined : valuesAt(path);
  let filled = 0;
  let otherFields: Set<string> | undefined = new Set();

  const countFields = (record: DataRecord): void => {
    // The fields are gathered first, so that a record that fails halfway adds nothing.
    const found: [string, string | undefined][] = [];
    eachField(record, (name, value) => found.push([name, value]));
    for (const [name, value] of found) {
      if (value === undefined) counts.countOf(name);
      else counts.add(name, value);
    }
  };
  const countValues = (record: DataRecord, values: string[]): void => {
    for (const value of values) counts.add(value);
    if (values.length > 0) {
      filled++;
      otherFields = undefined;
    } else if (otherFields) eachField(record, (name) => otherFields?.add(name));
  };
  return {
    ...NO_DOCUMENT,
    run(record) {
      const fixed = mapping.fix(record);
      if (!fixed) return { outcome: 'rejected' };
      counts.nextRecord();
      if (valuesOf) countValues(fixed, valuesOf(fixed));
      // The reader copies the 001 to `_id`, which is not a field of the source.
      else countFields(!isFixed && taggedFields(fixed) ? withoutId(fixed) : fixed);
      return { outcome: 'mapped' };
    },
    endBatch() {
      const counted: Counted = { entries: counts.take(), filled, otherFields: [...(otherFields ?? [])] };
      filled = 0;
      otherFields?.clear();
      return JSON.stringify(counted);
    },
  };
}

function withoutId({ _id, ...rest }: DataRecord): DataRecord {
  return rest;
}

const countingStep: StepDefinition<Counting> = { module: 'commands/stats/counting-step', create };
export default countingStep;

/** An undefined value means that the field is present but empty. */
type Visit = (name: string, value: string | undefined) => void;

const MARC_PATH = /^([0-9A-Z*.]{3}|\w{3}(?=\$))(\[[^,]?,?[^,]?\])?[$\w^-]*(\/\d+(-\d+)?)?$/;

/** Visits each value of a record, under the path by which it is reached. */
function eachField(record: DataRecord, visit: Visit): void {
  const fields = taggedFields(record);
  for (const field of fields ?? []) visitTagged(field, visit);
  for (const [key, value] of Object.entries(record)) {
    if (!fields || key !== 'record') visitNested(segmentOf(key), value, visit);
  }
}

/** The fields of a MARC or PICA+ record. Other records may have a `record` of their own kind. */
function taggedFields({ record }: DataRecord): Field[] | undefined {
  return Array.isArray(record) && record.length > 0 && record.every(isTagged) ? record : undefined;
}

function isTagged(field: Value): field is Field {
  if (!Array.isArray(field) || typeof field[0] !== 'string') return false;
  return field.length % 2 === 1 ? field.length >= 3 : isPicaField(field);
}

function visitTagged(field: Field, visit: Visit): void {
  // MARC has two indicators before its subfields, and PICA+ one occurrence.
  const start = field.length % 2 === 1 ? 3 : 2;
  const tag = field[0] as string;
  visit(tag, wholeText(field, start));
  if (field.length === 5 && field[3] === '_') return;
  for (let i = start; i < field.length; i += 2) visit(`${tag}$${asText(field[i])}`, asText(field[i + 1]));
}

function wholeText(field: Field, start: number): string {
  let text = asText(field[start + 1]);
  for (let i = start + 3; i < field.length; i += 2) text += ` ${asText(field[i])}`;
  return text;
}

function visitNested(path: string, value: Value, visit: Visit): void {
  if (Array.isArray(value)) {
    if (value.length === 0) visit(`${path}.*`, undefined);
    for (const item of value) visitNested(`${path}.*`, item, visit);
  } else if (isObject(value)) {
    const entries = Object.entries(value);
    if (entries.length === 0) visit(path, undefined);
    for (const [key, item] of entries) visitNested(`${path}.${segmentOf(key)}`, item, visit);
  } else visit(path, isEmpty(value) ? undefined : String(value));
}

/** Whether a value is empty. A table has every column in every row, so an empty cell must not count as filled. */
function isEmpty(value: Value): boolean {
  return value === null || value === '';
}

function segmentOf(key: string): string {
  return key.replace(/[./]/g, '\\$&');
}

/** Gives a record's values at a Fix path or, if it has none there, at the MARC or PICA+ path that is written the same. */
export function valuesAt(path: string): (record: DataRecord) => string[] {
  const fixPath = compilePath(path);
  if (fixPath.segments.length === 0) throw new UserError('Give --values a path, such as 260a or title.');
  const inPica = picaPath(path);
  const marcPath = MARC_PATH.test(path) ? marcPathOf(path) : undefined;
  return (record) => {
    // A column's name may hold a full stop.
    const found = Object.hasOwn(record, path) ? [record[path] as Value] : fixPath.get(record);
    const fields = found.length === 0 ? taggedFields(record) : undefined;
    if (!fields) return found.flatMap(textsOf);
    if (inPica && fields.every(isPicaField)) {
      return inPica.subfields(record).flatMap((texts) => (inPica.codes.length === 1 ? texts : texts.join(' ')));
    }
    if (marcPath) return fields.flatMap((field) => (marcPath.matches(field) ? marcValues(marcPath, field) : []));
    const values: string[] = [];
    for (const field of fields) visitTagged(field, (name, value = '') => name === path && values.push(value));
    return values;
  };
}

/** Parses a MARC path. It gives nothing for a name such as `ISBN-13`, which only begins like one. */
function marcPathOf(path: string): MarcPath | undefined {
  try {
    return compileMarcPath(path);
  } catch (error) {
    if (/^\d{3}/.test(path)) throw error;
    return undefined;
  }
}

function textsOf(value: Value): string[] {
  if (Array.isArray(value)) return value.flatMap(textsOf);
  if (isObject(value)) return Object.keys(value).length > 0 ? [JSON.stringify(value)] : [];
  return isEmpty(value) ? [] : [String(value)];
}

/** Gives a field's values at a path: each subfield if the path has one code, as in `260a`, or else one text. */
function marcValues(path: MarcPath, field: Field): string[] {
  if (path.codes?.length === 1) return path.subfields(field).flatMap((value) => path.cut(asText(value)) ?? []);
  const text = path.codes === undefined ? path.cut(wholeText(field, 3)) : path.text(field, ' ');
  return text === undefined ? [] : [text];
}
