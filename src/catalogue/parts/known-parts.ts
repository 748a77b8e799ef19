// Keeps what the catalogue knows of each part: what it is recognised by, and which parts it is within.
import { iriWithin, isPartOf, PART, partId, partName, type WholeName, wholeIn } from '../../ark/parts.ts';
import type { Sqlite } from '../../support/sqlite.ts';
import type { Register } from '../register/register.ts';
import { changedOutput, readDescription, type StoredOutput } from '../stored.ts';
import { nameParts, parentIn, renamer, type ScriptedPart, storedVersions, type Version, withNames } from './naming.ts';

export type MappedPart = ScriptedPart & { output: StoredOutput };

/** A part under its registered name, with the values for its row in `copies`. */
export interface NamedPart {
  localId: string;
  output: StoredOutput;
  place: string | null;
  ancestors: string | null;
}

interface NamedParts {
  /** The whole's own output, whose links to its parts have their registered names too. */
  output: StoredOutput;
  parts: NamedPart[];
  /** Saves the parts' traits, and withdraws any that may be a taken-down part. Call it when storing is certain. */
  remember(): void;
}

export class KnownParts {
  readonly #database: Sqlite;
  readonly #register: Register;

  constructor(database: Sqlite, register: Register) {
    this.#database = database;
    this.#register = register;
    if (database.run(`DELETE FROM state WHERE name = 'arePartsUnknown'`)) this.#learnStored();
  }

  name(version: Version, whole: WholeName, output: StoredOutput, mapped: MappedPart[]): NamedParts {
    const { shoulder, localId, outline } = version;
    const { names, suspected, isStored } = nameParts(this.#database, version);
    const rename = [...names].some(([given, name]) => given !== name) && renamer(localId, whole.proposed, names);
    const renamed = (one: StoredOutput): StoredOutput => (rename ? changedOutput(one, rename) : one);
    const parts = withNames(mapped, outline, names).map(({ part, name, ancestors }) => ({
      localId: partId(localId, name),
      output: renamed(part.output),
      place: name === partName(part.localId) ? null : partName(part.localId),
      ancestors: ancestors.length > 0 ? JSON.stringify(ancestors) : null,
    }));
    const remember = (): void => {
      this.#save(version, names);
      if (!isStored) this.#noteAway(version, [...names.values()]);
      for (const part of parts) {
        const causes = suspected.get(partName(part.localId));
        if (causes) this.#register.withdrawSuspect(shoulder, part.localId, iriWithin(whole, part.output.iri), causes);
      }
    };
    return { output: renamed(output), parts, remember };
  }

  #save({ shoulder, localId, outline }: Version, names: Map<string, string>): void {
    const nameOf = (given: string): string => names.get(given) ?? given;
    for (const [order, { name, parent, ...traits }] of outline.entries()) {
      this.#database.run(
        `INSERT INTO known_parts VALUES (?, ?, ?, ?, NULL)
         ON CONFLICT DO UPDATE SET traits = excluded.traits WHERE traits <> excluded.traits`,
        ...[shoulder, localId, nameOf(name), JSON.stringify({ ...traits, parent: nameOf(parent), place: name, order })],
      );
    }
    // An imported part that is known only by its place is forgotten now, or a later part in that place would get its
    // ARK.
    const sql = `DELETE FROM known_parts WHERE shoulder = ? AND whole = ? AND traits ->> 'isKnownByPlace'`;
    this.#database.run(sql, shoulder, localId);
  }

  #noteAway({ shoulder, localId }: Version, present: string[]): void {
    this.#database.run(
      `UPDATE known_parts SET traits = json_patch(traits, '{"isAway":true,"isPresent":null}')
       WHERE shoulder = ? AND whole = ? AND name NOT IN (SELECT value FROM json_each(?))
       AND (traits ->> 'isAway' IS NULL OR traits ->> 'isPresent')`,
      ...[shoulder, localId, JSON.stringify(present)],
    );
  }

  /** Finishes the migration from format 2, in which each part had the name that its reader gave it. */
  #learnStored(): void {
    const database = this.#database;
    const wholes = database.all<{ shoulder: string; id: string }>(
      `SELECT DISTINCT shoulder, ${wholeIn('local_id')} AS id FROM copies WHERE instr(local_id, '${PART}')`,
    );
    for (const { shoulder, id } of wholes) {
      for (const version of storedVersions(database, shoulder, id)) {
        this.#save(version, new Map());
        const rows = database.all<{ copy: number; localId: string; content: ArrayBuffer }>(
          `SELECT id AS copy, local_id AS localId, content FROM copies INDEXED BY copies_by_record
           WHERE ${isPartOf('?1')} AND shoulder = ?2 AND source_digest = ?3`,
          ...[id, shoulder, version.digest],
        );
        const parts = rows.map((row) => ({
          ...row,
          parent: parentIn(readDescription(row.content, '').references, id),
        }));
        for (const { part, ancestors } of withNames(parts, version.outline, new Map())) {
          if (ancestors.length === 0) continue;
          database.run('UPDATE copies SET ancestors = ? WHERE id = ?', JSON.stringify(ancestors), part.copy);
        }
      }
    }
    // In format 2, the take-down of a part did not hide the parts within it.
    const takenDown = database.all<{ shoulder: string; id: string }>(
      `SELECT shoulder, local_id AS id FROM records INDEXED BY records_by_takedown
       WHERE takedown IS NOT NULL AND instr(local_id, '${PART}')`,
    );
    for (const { shoulder, id } of takenDown) this.#register.touchWithin(shoulder, id);
  }
}
