// Gives each part of a record the name that it has in the register. Nothing here writes to the catalogue.
import { partIri } from '../../ark/mint.ts';
import { isPartOf, type OutlinedPart, PART, partId, partName, takeName } from '../../ark/parts.ts';
import { outlineOf } from '../../formats/xml/outline.ts';
import { expandName, type Reference } from '../../rdf/terms.ts';
import { UserError } from '../../support/errors.ts';
import type { Sqlite } from '../../support/sqlite.ts';
import { type Mapped, mapResources } from '../content.ts';
import { readSource, type SourceColumns } from '../stored.ts';
import { ancestorsOf, type KnownPart, type Matches, recognise, suspects } from './recognition.ts';

const IS_PART_OF = expandName('dct:isPartOf');
const OF_WHOLE = `${isPartOf('?2')} AND shoulder = ?1`;

export interface Version {
  shoulder: string;
  localId: string;
  digest: string;
  outline: OutlinedPart[];
}

/** A part as its script gives it. `parent` names the part that the script makes it a part of. */
export interface ScriptedPart {
  localId: string;
  parent?: string;
}

type SeenPart = Omit<KnownPart, 'isPresent'> & { isPresent?: boolean };

interface PartNaming {
  /** The registered names, by those that the reader gave. */
  names: Map<string, string>;
  /** The parts to withdraw because they may be a taken-down part, each with its causes, all by registered name. */
  suspected: Map<string, string[]>;
  /** Whether this version is stored already, and is only being mapped again. */
  isStored: boolean;
}

/** Gives each of a script's parts its registered name, and those of the parts that it is within. */
export function withNames<Part extends ScriptedPart>(
  parts: Part[],
  outline: OutlinedPart[],
  names: Map<string, string>,
): { part: Part; name: string; ancestors: string[] }[] {
  const nameOf = (given: string): string => names.get(given) ?? given;
  // The document decides where a part belongs, since a script may leave that out.
  const parents = new Map(parts.map(({ localId, parent }) => [partName(localId), parent]));
  for (const { name, parent } of outline) parents.set(name, parent);
  const used = new Set<string>();
  return parts.map((part) => {
    const given = partName(part.localId);
    const name = nameOf(given);
    if (used.has(name)) throw new UserError(`its script names a part "${name}", which is the name of another part`);
    used.add(name);
    return { part, name, ancestors: ancestorsOf(given, (one) => parents.get(one)).map(nameOf) };
  });
}

/** Names the parts of a version. A recognised part keeps its name, and a new one gets a name not used before. */
export function nameParts(database: Sqlite, { shoulder, localId, digest, outline }: Version): PartNaming {
  const registered = database.all<{ id: string; takedown: string | null; causes: string | null }>(
    `SELECT local_id AS id, takedown, (SELECT takedown_with FROM known_parts WHERE takedown NOT NULL AND shoulder = ?1
       AND whole = ?2 AND name = substr(local_id, length(?2) + 2)) AS causes FROM records WHERE ${OF_WHOLE}`,
    ...[shoulder, localId],
  );
  const copies = database.all<{ id: string; place: string | null; digest: string }>(
    `SELECT local_id AS id, place, source_digest AS digest FROM copies INDEXED BY copies_by_record
     WHERE ${OF_WHOLE} AND retired IS NULL`,
    ...[shoulder, localId],
  );
  const present = new Set(copies.map(({ id }) => partName(id)));
  const seen = lastSeen(database, shoulder, localId);
  const places = new Set(seen.filter(({ isKnownByPlace }) => isKnownByPlace).map(({ name }) => name));
  const isPresent = (part: SeenPart): boolean =>
    present.size === 0 ? (part.isPresent ?? !part.isAway) : present.has(part.name);
  const known = seen.filter(({ name }) => !places.has(name)).map((part) => ({ ...part, isPresent: isPresent(part) }));
  const knownNames = new Set(known.map(({ name }) => name));
  const taken = new Set([...knownNames, ...registered.map(({ id }) => partName(id))]);

  // A version that is stored already keeps its names. So does a part with an `id` that is registered but has no traits.
  const stored = new Map(
    copies.filter((copy) => copy.digest === digest).map(({ id, place }) => [place ?? partName(id), partName(id)]),
  );
  const storedNames = new Set(stored.values());
  const certain: Matches = new Map();
  for (const part of outline) {
    const isRegisteredId = part.id && taken.has(part.id) && !knownNames.has(part.id) && !storedNames.has(part.id);
    const name = stored.get(part.name) ?? (places.has(part.name) ? part.name : isRegisteredId && part.id);
    if (name) certain.set(part, { ...part, name, place: part.name, isPresent: true });
  }
  const matches = recognise(outline, known, certain);
  for (const { name } of matches.values()) taken.add(name);

  const names = new Map<string, string>();
  for (const part of outline) {
    const { name, parent } = part;
    const wanted =
      !part.id && parent && name.startsWith(`${parent}/`) ? names.get(parent) + name.slice(parent.length) : name;
    names.set(name, matches.get(part)?.name ?? takeName(wanted, taken));
  }
  const takenDown = new Map<string, string[]>();
  for (const { id, takedown, causes } of registered) {
    if (takedown) takenDown.set(partName(id), causes ? JSON.parse(causes) : [partName(id)]);
  }
  const suspected = new Map<string, string[]>();
  for (const [{ name }, causes] of suspects(outline, known, matches, takenDown)) {
    if (!stored.has(name)) suspected.set(names.get(name) as string, causes);
  }
  return { names, suspected, isStored: stored.size > 0 };
}

