import { isLoopback, isTestNaan } from '../ark/mint.ts';
import { identifierKey, parseArk } from '../ark/normalise.ts';
import { isPartOf, PART, partId, partName, type WholeName, wholeIn, wholeOf } from '../ark/parts.ts';
import { UserError, type Warn } from '../support/errors.ts';
import type { Sqlite } from '../support/sqlite.ts';
import type { Entry } from './catalogue.ts';

export type Takedown = Entry['takedown'];

interface Owner {
  shoulder: string;
  localId: string;
  iri: string;
  pinned: number;
  takedown: Takedown;
}

const OWNER = 'SELECT shoulder, local_id AS localId, iri, pinned, takedown FROM records';
const OF_PARTS = `${isPartOf('?1')} AND shoulder = ?2`;
const IN_DOUBT = 'A part is held back until "pressmark reinstate", as it may be one that was withdrawn by hand';
export const HELD_BACK = 'A record stays withdrawn until "pressmark reinstate"';

/** The register of identifiers during one publish: who owns which, and which records must be looked at again. */
export class Register {
  /** Whether nothing had been published before. */
  readonly wasEmpty: boolean;
  readonly #database: Sqlite;
  readonly #warn: Warn;
  #heldFormerly: Set<string> | undefined;

  constructor(database: Sqlite, warn: Warn) {
    this.#database = database;
    this.#warn = warn;
    this.wasEmpty = !database.get('SELECT 1 FROM records LIMIT 1');
    database.exec(`
      PRAGMA temp.cache_size = -32768;
      CREATE TEMP TABLE touched (shoulder TEXT, local_id TEXT, UNIQUE (shoulder, local_id));
      CREATE TEMP TABLE moved (shoulder TEXT, local_id TEXT);
      CREATE TEMP TABLE claims (key TEXT PRIMARY KEY, shoulder TEXT, local_id TEXT) WITHOUT ROWID;
      CREATE TEMP TABLE substitutes (shoulder TEXT, local_id TEXT, iri TEXT, PRIMARY KEY (shoulder, local_id))`);
  }

  hasPublished(shoulder: string): boolean {
    return !!this.#database.get('SELECT 1 FROM records WHERE shoulder = ? LIMIT 1', shoulder);
  }

  /** The identifier of a record that was withdrawn by hand, if there is one. */
  heldUnder(shoulder: string): string | undefined {
    return this.#database.get<Owner>(`${OWNER} WHERE shoulder = ? AND takedown NOT NULL LIMIT 1`, shoulder)?.iri;
  }

