// Keeps what the catalogue knows of each part: what it is recognised by, and which parts it is within.
import {
  iriWithin,
  isPartOf,
  type OutlinedPart,
  PART,
  partId,
  partName,
  type WholeName,
  wholeIn,
} from '../../ark/parts.ts';
import { UserError } from '../../support/errors.ts';
import type { Sqlite } from '../../support/sqlite.ts';
import { changedOutput, readDescription, type StoredOutput } from '../content.ts';
import type { Register } from '../register/register.ts';
import { nameParts, parentIn, renamer, storedVersions, type Version } from './naming.ts';
import { ancestorsOf } from './recognition.ts';

/** A part as the mapping gives it. */
export interface MappedPart {
  localId: string;
  output: StoredOutput;
  /** The name of the part that its script makes it a part of. */
  parent?: string;
}

/** A part under its registered name. */
export interface NamedPart {
  localId: string;
  output: StoredOutput;
  place: string | null;
  ancestors: string | null;
}

export interface NamedParts {
  /** The whole's own output, whose links to its parts have their registered names too. */
  output: StoredOutput;
  parts: NamedPart[];
  /** To be called once the parts are sure to be stored. */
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
    const { names, doubts, isStored } = nameParts(this.#database, version);
    const nameOf = (given: string): string => names.get(given) ?? given;
    const rename = [...names].some(([given, name]) => given !== name) && renamer(localId, whole.proposed, names);
    const renamed = (one: StoredOutput): StoredOutput => (rename ? changedOutput(one, rename) : one);
    const parents = parentsOf(outline, mapped);
    const used = new Set<string>();
    const parts = mapped.map((part): NamedPart => {
      const given = partName(part.localId);
      const name = nameOf(given);
      if (used.size === used.add(name).size) {
        throw new UserError(`its script names a part "${name}", which is the name of another part`);
      }
      return {
        localId: partId(localId, name),
        output: renamed(part.output),
        place: name === given ? null : given,
        ancestors: listOf(ancestorsOf(given, (one) => parents.get(one)).map(nameOf)),
      };
    });
    const remember = (): void => {
      this.#save(version, nameOf);
      if (!isStored) this.#noteAway(version, [...names.values()]);
      for (const part of parts) {
        const causes = doubts.get(partName(part.localId));
        if (causes) this.#register.holdInDoubt(shoulder, part.localId, iriWithin(whole, part.output.iri), causes);
      }
    };
    return { output: renamed(output), parts, remember };
  }

  #save({ shoulder, localId, outline }: Version, nameOf: (given: string) => string): void {
    for (const [order, { name, parent, ...traits }] of outline.entries()) {
      this.#database.run(
        `INSERT INTO known_parts VALUES (?, ?, ?, ?, NULL)
         ON CONFLICT DO UPDATE SET traits = excluded.traits WHERE traits <> excluded.traits`,
        ...[shoulder, localId, nameOf(name), JSON.stringify({ ...traits, parent: nameOf(parent), place: name, order })],
      );
    }
    // A place that this version does not fill must not give its ARK to a part that comes later.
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
        this.#save(version, (given) => given);
        const rows = database.all<{ copy: number; localId: string; triples: ArrayBuffer }>(
          `SELECT id AS copy, local_id AS localId, triples FROM copies INDEXED BY copies_by_record
           WHERE ${isPartOf('?1')} AND shoulder = ?2 AND source_digest = ?3`,
          ...[id, shoulder, version.digest],
        );
        const parents = parentsOf(
          version.outline,
          rows.map(({ localId, triples }) => ({
            localId,
            parent: parentIn(readDescription(triples, '').references, id),
          })),
        );
        for (const { copy, localId } of rows) {
          const ancestors = listOf(ancestorsOf(partName(localId), (one) => parents.get(one)));
          if (ancestors) database.run('UPDATE copies SET ancestors = ? WHERE id = ?', ancestors, copy);
        }
      }
    }
    // A part that was withdrawn by hand now takes its own parts along.
    const held = database.all<{ shoulder: string; id: string }>(
      `SELECT shoulder, local_id AS id FROM records INDEXED BY records_by_takedown
       WHERE takedown IS NOT NULL AND instr(local_id, '${PART}')`,
    );
    for (const { shoulder, id } of held) this.#register.touchWithin(shoulder, id);
  }
}

/** The document has the last word on where a part belongs, since a script may leave that out. */
export function parentsOf(
  outline: OutlinedPart[],
  mapped: Omit<MappedPart, 'output'>[],
): Map<string, string | undefined> {
  const parents = new Map(mapped.map(({ localId, parent }) => [partName(localId), parent]));
  for (const { name, parent } of outline) parents.set(name, parent);
  return parents;
}

function listOf(names: string[]): string | null {
  return names.length > 0 ? JSON.stringify(names) : null;
}
