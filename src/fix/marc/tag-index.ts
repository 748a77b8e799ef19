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
/** For each tag, the position after its last field; 0 if the record lacks it. */
const ends = new Int32Array(OTHER + 1);

let lastTag: Value | undefined;
let lastNumber = OTHER;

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
  /** The number of the tag, if there is just one; else -1. */
  private readonly only: number;

  /** In a tag, `*` stands for any character. */
  constructor(tags: readonly string[]) {
    for (const tag of tags) this.add(tag);
    const first = this.members.indexOf(1);
    this.only = first === this.members.lastIndexOf(1) ? first : -1;
  }

  private add(tag: string): void {
    if (tag.includes('*') && /^[\d*]{3}$/.test(tag)) {
      for (const character of '0123456789X') this.add(tag.replace('*', character));
      return;
    }
    this.members[numberOf(tag)] = 1;
  }

  /** Whether the set has a tag of three digits. For any other tag it cannot tell, and gives nothing. */
  has(tag: Value | undefined): boolean | undefined {
    // Inside `marc_each`, one statement after another asks about the same tag.
    if (tag !== lastTag) {
      lastNumber = numberOf(tag);
      lastTag = tag;
    }
    return lastNumber === OTHER ? undefined : this.members[lastNumber] === 1;
  }

  /** The position of the first field from `start` on that may have one of the tags; else the number of fields. */
  next(fields: readonly Value[], start: number): number {
    if (fields.length < MIN_FIELDS) return start;
    if ((fields !== indexed || fields.length !== count) && !index(fields)) return start;
    const { members, only } = this;
    const tags = numbers;
    const end = only < 0 ? fields.length : (ends[only] as number);
    for (let i = start; i < end; i++) if (members[tags[i] as number] === 1) return i;
    return fields.length;
  }
}

function index(fields: readonly Value[]): boolean {
  if (fields !== watched?.record) return false;
  for (let i = 0; i < count; i++) ends[numbers[i] as number] = 0;
  if (fields.length > numbers.length) numbers = new Uint16Array(2 * fields.length);
  indexed = fields;
  count = fields.length;
  for (let i = 0; i < fields.length; i++) {
    const field = fields[i];
    const number = Array.isArray(field) ? numberOf(field[0]) : OTHER;
    numbers[i] = number;
    ends[number] = i + 1;
  }
  return true;
}

function numberOf(tag: Value | undefined): number {
  if (typeof tag !== 'string' || tag.length !== 3) return OTHER;
  const a = tag.charCodeAt(0) - 48;
  const b = tag.charCodeAt(1) - 48;
  const c = tag.charCodeAt(2) - 48;
  return a >>> 0 > 9 || b >>> 0 > 9 || c >>> 0 > 9 ? OTHER : a * 100 + b * 10 + c;
}
