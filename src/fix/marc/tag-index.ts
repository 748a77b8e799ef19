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
let numbers = new Int32Array(256);
// Tags are taken in groups of 32. For each group, these hold a bit for every tag found, and its first and last field.
const found = new Int32Array(32);
const firsts = new Int32Array(32);
const lasts = new Int32Array(32);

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
  private readonly bits = new Int32Array(32);
  private readonly groups: number[] = [];

  /** In a tag, `*` stands for any character. */
  constructor(tags: readonly string[]) {
    for (const tag of tags) this.add(tag);
  }

  private add(tag: string): void {
    if (tag.includes('*') && /^[\d*]{3}$/.test(tag)) {
      for (const character of '0123456789X') this.add(tag.replace('*', character));
      return;
    }
    const number = numberOf(tag);
    if (this.bits[number >> 5] === 0) this.groups.push(number >> 5);
    (this.bits[number >> 5] as number) |= 1 << (number & 31);
  }

  /** The position of the first field from `start` on that may have one of the tags; else the number of fields. */
  next(fields: readonly Value[], start: number): number {
    return fields.length < MIN_FIELDS ? start : this.search(fields, start);
  }

  private search(fields: readonly Value[], start: number): number {
    if ((fields !== indexed || fields.length !== count) && !index(fields)) return start;
    if (start >= count || this.has(numbers[start] as number)) return start;
    const { bits, groups } = this;
    let next = count;
    for (let g = 0; g < groups.length; g++) {
      const group = groups[g] as number;
      if (((found[group] as number) & (bits[group] as number)) === 0) continue;
      const last = lasts[group] as number;
      for (let i = Math.max(start, firsts[group] as number); i <= last && i < next; i++) {
        if (this.has(numbers[i] as number)) next = i;
      }
    }
    return next;
  }

  private has(number: number): boolean {
    return (((this.bits[number >> 5] as number) >> (number & 31)) & 1) === 1;
  }
}

function index(fields: readonly Value[]): boolean {
  if (fields !== watched?.record) return false;
  if (fields.length > numbers.length) numbers = new Int32Array(2 * fields.length);
  found.fill(0);
  for (let i = 0; i < fields.length; i++) {
    const field = fields[i];
    const number = Array.isArray(field) ? numberOf(field[0]) : OTHER;
    const group = number >> 5;
    numbers[i] = number;
    if (found[group] === 0) firsts[group] = i;
    lasts[group] = i;
    (found[group] as number) |= 1 << (number & 31);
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
