// What parts are recognised by, in the form in which `ids export` and `ids import` take it to another site.
import { isPartOf, PART, partId, partName, wholeOf } from '../parts.ts';
import { UserError } from '../problems.ts';
import type { Catalogue, Entry } from './catalogue.ts';
import type { Sqlite } from './sqlite.ts';

/** `knownParts` is JSON: traits by name. A part has its own, and a whole has those of its parts that have no ARK. */
export type PortableEntry = Entry & { knownParts?: string };

interface Row {
  name: string;
  traits: string;
  heldWith: string | null;
  isAway: number;
}

/** Those of a whole. A part is away if the whole's stored version has parts, but not this one. */
const ROWS = `SELECT name, traits, held_with AS heldWith,
    EXISTS (SELECT 1 FROM copies INDEXED BY copies_by_record WHERE ${isPartOf('?2')} AND shoulder = ?1 AND retired IS NULL)
    AND NOT EXISTS (SELECT 1 FROM copies INDEXED BY copies_by_record
      WHERE local_id = ?2 || '${PART}' || name AND shoulder = ?1 AND retired IS NULL) AS isAway
  FROM known_parts WHERE shoulder = ?1 AND whole = ?2`;
const UNREGISTERED = `NOT EXISTS (SELECT 1 FROM records WHERE shoulder = ?1 AND local_id = ?2 || '${PART}' || name)`;

export function* portableEntries(catalogue: Catalogue): Generator<PortableEntry> {
  const { database } = catalogue;
  const rows = database.all<{ key: string }>("SELECT DISTINCT shoulder || ' ' || whole AS key FROM known_parts");
  const wholes = new Set(rows.map(({ key }) => key));
  const isUpgraded = !!database.get(`SELECT 1 FROM state WHERE name = 'arePartsUnknown'`);
  for (const entry of catalogue.entries()) {
    const { shoulder, localId, source, hold } = entry;
    const whole = wholeOf(localId);
    if (isUpgraded && whole !== localId && (source || hold || !catalogue.findLocal(shoulder, whole)?.source)) {
      yield { ...entry, knownParts: knownByPlace(localId) };
    } else if (wholes.has(`${shoulder} ${whole}`)) {
      const known =
        whole === localId
          ? database.all<Row>(`${ROWS} AND ${UNREGISTERED}`, shoulder, whole)
          : database.all<Row>(`${ROWS} AND name = ?3`, shoulder, whole, partName(localId));
      yield { ...entry, knownParts: textOf(known) };
    } else {
      yield entry;
    }
  }
}

function textOf(rows: Row[]): string | undefined {
  const named = rows.map(({ name, traits, heldWith, isAway }) => [
    name,
    { ...JSON.parse(traits), ...(heldWith && { heldWith }), ...(isAway && { isAway: true }) },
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
