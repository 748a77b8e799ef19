// A mapping looks through a record's fields dozens of times. So their tags are read once, into a list of numbers.
import type { DataRecord, Value } from '../../support/record.ts';

/** The number for any tag that is not three digits. */
const OTHER = 1000;
/** A list with fewer fields, such as the one inside `marc_each`, is quicker to search without an index. */
const MIN_FIELDS = 4;
const NONE: readonly Value[] = [];

/** The record that a script is running on, for as long as its fields can only change in ways that are noticed here. */
let watched: DataRecord | undefined;
let indexed = NONE;
let count = 0;
let numbers = new Uint16Array(256);

/** Lets the fields of a record be indexed. Another list of fields, or a longer one, is indexed anew. */
export function startIndexing(record: DataRecord): void {
  watched = record;
  indexed = NONE;
}

/** Must be called before a field is given another tag, or is replaced within its list. */
export function stopIndexing(): void {
  watched = undefined;
  indexed = NONE;
}

/** A set of tags that can be found quickly. It may hold too many, so a field that it finds must still be tested. */
export class TagSet {
  private readonly members = new Uint8Array(OTHER + 1);

  /** In a tag, `*` stands for any character. */
  constructor(tags: readonly string[]) {
    const add = (tag: string): void => {
      if (!/^[\d*]{3}$/.test(tag)) this.members[OTHER] = 1;
      else if (!tag.includes('*')) this.members[Number(tag)] = 1;
      else for (const character of '0123456789X') add(tag.replace('*', character));
    };
    for (const tag of tags) add(tag);
  }

  /** The position of the first field from `start` on that may have one of the tags; else the number of fields. */
  next(fields: readonly Value[], start: number): number {
    const { length } = fields;
    if (length < MIN_FIELDS || !((fields === indexed && length === count) || index(fields))) return start;
    const { members } = this;
    const tags = numbers;
    let i = start;
    while (i < length && members[tags[i] as number] === 0) i++;
    return i;
  }
}

function index(fields: readonly Value[]): boolean {
  if (fields !== watched?.record) return false;
  if (fields.length > numbers.length) numbers = new Uint16Array(2 * fields.length);
  for (let i = 0; i < fields.length; i++) {
    const field = fields[i];
    numbers[i] = Array.isArray(field) ? numberOf(field[0]) : OTHER;
  }
  indexed = fields;
  count = fields.length;
  return true;
}

function numberOf(tag: Value | undefined): number {
  if (typeof tag !== 'string' || tag.length !== 3) return OTHER;
  const a = tag.charCodeAt(0) - 48;
  const b = tag.charCodeAt(1) - 48;
  const c = tag.charCodeAt(2) - 48;
  return a >>> 0 > 9 || b >>> 0 > 9 || c >>> 0 > 9 ? OTHER : a * 100 + b * 10 + c;
}
