// Keeps the saved register in step with the catalogue, so that a take-down or a part's ARK survives the catalogue's loss.
import { existsSync } from 'node:fs';
import { PART, wholeIn } from '../../ark/parts.ts';
import { type Sqlite, sqliteCode } from '../../support/sqlite.ts';
import { DECISIVE, SAVED_COLUMNS, saveRegister } from './saved.ts';

const HELD = 'SELECT id FROM main.records INDEXED BY records_by_takedown WHERE takedown IS NOT NULL';
const TOUCHED_PARTS = `SELECT shoulder, local_id FROM touched WHERE instr(local_id, '${PART}')`;
const TOUCHED_WHOLES = `SELECT shoulder, ${wholeIn('local_id')} AS whole FROM (${TOUCHED_PARTS})`;
/** The parameter is the last id from before the transaction. */
const CHANGED = `${HELD} UNION ALL SELECT id FROM main.records WHERE id > ?1 AND (pinned OR instr(local_id, '${PART}'))
  UNION ALL SELECT r.id FROM (${TOUCHED_PARTS} UNION ${TOUCHED_WHOLES}) CROSS JOIN main.records r USING (shoulder, local_id)`;

/** The catalogue before a transaction. */
export interface Previous {
  publishes: number;
  stamp: string;
  lastId: number;
}

/**
 * Call it after a commit. It writes what that has changed, and all that is decisive only if the file has missed a
 * commit, or if `isRenamed` says that any entry may have another number or ARK.
 */
export function keepRegister(database: Sqlite, path: string, previous: Previous, isRenamed: boolean): void {
  if (!existsSync(path)) {
    const isNeeded = database.get(`${CHANGED} UNION ALL SELECT 1 FROM renumberings LIMIT 1`, previous.lastId);
    if (isNeeded) saveRegister(database, path, DECISIVE);
  } else if (isRenamed || !update(database, path, previous)) {
    saveRegister(database, path, DECISIVE);
  }
}

/** Gives false if the file is damaged, or is not as the previous commit left the catalogue. */
function update(database: Sqlite, path: string, { publishes, stamp, lastId }: Previous): boolean {
  let isAttached = false;
  try {
    database.run('ATTACH ? AS saved', path);
    isAttached = true;
    const inStep = `SELECT 1 FROM saved.state WHERE name = 'publishes' AND value + 0 = ?
      AND ? = (SELECT stamp FROM saved.generations ORDER BY rowid DESC LIMIT 1)`;
    if (database.all(inStep, publishes, stamp).length === 0) return false;
    database.exec('BEGIN');
    database.run(
      `REPLACE INTO saved.records SELECT ${SAVED_COLUMNS} FROM main.records WHERE id IN (${CHANGED}
       UNION ALL SELECT id FROM saved.records INDEXED BY records_by_takedown WHERE takedown IS NOT NULL)`,
      lastId,
    );
    // Erasing a whole touches the whole alone.
    const wholes = database.all<{ shoulder: string; whole: string }>(`${TOUCHED_WHOLES} UNION SELECT shoulder, local_id
      FROM main.records INDEXED BY records_by_takedown WHERE takedown IS NOT NULL AND takedown = 'erased'`);
    // One by one, since SQLite would go through all parts for a list of pairs.
    for (const { shoulder, whole } of wholes) {
      const where = 'WHERE shoulder = ? AND whole = ?';
      database.run(`DELETE FROM saved.known_parts ${where}`, shoulder, whole);
      database.run(`INSERT INTO saved.known_parts SELECT * FROM main.known_parts ${where}`, shoulder, whole);
    }
    database.exec(`INSERT INTO saved.generations SELECT number, stamp FROM main.generations
        WHERE number > (SELECT number FROM saved.generations ORDER BY rowid DESC LIMIT 1);
      UPDATE saved.state SET value = (SELECT value FROM main.state WHERE name = 'publishes') WHERE name = 'publishes';
      COMMIT`);
    return true;
  } catch (error) {
    if (sqliteCode(error)) return false;
    throw error;
  } finally {
    database.rollBack();
    if (isAttached) database.exec('DETACH saved');
  }
}
