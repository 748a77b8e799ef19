// A part that is taken down must not become public under a new ARK when its finding aid or play is edited. Any part
// that may be it is a suspect, and is withdrawn too. A part is "lost" if the new version has no match for it.
import type { OutlinedPart } from '../../ark/parts.ts';
import { ancestorsOf, groupBy, type KnownPart, type Matches } from './recognition.ts';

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
    const signs = [
      ...hints.map((hint) => (found.has(name) ? `${hint} ${parent}` : hint)),
      ...(anywhere ? [anywhere] : []),
    ];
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
