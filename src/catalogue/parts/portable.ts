// What parts are recognised by, in the form in which `ids export` and `ids import` take it to another site.
import { isPartOf, PART, partId, partName, wholeOf } from '../../ark/parts.ts';
import { UserError } from '../../support/errors.ts';
import type { Sqlite } from '../../support/sqlite.ts';
import type { Catalogue, Entry } from '../catalogue.ts';
import { storedVersions } from './naming.ts';

/** `knownParts` is JSON: traits by name. A part has its own, and a whole has those of its parts that have no ARK. */
export type PortableEntry = Entry & { knownParts?: string };

interface Row {
  name: string;
  traits: string;
  heldWith: string | null;
  isPresent: number | null;
}

/** Those of a whole. `isPresent` says whether the stored version has the part, and is null if none with parts is stored. */
const ROWS = `SELECT name, traits, takedown_with AS heldWith,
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
          ? database.all<Row>(`${ROWS} AND ${UNREGISTERED}`, shoulder, whole)
          : database.all<Row>(`${ROWS} AND name = ?3`, shoulder, whole, partName(localId));
      const stored = corrections.get(`${shoulder} ${whole}`) ?? storedTraits(database, shoulder, whole);
      corrections.set(`${shoulder} ${whole}`, stored);
      for (const row of known) row.traits = stored.get(row.name) ?? row.traits;
      yield { ...entry, knownParts: textOf(known) };
    } else {
      yield entry;
    }
  }
}

/** The traits of the stored version, where a revert or a restore has left those of a later one in `known_parts`. */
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

function textOf(rows: Row[]): string | undefined {
  const named = rows.map(({ name, traits, heldWith, isPresent }) => [
    name,
    { ...JSON.parse(traits), ...(heldWith && { heldWith }), ...(isPresent !== null && { isPresent: isPresent === 1 }) },
  ]);
  return rows.length > 0 ? JSON.stringify(Object.fromEntries(named)) : undefined;
}

/** For a part from version 0.2.0, which named it by its place. The next version of its whole says what it is. */
export function knownByPlace(localId: string): string {
  const name = partName(localId);
  return JSON.stringify({ [name]: { parent: '', place: name, keys: [], hints: [], isKnownByPlace: true } });
}

/** Takes in the `knownParts` of an entry that has just been registered. */
export function enterParts(database: Sqlite, shoulder: string, localId: string, text: string): void {
  const whole = wholeOf(localId);
  for (const [name, { heldWith = null, ...traits }] of parse(text, localId)) {
    if (whole !== localId && partId(whole, name) !== localId) throw damaged(localId);
    const sql = 'INSERT OR IGNORE INTO known_parts VALUES (?, ?, ?, ?, ?)';
    database.run(sql, shoulder, whole, name, JSON.stringify(traits), heldWith);
  }
}

function parse(text: string, localId: string): [string, { heldWith?: string }][] {
  try {
    const parts = Object.entries<{ keys: unknown; hints: unknown; heldWith?: string }>(JSON.parse(text));
    const isWhole = parts.every(
      ([, { keys, hints, heldWith = '' }]) =>
        Array.isArray(keys) && Array.isArray(hints) && typeof heldWith === 'string',
    );
    if (isWhole) return parts;
  } catch {
    // It is reported below.
  }
  throw damaged(localId);
}

function damaged(localId: string): UserError {
  return new UserError(`the cell known_parts beside ${localId} is damaged. Import the table as "ids export" wrote it`);
}
