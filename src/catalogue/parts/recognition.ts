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
  const alike = groupBy(outline, ({ keys }) => keys[0]);
  const oldAlike = groupBy(byPresence(known)[0], ({ keys }) => keys[0]);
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

function groupBy<Part>(parts: Part[], keyOf: (part: Part) => string | null | undefined): Map<string, Part[]> {
  const groups = new Map<string, Part[]>();
  for (const part of parts) {
    const key = keyOf(part);
    if (typeof key === 'string' && !groups.get(key)?.push(part)) groups.set(key, [part]);
  }
  return groups;
}

// A part that is taken down must not become public under a new ARK when its finding aid or play is edited. Any part
// that may be it is a suspect, and is withdrawn too. A part is "lost" if the new version has no match for it.

/**
 * Finds the parts that may be, or may have come out of, a part that is taken down. It gives each with its causes: the
 * names of the parts that were withdrawn by hand. `takenDown` has the causes of every part that is taken down already.
 * Each part is judged by itself, even within a series that is taken down, because the series may be reinstated alone.
 */
export function suspects(
  outline: OutlinedPart[],
  known: KnownPart[],
  matches: Matches,
  takenDown: Map<string, string[]>,
): Map<OutlinedPart, string[]> {
  const result = new Map<OutlinedPart, string[]>();
  if (takenDown.size === 0) return result;
  const byName = new Map(known.map((old) => [old.name, old]));
  const found = new Set([...matches.values()].map(({ name }) => name));
  const hiding = (name: string): string[] =>
    [name, ...ancestorsOf(name, (one) => byName.get(one)?.parent)].filter((one) => takenDown.has(one));
  const causesOf = (names: string[]): string[] => [...new Set(names.flatMap((name) => takenDown.get(name) ?? []))];

  // If a hidden part is still in the record, only its siblings are suspected for sharing its hints.
  const byHint = new Map<string, Set<string>>();
  for (const { name, parent, hints, anywhere } of known) {
    const signs = hints.map((hint) => (found.has(name) ? `${hint} ${parent}` : hint));
    if (anywhere) signs.push(anywhere);
    for (const one of hiding(name))
      for (const sign of signs) byHint.set(sign, (byHint.get(sign) ?? new Set()).add(one));
  }
  const lost = [...takenDown.keys()].filter((name) => !found.has(name));
  // Erasing a whole leaves nothing to recognise its parts by, so then all that are lost count.
  const justLost = known.length > 0 ? lost.filter((name) => wasThere(byName.get(name))) : lost;
  const lostAnywhere = causesOf(justLost);
  const lostBelow = groupBy(justLost, (name) => byName.get(name)?.parent);
  const lostAt = groupBy(lost, (name) => byName.get(name)?.place ?? name);

  const names = new Map([...matches].map(([part, old]) => [part.name, old.name])).set('', '');
  const parents = new Map(outline.map(({ name, parent }) => [name, parent]));
  for (const part of outline) {
    const old = matches.get(part);
    const had = new Set(old && [old.anywhere, ...old.hints]);
    const gained = [part.anywhere, ...part.hints].filter((hint) => hint && !had.has(hint));
    const signs = gained.flatMap((hint) => [`${hint}`, `${hint} ${names.get(part.parent)}`]);
    const candidates = [
      signs.flatMap((sign) => [...(byHint.get(sign) ?? [])]),
      old ? hiding(old.name) : lostAt.get(part.name),
      // A lost part may have been mistaken for a sibling that was edited.
      old && !part.id && gained.length > 0 ? lostBelow.get(old.parent) : [],
    ].flatMap((list) => list ?? []);
    // A lost part may be any new part, or may have come back in an earlier form that had another ARK.
    const isNewOrBack = !old || (!part.id && (!old.isPresent || old.isAway));
    // The part's own take-down, and those of the parts that it is still within, hide it anyway.
    const own = [part.name, ...ancestorsOf(part.name, (one) => parents.get(one))].map((one) => names.get(one));
    const causes = [...causesOf(candidates.filter((one) => !own.includes(one))), ...(isNewOrBack ? lostAnywhere : [])];
    if (causes.length > 0) result.set(part, causes);
  }
  return result;
}

/** Whether the stored version of the record has the part, or the last one that was loaded had it. */
function wasThere(part: KnownPart | undefined): boolean {
  return !!part && (part.isPresent || !part.isAway);
}
