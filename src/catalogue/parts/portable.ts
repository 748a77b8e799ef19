// Writes and reads the column `known_parts`, in which `ids export` and `ids import` take the parts' traits to another
// site.
import { isPartOf, PART, partId, partName, wholeOf } from '../../ark/parts.ts';
import { UserError } from '../../support/errors.ts';
import type { Sqlite } from '../../support/sqlite.ts';
import type { Catalogue, Entry } from '../catalogue.ts';
import { storedVersions } from './naming.ts';

/**
 * `knownParts` is JSON, with traits by part name. A part's entry has its own traits, and a whole's entry has those of
 * its parts that have no ARK.
 */
export type PortableEntry = Entry & { knownParts?: string };

interface KnownRow {
  name: string;
  traits: string;
  takedownWith: string | null;
  isPresent: number | null;
}

/** Selects the known parts of a whole. `isPresent` is null if no version with parts is stored. */
const ROWS = `SELECT name, traits, takedown_with AS takedownWith,
    iif(EXISTS (SELECT 1 FROM copies INDEXED BY copies_by_record WHERE ${isPartOf('?2')} AND shoulder = ?1 AND retired IS NULL),
    EXISTS (SELECT 1 FROM copies INDEXED BY copies_by_record
      WHERE local_id = ?2 || '${PART}' || name AND shoulder = ?1 AND retired IS NULL), NULL) AS isPresent
  FROM known_parts WHERE shoulder = ?1 AND whole = ?2`;
const UNREGISTERED = `NOT EXISTS (SELECT 1 FROM records WHERE shoulder = ?1 AND local_id = ?2 || '${PART}' || name)`;

export function* portableEntries(catalogue: Catalogue): Generator<PortableEntry> {
  const { database } = catalogue;
  const rows = database.all<{ key: string }>("SELECT DISTINCT shoulder || ' ' || whole AS key FROM known_parts");
  const wholes = new Set(rows.map(({ key }) => key));
  const isUpgraded = !!database.get(`SELECT 1 FROM state WHERE name = 'arePartsUnknown'`);
  const corrections = new Map<string, Map<string, string>>();
  for (const entry of catalogue.entries()) {
    const { shoulder, localId, source, takedown } = entry;
    const whole = wholeOf(localId);
    if (isUpgraded && whole !== localId && (source || takedown || !catalogue.findLocal(shoulder, whole)?.source)) {
      yield { ...entry, knownParts: knownByPlace(localId) };
    } else if (wholes.has(`${shoulder} ${whole}`)) {
      const known =
        whole === localId
          ? database.all<KnownRow>(`${ROWS} AND ${UNREGISTERED}`, shoulder, whole)
          : database.all<KnownRow>(`${ROWS} AND name = ?3`, shoulder, whole, partName(localId));
      const stored = corrections.get(`${shoulder} ${whole}`) ?? storedTraits(database, shoulder, whole);
      corrections.set(`${shoulder} ${whole}`, stored);
      for (const row of known) row.traits = stored.get(row.name) ?? row.traits;
      yield { ...entry, knownParts: textOf(known) };
    } else {
      yield entry;
    }
  }
}

/**
 * After a revert or a restore, `known_parts` has the traits of a later version. This gives those of the stored one,
 * where they differ.
 */
function storedTraits(database: Sqlite, shoulder: string, whole: string): Map<string, string> {
  const corrected = new Map<string, string>();
  const version = storedVersions(database, shoulder, whole).at(-1);
  if (!version) return corrected;
  const rows = database.all<{ name: string; place: string; traits: string }>(
    `SELECT name, coalesce(place, name) AS place, traits FROM known_parts k CROSS JOIN copies c INDEXED BY copies_by_record
     ON local_id = ?2 || '${PART}' || name AND c.shoulder = ?1 AND retired IS NULL AND source_digest = ?3
     WHERE k.shoulder = ?1 AND whole = ?2`,
    ...[shoulder, whole, version.digest],
  );
  const byPlace = new Map(rows.map((row) => [row.place, row]));
  for (const [order, { name: place, parent, ...own }] of version.outline.entries()) {
    const row = byPlace.get(place);
    if (!row) continue;
    const { isAway } = JSON.parse(row.traits);
    const traits = JSON.stringify({ ...own, parent: byPlace.get(parent)?.name ?? parent, place, order, isAway });
    if (traits !== row.traits) corrected.set(row.name, traits);
  }
  return corrected;
}

function textOf(rows: KnownRow[]): string | undefined {
  const named = rows.map(({ name, traits, takedownWith, isPresent }) => [
    name,
    {
      ...JSON.parse(traits),
      ...(takedownWith && { takedownWith: JSON.parse(takedownWith) }),
      ...(isPresent !== null && { isPresent: isPresent === 1 }),
    },
  ]);
  return rows.length > 0 ? JSON.stringify(Object.fromEntries(named)) : undefined;
}

/** Gives the traits of a part from format 2, which named it by its place. Its whole's next version identifies it. */
export function knownByPlace(localId: string): string {
  const name = partName(localId);
  return JSON.stringify({ [name]: { parent: '', place: name, keys: [], hints: [], isKnownByPlace: true } });
}

/** Stores the `knownParts` of an entry that has just been registered. */
export function enterParts(database: Sqlite, shoulder: string, localId: string, text: string): void {
  const whole = wholeOf(localId);
  const parts = parse(text);
  if (!parts?.every(([name]) => whole === localId || partId(whole, name) === localId)) {
    throw new UserError(`the cell known_parts beside ${localId} is damaged. Import the table as "ids export" wrote it`);
  }
  for (const [name, { takedownWith, ...traits }] of parts) {
    const sql = 'INSERT OR IGNORE INTO known_parts VALUES (?, ?, ?, ?, ?)';
    const causes = takedownWith ? JSON.stringify(takedownWith) : null;
    database.run(sql, shoulder, whole, name, JSON.stringify(traits), causes);
  }
}

function parse(text: string): [string, { takedownWith?: unknown }][] | undefined {
  try {
    const parts = Object.entries<Record<string, unknown>>(JSON.parse(text));
    return parts.every(([, { keys, hints, takedownWith = [] }]) => [keys, hints, takedownWith].every(Array.isArray))
      ? parts
      : undefined;
  } catch {
    return undefined;
  }
}
