import { memoised } from '../support/cache.ts';
import { UserError } from '../support/errors.ts';
import { type DataRecord, expectManyKeys, isObject, type Value } from '../support/record.ts';
import { intern } from '../support/strings.ts';
import { clone, setKey, textOf } from './values.ts';

/** A `Change` returns this to take the value out of its list or object. */
export const REMOVE = Symbol('remove');

/** Gives the new value, or nothing to leave the old one. */
type Change = (value: Value) => Value | undefined | typeof REMOVE;

/** A statement that changes values, and never rejects the record. */
type Edit = (data: Value) => Value | undefined;

interface Segment {
  kind: 'key' | 'index' | '*' | '$first' | '$last' | '$append' | '$prepend';
  key: string;
  index: number;
  /** Whether every object inherits this key, such as `constructor`. Reading it then takes a slower check. */
  inherited: boolean;
}

const MAX_GAP = 100_000;
const LIST_KINDS = ['*', '$first', '$last', '$append', '$prepend'] as const;

/** An object under which paths name this many keys, as in `out.title`, is where a script gathers its results. */
const MANY_KEYS = 8;
const keysUnder = memoised((_: string) => new Set<string>(), 1000);

export const compilePath = memoised(parsePath, 1000);

function parsePath(text: string): Path {
  const keys = text
    .trim()
    .replace(/^\$[./]/, '')
    .split(/(?<!\\)[./]/);
  while (keys.at(-1) === '') keys.pop();
  return new Path(keys.map((key) => segment(intern(key.replace(/\\(?=[./])/g, '')))));
}

function segment(key: string): Segment {
  const isIndex = /^(?:0|[1-9][0-9]*)$/.test(key);
  const kind = isIndex ? 'index' : (LIST_KINDS.find((known) => known === key) ?? 'key');
  return { kind, key, index: isIndex ? Number(key) : 0, inherited: key in Object.prototype };
}

/**
 * A place in a record, such as `title`, `authors.*.name` or `subjects.$append`. Methods that write change the record
 * in place. They return a value only when it replaces the record itself, as a statement does.
 */
export class Path {
  readonly segments: readonly Segment[];
  /** How many segments come before the first `*`. */
  private readonly fixed: number;
  readonly hasWildcard: boolean;
  private readonly last: Segment | undefined;
  /**
   * Most paths are one or two keys, with or without one more segment. `key` is the last of those keys, and `outerKey`
   * the one before it, if any. They give a fast route.
   */
  private readonly key: string | undefined;
  private readonly outerKey: string | undefined;
  private readonly keyCount: number;
  /** The keys that paths name under `outerKey`, up to `MANY_KEYS`. */
  private readonly siblings: Set<string> | undefined;
  /** Whether the path is just those keys, or those and `$append`. */
  private readonly isShort: boolean;
  private readonly appends: boolean;

  constructor(segments: readonly Segment[]) {
    const wildcard = segments.findIndex(({ kind }) => kind === '*');
    this.segments = segments;
    this.hasWildcard = wildcard >= 0;
    this.fixed = this.hasWildcard ? wildcard : segments.length;
    this.last = segments.at(-1);
    this.appends = this.last?.kind === '$append';
    const other = segments.findIndex(({ kind, inherited }, at) => kind !== 'key' || inherited || at === 2);
    this.keyCount = other < 0 ? segments.length : other;
    this.key = segments[this.keyCount - 1]?.key;
    this.outerKey = segments[this.keyCount - 2]?.key;
    this.siblings = this.outerKey === undefined ? undefined : keysUnder(this.outerKey);
    if (this.siblings && this.siblings.size < MANY_KEYS) this.siblings.add(this.key as string);
    this.isShort = this.keyCount === segments.length - Number(this.appends);
  }

  get(data: Value): Value[] {
    const start = this.walk(data, this.fixed);
    if (start === undefined) return [];
    if (!this.hasWildcard) return [start];
    if (this.fixed === this.segments.length - 1) return Array.isArray(start) ? start.slice() : [];
    const values: Value[] = [];
    this.collect(start, this.fixed, this.segments.length, values);
    return values;
  }

  first(data: Value): Value | undefined {
    return this.hasWildcard ? this.get(data)[0] : this.walk(data, this.fixed);
  }

  some(data: Value, test: (value: Value) => boolean): boolean {
    if (this.hasWildcard) return this.get(data).some((value) => test(value));
    const value = this.walk(data, this.fixed);
    return value !== undefined && test(value);
  }