  /** Whether a copy may be stored. It reserves the identifier, and throws if that is another record's. */
  admits(shoulder: string, localId: string, iri: string | undefined, digest: string): boolean {
    const own = this.#database.get<Owner>(`${OWNER} WHERE shoulder = ? AND local_id = ?`, shoulder, localId);
    if (own?.takedown === 'erased') {
      this.#warn(HELD_BACK, own.iri);
      return false;
    }
    if (!own && this.#mayBeHeld(shoulder, localId)) {
      this.#warn('A new record was held back, as it has the former number of one that was withdrawn by hand', localId);
      return false;
    }
    if (iri === undefined || own?.pinned || own?.iri === iri) return true;
    const owner = this.#claim(iri, shoulder, localId);
    if (!owner) return true;
    if (own || !owner.pinned || owner.shoulder !== shoulder || !parseArk(iri)) {
      throw new UserError(`its identifier ${iri} belongs to the record ${owner.localId}`);
    }
    const sql = 'SELECT 1 FROM copies WHERE local_id = ? AND shoulder = ? AND source_digest = ?';
    if (this.#database.get(sql, owner.localId, shoulder, digest)) {
      throw new UserError(`it is from before the change of system, and is now the record ${owner.localId}`);
    }
    // The new system has given a new record the number that an old one had.
    let number = 2;
    while (this.#claim(`${iri}~${number}`, shoulder, localId)) number++;
    this.#database.run('INSERT OR REPLACE INTO substitutes VALUES (?, ?, ?)', shoulder, localId, `${iri}~${number}`);
    this.#warn("A new record has another's former number, so its ARK has a suffix", `${iri}~${number}`);
    return true;
  }

  /** The identifier that an admitted record will have. */
  nameOf(shoulder: string, localId: string, proposed: string): WholeName {
    const where = 'WHERE shoulder = ? AND local_id = ?';
    const own = this.#database.get<Owner>(`${OWNER} ${where}`, shoulder, localId);
    if (own) return { proposed, iri: nextIri(own.iri, proposed, own.pinned === 1) };
    const substitute = this.#database.get<{ iri: string }>(`SELECT iri FROM substitutes ${where}`, shoulder, localId);
    return { proposed, iri: substitute?.iri ?? proposed };
  }

  /** Withdraws a record and its parts whatever its sources say, or with null stops doing so. */
  setTakedown(
    { id, shoulder, localId }: Pick<Entry, 'id' | 'shoulder' | 'localId'>,
    takedown: Takedown,
    successor: string | null,
  ): void {
    this.#database.run('UPDATE records SET takedown = ?, successor = ? WHERE id = ?', takedown, successor, id);
    // A whole is settled before its parts.
    this.touch(shoulder, localId);
    this.touchWithin(shoulder, localId);
    if (takedown === 'erased') {
      this.#database.run(`DELETE FROM copies WHERE local_id = ?1 AND shoulder = ?2 OR ${OF_PARTS}`, localId, shoulder);
      this.#database.run('DELETE FROM known_parts WHERE whole = ? AND shoulder = ?', localId, shoulder);
    }
    if (wholeOf(localId) === localId) return;
    this.#setHolder(shoulder, localId, null);
    if (takedown !== null) return;
    const followers = this.#database.all<Pick<Entry, 'id' | 'shoulder' | 'localId'>>(
      `SELECT r.id, r.shoulder, r.local_id AS localId FROM known_parts k INDEXED BY known_parts_by_takedown
       CROSS JOIN records r ON r.shoulder = k.shoulder AND r.local_id = ? || k.name
       WHERE k.shoulder = ? AND k.whole = ? AND k.takedown_with = ?`,
      ...[partId(wholeOf(localId), ''), shoulder, wholeOf(localId), partName(localId)],
    );
    for (const follower of followers) this.setTakedown(follower, null, null);
  }

