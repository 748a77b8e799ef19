import { PART } from '../ark/parts.ts';
import type { Sqlite } from '../support/sqlite.ts';
import type { SourceLoad } from './copies.ts';

const IS_WHOLE = `NOT instr(local_id, '${PART}')`;

/** Answers what a load's deletions apply to, and what they leave published. */
export class Deletions {
  readonly #database: Sqlite;
  readonly #publish: number;

  constructor(database: Sqlite, publish: number) {
    this.#database = database;
    this.#publish = publish;
  }

  /** The record that came under an OAI identifier. */
  harvestedAs({ name }: SourceLoad, oaiIdentifier: string): string | undefined {
    const sql = `SELECT local_id AS localId FROM copies INDEXED BY copies_by_oai_identifier
      WHERE source = ? AND oai_identifier = ? AND retired IS NULL`;
    return this.#database.get<{ localId: string }>(sql, name, oaiIdentifier)?.localId;
  }

  /** How many of a source's published records the load has neither named nor spared. */
  countAbsent({ name }: SourceLoad): number {
    const sql = `SELECT count(*) AS count FROM copies c WHERE source = ?1 AND retired IS NULL AND iri NOT NULL
      AND ${IS_WHOLE} AND NOT EXISTS (SELECT 1 FROM seen WHERE source = ?1 AND local_id = c.local_id)`;
    return this.#database.get<{ count: number }>(sql, name)?.count ?? 0;
  }

  /** Those of these records that the load has neither named nor spared. */
  absentAmong({ name }: SourceLoad, localIds: string[]): string[] {
    const sql = `SELECT value AS localId FROM json_each(?2)
      WHERE NOT EXISTS (SELECT 1 FROM seen WHERE source = ?1 AND local_id = value)`;
    return this.#database.all<{ localId: string }>(sql, name, JSON.stringify(localIds)).map(({ localId }) => localId);
  }

  /** Of the records that a source has deleted or dropped in this publish, those that another source keeps published. */
  heldElsewhere({ name, shoulder }: SourceLoad, deleted: string[]): { localId: string; source: string }[] {
    const live = `copies c INDEXED BY copies_by_record
      WHERE c.local_id = d.id AND c.shoulder = ?2 AND c.retired IS NULL AND c.iri NOT NULL`;
    return this.#database.all(
      `SELECT id AS localId, (SELECT min(source) FROM ${live}) AS source FROM (
         SELECT value AS id FROM json_each(?4)
         UNION SELECT local_id FROM copies INDEXED BY copies_by_retirement WHERE retired = ?3 AND source = ?1 AND ${IS_WHOLE}) d
       WHERE EXISTS (SELECT 1 FROM ${live}) AND NOT EXISTS (SELECT 1 FROM ${live} AND c.source = ?1)
         AND NOT EXISTS (SELECT 1 FROM records WHERE shoulder = ?2 AND local_id = d.id AND takedown NOT NULL)`,
      ...[name, shoulder, this.#publish, JSON.stringify(deleted)],
    );
  }
}
