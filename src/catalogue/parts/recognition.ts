// Finds which parts of a new version of a record are parts that it had before.
import type { OutlinedPart } from '../../ark/parts.ts';

/** A part as it was last seen. Its name and its parent's are those in the register. */
export interface KnownPart extends OutlinedPart {
  /** The name that the reader gave it. */
  place: string;
  /** Whether the stored version of the record has it. */
  isPresent: boolean;
  /** Whether the last version that was loaded lacked it. After a revert or a restore, an earlier version is stored. */
  isAway?: boolean;
  /** This is set for a part from an imported register of format 2, which gives only its place. */
  isKnownByPlace?: boolean;
}

export type Matches = Map<OutlinedPart, KnownPart>;
type KeyOf = (part: OutlinedPart) => string | null | undefined;

/** This many of a part's first keys cover all its content. Only they can match a part that the stored version lacks. */
const EXACT_KEYS = 2;

/**
 * Matches new parts with known ones, but only where no third part could be meant. `certain` has the matches that are
 * known already.
 */
export function recognise(outline: OutlinedPart[], known: KnownPart[], certain: Matches): Matches {
  const matches = new Map(certain);
  const found = new Set([...matches.values()].map(({ name }) => name));
  const trustsIds = !areIdsShifted(outline, byPresence(known)[0]);
  const isOpen = (part: OutlinedPart): boolean => !matches.has(part);
  const link = (part: OutlinedPart, old: KnownPart): void => {
    if (!isOpen(part) || found.has(old.name) || (trustsIds && part.id && old.id && part.id !== old.id)) return;
    matches.set(part, old);
    found.add(old.name);
  };
  /** Pairs new and old parts by a key. With `inOrder` it also pairs look-alikes, if there are as many as before. */
  const pair = (parts: OutlinedPart[], olds: KnownPart[], keyOf: KeyOf, inOrder: boolean = false): void => {
    if (olds.length === 0) return;
    const candidates = groupBy(olds, keyOf);
    for (const [key, group] of groupBy(parts, keyOf)) {
      const others = candidates.get(key);
      if (others?.length !== group.length || (group.length > 1 && !inOrder)) continue;
      for (const [index, part] of group.entries()) link(part, others[index] as KnownPart);
    }
  };

  if (trustsIds) for (const olds of byPresence(known)) pair(outline, olds, ({ id }) => id);
  for (const olds of byPresence(known)) pair(outline, olds, ({ anywhere }) => anywhere);

  const children = groupBy(outline, ({ parent }) => parent);
  const oldChildren = groupBy(known, ({ parent }) => parent);
  const pairChildren = (name: string, oldName: string): void => {
    const parts = children.get(name);
    if (!parts?.some(isOpen)) return;
    const [present, away] = byPresence(oldChildren.get(oldName) ?? []);
    const count = parts.reduce((most, { keys }) => Math.max(most, keys.length), 0);
    for (let index = 0; index < count; index++) {
      pair(parts, present, ({ keys }) => keys[index], index === 0);
      if (index < EXACT_KEYS) pair(parts, away, ({ keys }) => keys[index], index === 0);
    }
  };
  const descend = (part: OutlinedPart): void => {
    const old = matches.get(part);
    if (old) pairChildren(part.name, old.name);
  };
  pairChildren('', '');
  outline.forEach(descend);

  // A part has moved if no other has the same content and its old parent is still there. Without the second condition,
  // the "Letters" of one series would be taken for those of another.
  const [alike, oldAlike] = [
    groupBy(outline, ({ keys }) => keys[0]),
    groupBy(byPresence(known)[0], ({ keys }) => keys[0]),
  ];
  for (const part of outline) {
    const key = part.keys[0] as string;
    const [old, other] = oldAlike.get(key) ?? [];
    if (old && !other && alike.get(key)?.length === 1 && (!old.parent || found.has(old.parent))) link(part, old);
    descend(part);
  }
  return matches;
}

/** Detects an export that numbers its `id` attributes anew each time, by an unchanged part with another part's id. */
function areIdsShifted(outline: OutlinedPart[], present: KnownPart[]): boolean {
  const [ids, oldIds] = [new Set(outline.map(({ id }) => id)), new Set(present.map(({ id }) => id))];
  const oldAlike = groupBy(present, ({ keys }) => keys[0]);
  return [...groupBy(outline, ({ keys }) => keys[0])].some(([key, [part, twin]]) => {
    const [old, oldTwin] = oldAlike.get(key) ?? [];
    if (twin || oldTwin || !part?.id || !old?.id) return false;
    return part.id !== old.id && (oldIds.has(part.id) || ids.has(old.id));
  });
}

/** XML may be nested this deep. The limit also ends a cycle of parents, which a script could make. */
const MAX_DEPTH = 100;

/** The names of the parts that a part is within, the nearest first. */
export function ancestorsOf(name: string, parentOf: (name: string) => string | undefined): string[] {
  const ancestors: string[] = [];
  for (let one = parentOf(name); one && ancestors.length < MAX_DEPTH; one = parentOf(one)) ancestors.push(one);
  return ancestors;
}

function byPresence(parts: KnownPart[]): [present: KnownPart[], away: KnownPart[]] {
  return [parts.filter(({ isPresent }) => isPresent), parts.filter(({ isPresent }) => !isPresent)];
}

export function groupBy<Part>(parts: Part[], keyOf: (part: Part) => string | null | undefined): Map<string, Part[]> {
  const groups = new Map<string, Part[]>();
  for (const part of parts) {
    const key = keyOf(part);
    if (typeof key === 'string' && !groups.get(key)?.push(part)) groups.set(key, [part]);
  }
  return groups;
}
