// Gives each part of a record the name that it has in the register. Nothing here writes to the catalogue.
import { partIri } from '../../ark/mint.ts';
import { isPartOf, type OutlinedPart, PART, partId, partName } from '../../ark/parts.ts';
import { outlineOf } from '../../formats/xml/outline.ts';
import { expandName } from '../../rdf/prefixes.ts';
import type { Reference } from '../../rdf/terms.ts';
import type { Sqlite } from '../../support/sqlite.ts';
import { type Mapped, mapResources, unpack } from '../content.ts';
import { type KnownPart, type Matches, recognise, suspects } from './recognition.ts';

const IS_PART_OF = expandName('dct:isPartOf');
const OF_WHOLE = `${isPartOf('?2')} AND shoulder = ?1`;

/** One version of a source record. */
export interface Version {
  shoulder: string;
  localId: string;
  digest: string;
  outline: OutlinedPart[];
}

export interface PartNaming {
  /** The registered names, by those that the reader gave. */
  names: Map<string, string>;
  /** The parts to hold back, each with the withdrawn parts that it may be. All go by their registered names. */
  doubts: Map<string, string[]>;
  /** Whether this version is stored already, and is only being mapped again. */
  isStored: boolean;
}

/** A part that is recognised keeps its name. Any other gets one that no part of this record has ever had. */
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
  const known = seen
    .filter(({ name }) => !places.has(name))
    .map(
      (part): KnownPart => ({
        ...part,
        isPresent: present.size === 0 ? (part.isPresent ?? !part.isAway) : present.has(part.name),
      }),
    );
  const knownNames = new Set(known.map(({ name }) => name));
  const taken = new Set([...knownNames, ...registered.map(({ id }) => partName(id))]);

  // A version that is stored already keeps its names. So does an identifier of which the register has only the name.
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
  const doubts = [...suspects(outline, known, matches, takenDown)].filter(([{ name }]) => !stored.has(name));
  return {
    names,
    isStored: stored.size > 0,
    doubts: new Map(doubts.map(([{ name }, causes]) => [names.get(name) as string, causes])),
  };
}

function takeName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}~${number}`;
  taken.add(name);
  return name;
}

/** Every part that a record has had, in the order of the version that last had it. Only an import notes `isPresent`. */
function lastSeen(
  database: Sqlite,
  shoulder: string,
  localId: string,
): (Omit<KnownPart, 'isPresent'> & { isPresent?: boolean })[] {
  const rows = database.all<{ name: string; traits: string }>(
    `SELECT name, traits FROM known_parts WHERE shoulder = ? AND whole = ? ORDER BY traits ->> 'order'`,
    ...[shoulder, localId],
  );
  if (rows.length > 0) return rows.map(({ name, traits }) => ({ ...JSON.parse(traits), name }));
  // An upgraded catalogue has no rows before its first change.
  const outline = storedVersions(database, shoulder, localId).at(-1)?.outline ?? [];
  return outline.map((part) => ({ ...part, place: part.name }));
}

/** The stored versions of a record that have parts, ending with the one that is shown. */
export function storedVersions(database: Sqlite, shoulder: string, localId: string): Version[] {
  const rows = database.all<{ digest: string; record: ArrayBuffer }>(
    `SELECT source_digest AS digest, source_record AS record FROM copies w INDEXED BY copies_by_record
     WHERE local_id = ?2 AND shoulder = ?1 AND EXISTS (
       SELECT 1 FROM copies INDEXED BY copies_by_record WHERE ${OF_WHOLE} AND source_digest = w.source_digest)
     ORDER BY retired IS NULL, arrival, source`,
    ...[shoulder, localId],
  );
  return rows.map(({ digest, record }) => ({ shoulder, localId, digest, outline: outlineOf(unpack(record)) ?? [] }));
}

/** The name of the part that a script has made this one a part of, if any. */
export function parentIn(references: Reference[], whole: string): string | undefined {
  const link = references.find(
    ({ predicate, localId }) => predicate === IS_PART_OF && localId.startsWith(whole + PART),
  );
  return link && partName(link.localId);
}

/** Prepares to put the registered names into the description of a whole, or of any of its parts. */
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