  /** Withdraws a part until it is reinstated, or the part named `holder` is. A new part gets its identifier for that. */
  holdInDoubt(shoulder: string, localId: string, iri: string, holder: string): void {
    this.#database.run(
      `INSERT OR IGNORE INTO records (shoulder, local_id, iri, key, pinned, first_generation, generation)
       SELECT ?1, ?2, ?3, ?4, pinned, generation, generation FROM records WHERE shoulder = ?1 AND local_id = ?5`,
      ...[shoulder, localId, iri, identifierKey(iri), wholeOf(localId)],
    );
    this.#database.run(
      `UPDATE records SET takedown = 'withdrawn' WHERE shoulder = ? AND local_id = ?`,
      shoulder,
      localId,
    );
    this.#setHolder(shoulder, localId, holder);
    this.#warn(IN_DOUBT, `${iri}, for the part ${holder}`);
  }

  /**
   * An earlier version that comes back may have a withdrawn part under an earlier ARK, as when its title was corrected.
   * Both arguments are queries for `shoulder, local_id`: of what may have gone with the change, and of what came back.
   */
  holdReturned(gone: string, returned: string): void {
    const parts = this.#database.all<Owner & { holder: string }>(
      `WITH lost AS MATERIALIZED (
         SELECT shoulder, ${wholeIn('local_id')} AS whole, min(local_id) AS holder FROM main.records r INDEXED BY records_by_takedown
         WHERE takedown IS NOT NULL AND instr(local_id, '${PART}') AND (shoulder, local_id) IN (${gone})
         AND NOT EXISTS (SELECT 1 FROM copies WHERE local_id = r.local_id AND shoulder = r.shoulder AND retired IS NULL)
         GROUP BY 1, 2)
       SELECT r.shoulder, r.local_id AS localId, r.iri, holder FROM lost
       CROSS JOIN main.known_parts k USING (shoulder, whole)
       CROSS JOIN main.records r ON r.shoulder = k.shoulder AND r.local_id = k.whole || '${PART}' || k.name
       WHERE r.takedown IS NULL AND (r.shoulder, r.local_id) IN (${returned})`,
    );
    for (const { shoulder, localId, iri, holder } of parts) {
      this.holdInDoubt(shoulder, localId, iri, partName(holder));
      this.touch(shoulder, localId);
      this.touchWithin(shoulder, localId);
    }
  }

  #setHolder(shoulder: string, localId: string, holder: string | null): void {
    const sql = 'UPDATE known_parts SET takedown_with = ? WHERE shoulder = ? AND whole = ? AND name = ?';
    this.#database.run(sql, holder, shoulder, wholeOf(localId), partName(localId));
  }

  /** Touches the parts of a record, or those that are within a part. */
  touchWithin(shoulder: string, localId: string): void {
    const whole = wholeOf(localId);
    this.#database.run(
      `INSERT OR IGNORE INTO touched SELECT shoulder, local_id FROM copies
       WHERE ${OF_PARTS} AND (?3 IS NULL OR instr(ancestors, ?3)) ORDER BY id`,
      ...[whole, shoulder, whole === localId ? null : JSON.stringify(partName(localId))],
    );
  }

  touch(shoulder: string, localId: string): void {
    this.#database.run('INSERT OR IGNORE INTO touched VALUES (?, ?)', shoulder, localId);
  }

  /** When another source's copy of a record comes to be shown, so are that copy's parts. */
  touchParts(shoulder: string): void {
    this.#database.run(
      `INSERT OR IGNORE INTO touched SELECT c.shoulder, c.local_id FROM touched t
       CROSS JOIN copies c INDEXED BY copies_by_record ON ${isPartOf('t.local_id', 'c.local_id')} AND c.shoulder = t.shoulder
       WHERE t.shoulder = ? ORDER BY c.id`,
      shoulder,
    );
  }

  /** An export of the old system must not bring out, under a new ARK, what was withdrawn or erased. */
  #mayBeHeld(shoulder: string, localId: string): boolean {
    const sql =
      'SELECT shoulder, former_id AS id FROM records INDEXED BY records_by_takedown WHERE takedown IS NOT NULL';
    this.#heldFormerly ??= new Set(
      this.#database
        .all<{ shoulder: string; id: string | null }>(sql)
        .flatMap((held) => (held.id === null ? [] : `${held.shoulder} ${held.id}`)),
    );
    return (
      this.#heldFormerly.has(`${shoulder} ${localId}`) &&
      !this.#database.get('SELECT 1 FROM copies WHERE local_id = ? AND shoulder = ?', localId, shoulder)
    );
  }

  /** Gives the identifier's owner, if that is another record. */
  #claim(iri: string, shoulder: string, localId: string): Owner | undefined {
    const key = identifierKey(iri);
    const sql = 'INSERT OR IGNORE INTO claims SELECT ?, ?, ? WHERE NOT EXISTS (SELECT 1 FROM records WHERE key = ?)';
    if (this.#database.run(sql, key, shoulder, localId, key)) return undefined;
    const owner = this.#database.get<Owner>(
      `${OWNER} WHERE key = ? UNION ALL SELECT shoulder, local_id, key, 0, NULL FROM claims WHERE key = ?`,
      key,
      key,
    );
    return owner?.shoulder === shoulder && owner.localId === localId ? undefined : owner;
  }
}

const BEFORE_NAME = /^.*?\/ark:\/?[^/]+\//;

/** The identifier that a record has from now on. Only that of a trial may change, and a pinned one keeps its name. */
export function nextIri(iri: string, proposed: string, pinned: boolean): string {
  if (iri === proposed) return iri;
  const wanted = pinned ? iri.replace(BEFORE_NAME, (own) => BEFORE_NAME.exec(proposed)?.[0] ?? own) : proposed;
  const isTrial =
    isTestNaan(parseArk(iri)?.naan ?? '') || (isLoopback(iri) && identifierKey(iri) === identifierKey(wanted));
  return isTrial ? wanted : iri;
}