  /** Whether all values at the path pass the test. Unlike `Array.every`, it is false when there are none. */
  every(data: Value, test: (value: Value) => boolean): boolean {
    if (!this.hasWildcard) return this.some(data, test);
    const values = this.get(data);
    return values.length > 0 && values.every((value) => test(value));
  }

  /** Changes the values that are there. */
  update(data: Value, change: Change): Value | undefined {
    const last = this.last;
    if (last === undefined) {
      const changed = change(data);
      return changed === REMOVE ? null : changed;
    }
    const depth = this.segments.length - 1;
    if (this.fixed >= depth) updateIn(this.walk(data, depth), last, change);
    else for (const parent of this.parents(data)) updateIn(parent, last, change);
    return undefined;
  }

  /** Writes a value, making any parents that it lacks. */
  create(data: Value, value: Value): Value | undefined {
    const { key } = this;
    const parent = this.isShort ? this.parentOfKey(data) : undefined;
    if (key !== undefined && parent !== undefined) {
      const list = this.appends ? parent[key] : undefined;
      if (Array.isArray(list)) list.push(value);
      else if (list == null) parent[key] = this.appends ? [value] : value;
      return undefined;
    }
    const result = this.build(data, 0, value, undefined);
    return result === data ? undefined : result;
  }

  /** Writes as `create` does, but makes the new value from the old one. */
  createWith(data: Value, make: (old: Value | undefined) => Value): Value | undefined {
    const result = this.build(data, 0, null, make);
    return result === data ? undefined : result;
  }

  /** Writes a copy of the value wherever its parent exists. */
  set(data: Value, value: Value): Value | undefined {
    const last = this.last;
    if (last === undefined) return clone(value);
    if (this.isShort && this.key !== undefined && !this.appends && this.parentOfKey(data))
      return this.create(data, clone(value));
    for (const parent of this.parents(data)) {
      if (!Array.isArray(parent)) {
        if (isObject(parent) && (last.kind === 'key' || last.kind === 'index')) setKey(parent, last.key, clone(value));
      } else if (last.kind === '*') {
        for (let i = 0; i < parent.length; i++) parent[i] = clone(value);
      } else if (last.kind !== 'key') setItem(parent, indexToWrite(parent, last), clone(value));
    }
    return undefined;
  }

  remove(data: Value): undefined {
    if (this.last !== undefined) this.update(data, removal);
  }

  /** The lists and objects in which the path's last segment is looked up. */
  parents(data: Value): Value[] {
    const values: Value[] = [];
    this.collect(data, 0, this.segments.length - 1, values);
    return values;
  }

  /** The object in which `key` is looked up, if it is there. */
  private parentOfKey(data: Value): DataRecord | undefined {
    if (!isObject(data)) return undefined;
    if (this.outerKey === undefined) return data;
    const parent = data[this.outerKey];
    return isObject(parent) ? parent : undefined;
  }

  private walk(data: Value, depth: number): Value | undefined {
    const { key, keyCount } = this;
    const isFast = key !== undefined && depth >= keyCount && onMiss === undefined;
    let node: Value | undefined = isFast ? this.parentOfKey(data)?.[key] : data;
    for (let i = isFast ? keyCount : 0; i < depth && node !== undefined; i++)
      node = child(node, this.segments[i] as Segment);
    return node;
  }

  private collect(node: Value | undefined, at: number, end: number, values: Value[]): void {
    if (node === undefined) return;
    const next = this.segments[at];
    if (at >= end || next === undefined) values.push(node);
    else if (next.kind !== '*') this.collect(child(node, next), at + 1, end, values);
    else if (Array.isArray(node)) for (const item of node) this.collect(item, at + 1, end, values);
  }