/** Lists every part that a record has had, as it was last seen. Only rows from `ids import` have `isPresent`. */
function lastSeen(database: Sqlite, shoulder: string, localId: string): SeenPart[] {
  const rows = database.all<{ name: string; traits: string }>(
    `SELECT name, traits FROM known_parts WHERE shoulder = ? AND whole = ? ORDER BY traits ->> 'order'`,
    ...[shoulder, localId],
  );
  if (rows.length > 0) return rows.map(({ name, traits }) => ({ ...JSON.parse(traits), name }));
  // A catalogue that was upgraded from format 2 has no rows until its first transaction.
  const outline = storedVersions(database, shoulder, localId).at(-1)?.outline ?? [];
  return outline.map((part) => ({ ...part, place: part.name }));
}

/** The stored versions of a record that have parts, ending with the one that is shown. */
export function storedVersions(database: Sqlite, shoulder: string, localId: string): Version[] {
  const rows = database.all<SourceColumns & { digest: string }>(
    `SELECT source_digest AS digest, source_record AS record, content FROM copies w INDEXED BY copies_by_record
     WHERE local_id = ?2 AND shoulder = ?1 AND EXISTS (
       SELECT 1 FROM copies INDEXED BY copies_by_record WHERE ${OF_WHOLE} AND source_digest = w.source_digest)
     ORDER BY retired IS NULL, arrival, source`,
    ...[shoulder, localId],
  );
  return rows.map(({ digest, record, content }) => ({
    shoulder,
    localId,
    digest,
    outline: outlineOf(readSource(record, content)) ?? [],
  }));
}

/** The name of the part that a script has made this one a part of, if any. */
export function parentIn(references: Reference[], whole: string): string | undefined {
  const link = references.find(
    ({ predicate, localId }) => predicate === IS_PART_OF && localId.startsWith(whole + PART),
  );
  return link && partName(link.localId);
}

/** Gives a function that puts the registered names into the description of a whole, or of any of its parts. */
export function renamer(localId: string, iri: string, names: Map<string, string>): (description: Mapped) => Mapped {
  const changed = [...names].filter(([given, name]) => given !== name);
  const ids = new Map(changed.map(([given, name]) => [partId(localId, given), partId(localId, name)]));
  const iris = new Map(changed.map(([given, name]) => [partIri(iri, given), partIri(iri, name)]));
  const rename = (resource: string): string => resource.replace(/^[^#]*/, (part) => iris.get(part) ?? part);
  return (description) => ({
    iri: rename(description.iri),
    triples: mapResources(description.triples, rename),
    references: description.references.map((link) => ({ ...link, localId: ids.get(link.localId) ?? link.localId })),
  });
}
