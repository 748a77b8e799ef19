// Treats values as Perl does, because scripts that were written for Catmandu count on that.
import { UserError } from '../support/errors.ts';
import type { DataRecord, Value } from '../support/record.ts';

const MAX_COPY = 2_000_000;
const NUMBER = /^\s*[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?\s*$/;
const VISIBLE = /[^\p{White_Space}]/u;

/** The text of a string or number. Anything else has none. */
export function textOf(value: Value | undefined): string | undefined {
  if (typeof value === 'string') return value;
  if (typeof value !== 'number') return undefined;
  if (Number.isInteger(value) && Math.abs(value) < 2 ** 64) return String(value);
  const rounded = Number(value.toPrecision(15));
  const tiny = rounded !== 0 && Math.abs(rounded) < 1e-4;
  return (tiny || Math.abs(rounded) >= 1e15 ? rounded.toExponential() : String(rounded)).replace(
    /e([+-])(\d)$/,
    'e$10$2',
  );
}

/** Gives text for any value: booleans are 1 and 0, null is empty, and lists and objects are JSON. */
export function asText(value: Value | undefined): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'boolean') return value ? '1' : '0';
  return textOf(value) ?? (value ? JSON.stringify(value) : '');
}

export function isNumber(value: Value | undefined): boolean {
  return typeof value === 'number' || (typeof value === 'string' && NUMBER.test(value));
}

/** The number that a value starts with, else 0. */
export function asNumber(value: Value | undefined): number {
  return typeof value === 'number' ? value : Number.parseFloat(asText(value)) || 0;
}

const { charCodeAt } = String.prototype;

/** Does as `text.charCodeAt`, which V8 looks up slowly in code that meets strings of many internal forms. */
export function codeAt(text: string, index: number): number {
  return charCodeAt.call(text, index);
}

export function isBlank(text: string): boolean {
  if (text === '' || text === ' ') return true;
  const first = codeAt(text, 0);
  return (first <= 32 || first >= 127) && !VISIBLE.test(text);
}

/** Orders by code point, where `<` orders by UTF-16 unit. */
export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    if (a.charCodeAt(i) !== b.charCodeAt(i)) return (a.codePointAt(i) ?? 0) - (b.codePointAt(i) ?? 0);
  }
  return a.length - b.length;
}

export function sortedKeys(object: DataRecord): string[] {
  return Object.keys(object).sort(compareText);
}

const SURROGATE = /[\ud800-\udfff]/;

/** Gives the text, or a list of its characters, so that `length` and `slice` count code points. */
export function characters(text: string): string | string[] {
  return SURROGATE.test(text) ? [...text] : text;
}

export function sliceText(text: string, start: number, end?: number): string {
  const part = characters(text).slice(start, end);
  return typeof part === 'string' ? part : part.join('');
}

/** Reads a key that may come from a script or a record, and so must not reach the prototype. */
export function getKey(object: DataRecord, key: string): Value | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

export function setKey(object: DataRecord, key: string, value: Value): void {
  if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
}

/** Makes an object from a list in which keys and values alternate. */
export function objectFromPairs(items: readonly Value[]): DataRecord {
  const object: DataRecord = {};
  for (let i = 0; i < items.length; i += 2) setKey(object, asText(items[i]), items[i + 1] ?? null);
  return object;
}

/** Replaces an object's content in place, so that whatever refers to the object sees the change. */
export function replaceContent(object: DataRecord, content: DataRecord): void {
  if (object === content) return;
  for (const key of Object.keys(object)) delete object[key];
  for (const key of Object.keys(content)) setKey(object, key, content[key] as Value);
}

let copied = 0;

export function clone<T extends Value>(value: T): T {
  if (typeof value !== 'object') return value;
  copied = 0;
  return copy(value) as T;
}

/** Does as `clone`, with the same limit, but gives back the list itself if no item needs copying. */
export function cloneItems(list: Value[]): Value[] {
  return list.length < MAX_COPY && !list.some((item) => typeof item === 'object') ? list : clone(list);
}

function copy(value: Value): Value {
  // A record copied into itself doubles each time, and would soon take all memory.
  if (++copied > MAX_COPY) throw new UserError(`One copy may hold at most ${MAX_COPY} values.`);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    const list: Value[] = [];
    for (let i = 0; i < value.length; i++) list.push(copy(value[i] as Value));
    return list;
  }
  const object: DataRecord = {};
  for (const key in value) setKey(object, key, copy(value[key] as Value));
  return object;
}

/** Does as `Array.filter`. V8 may give that one's result another layout, which spreads and slows all lists. */
export function filtered<Item>(list: readonly Item[], keeps: (item: Item, index: number) => boolean): Item[] {
  const kept: Item[] = [];
  for (let i = 0; i < list.length; i++) if (keeps(list[i] as Item, i)) kept.push(list[i] as Item);
  return kept;
}