  /** Writes below `node`, and gives what replaces it. As in Catmandu, a parent of the wrong type drops the write. */
  private build(
    node: Value | undefined,
    at: number,
    value: Value,
    make: ((old: Value | undefined) => Value) | undefined,
  ): Value | undefined {
    if (at === this.segments.length) return make ? make(node) : this.hasWildcard ? clone(value) : value;
    const next = this.segments[at] as Segment;
    if (next.kind === 'key' || (next.kind === 'index' && isObject(node))) {
      const object = node ?? {};
      if (!isObject(object)) return node;
      if (object !== node && at === 1 && this.siblings?.size === MANY_KEYS) expectManyKeys(object);
      const old = ownValue(object, next);
      const built = this.build(old, at + 1, value, make);
      if (built !== old && built !== undefined) setKey(object, next.key, built);
      return object;
    }
    if (next.kind === '*') {
      if (!Array.isArray(node)) return node;
      for (let i = node.length - 1; i >= 0; i--) node[i] = this.build(node[i], at + 1, value, make) ?? null;
      return node;
    }
    const list = node ?? [];
    if (!Array.isArray(list)) return node;
    const index = indexToWrite(list, next);
    const built = this.build(index < list.length ? list[index] : undefined, at + 1, value, make);
    if (built !== undefined) setItem(list, index, built);
    return list;
  }
}

/** A statement that changes each string or number at a path, and leaves other values alone. */
export function changeText(path: string, change: (text: string) => Value | undefined | typeof REMOVE): Edit {
  return changeValues(path, (value) => {
    const text = typeof value === 'string' ? value : textOf(value);
    return text === undefined ? undefined : change(text);
  });
}

export function changeLists(path: string, change: (list: Value[]) => Value | undefined): Edit {
  return changeValues(path, (value) => (Array.isArray(value) ? change(value) : undefined));
}

export function changeValues(path: string, change: Change): Edit {
  const target = compilePath(path);
  return (data) => target.update(data, change);
}

export function child(node: Value, next: Segment): Value | undefined {
  if (typeof node !== 'object' || node === null) return undefined;
  if (Array.isArray(node)) {
    const index = existingIndex(node, next);
    return index < 0 ? undefined : node[index];
  }
  if (next.kind !== 'key' && next.kind !== 'index') return undefined;
  const value = ownValue(node, next);
  if (onMiss === undefined || value !== undefined) return value;
  onMiss(node, next.key);
  return ownValue(node, next);
}

let onMiss: ((object: DataRecord, key: string) => void) | undefined;

/** While `work` runs, `watcher` is called with each key that a path does not find, and may add it to the object. */
export function watchMisses<Result>(watcher: NonNullable<typeof onMiss>, work: () => Result): Result {
  onMiss = watcher;
  try {
    return work();
  } finally {
    onMiss = undefined;
  }
}

function ownValue(object: DataRecord, { key, inherited }: Segment): Value | undefined {
  return inherited && !Object.hasOwn(object, key) ? undefined : object[key];
}

function existingIndex(list: Value[], { kind, index }: Segment): number {
  if (kind === '$last') return list.length - 1;
  return (kind === 'index' || kind === '$first') && index < list.length ? index : -1;
}

/** The index that a segment writes to. `$prepend` makes room there. */
function indexToWrite(list: Value[], { kind, index }: Segment): number {
  if (kind === '$append') return list.length;
  if (kind === '$last') return Math.max(list.length - 1, 0);
  if (kind === '$prepend') list.unshift(null);
  return index;
}

export function setItem(list: Value[], index: number, value: Value): void {
  if (index - list.length > MAX_GAP) {
    throw new UserError(
      `Position ${index} is more than ${MAX_GAP} past the end of its list. If it is meant as a key, make its parent with set_hash first.`,
    );
  }
  while (list.length < index) list.push(null);
  if (index === list.length) list.push(value);
  else list[index] = value;
}

const removal: Change = () => REMOVE;

function updateIn(parent: Value | undefined, last: Segment, change: Change): void {
  if (parent === undefined) return;
  if (last.kind === '*') {
    if (Array.isArray(parent)) updateItems(parent, change);
    return;
  }
  const old = child(parent, last);
  if (old === undefined) return;
  const changed = change(old);
  if (changed === undefined || changed === old) return;
  if (Array.isArray(parent)) {
    if (changed === REMOVE) parent.splice(existingIndex(parent, last), 1);
    else parent[existingIndex(parent, last)] = changed;
  } else if (changed === REMOVE) delete (parent as DataRecord)[last.key];
  else setKey(parent as DataRecord, last.key, changed);
}

export function updateItems(list: Value[], change: Change): void {
  let kept = 0;
  for (let i = 0; i < list.length; i++) {
    const old = list[i] as Value;
    const changed = change(old);
    if (changed !== REMOVE) list[kept++] = changed === undefined ? old : changed;
  }
  while (list.length > kept) list.pop();
}
