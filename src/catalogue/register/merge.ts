// Merges a saved register into a catalogue from a backup, so that a restore undoes no ARK, renumbering or take-down.
// The saved register is attached as the schema `saved`.
import { wholeIn } from '../../ark/parts.ts';
import type { Sqlite } from '../../support/sqlite.ts';
import { type Entry, namesIn } from '../catalogue.ts';
import { type Imports, readState, writeState } from '../state.ts';
import type { Transaction } from '../transaction.ts';
import { moveRecords, SET_ASIDE, startRenumbering } from './renumbering.ts';

type Schema = 'main' | 'saved';

const BOTH = 'main.records r CROSS JOIN saved.records s USING (key)';
const NEW_PAIRS = 'SELECT * FROM saved.renumberings WHERE shoulder = ?1 EXCEPT SELECT * FROM main.renumberings';

/** Merges the register at `path`, and gives whether records were renumbered, after which no publish can be reverted. */
export function mergeRegister(transaction: Transaction, path: string): boolean {
  const { database } = transaction;
  database.run('ATTACH ? AS saved', path);
  const [isLater, isEarlier] = [continues(database, 'saved', 'main'), continues(database, 'main', 'saved')];
  let isRenumbered = false;
  for (const shoulder of database.column<string>('SELECT DISTINCT shoulder FROM saved.records')) {
    const lead = compareImports(database, shoulder);
    if (lead > 0) copyNumbers(transaction, shoulder);
    addEntries(transaction, shoulder, lead >= 0);
    isRenumbered ||= lead > 0;
  }
  if (isEarlier && !isLater) return isRenumbered;
  // A take-down in either register stands, unless the saved one is known to have lifted it.
  if (isLater) liftTakedowns(transaction);
  copyTakedowns(transaction, `s.takedown NOT NULL AND (${isLater} OR r.takedown IS NULL OR s.takedown = 'erased')`);
  copyParts(database, isLater);
  transaction.register.withdrawReturned(
    `SELECT r.shoulder, r.local_id FROM ${BOTH} WHERE s.takedown NOT NULL AND r.id > ${transaction.before.lastId()}
     UNION ALL SELECT shoulder, local_id FROM touched`,
    `NOT EXISTS (SELECT 1 FROM ${BOTH} WHERE r.shoulder = c.shoulder AND r.local_id = c.local_id AND s.copy NOT NULL)`,
  );
  return isRenumbered;
}

/**
 * Notes every set that a record was in by the saved register, so that harvesters of those sets hear of its leaving. It
 * must run after `updateRegister`, when all entries can be read.
 */
export function mergeDatasets(transaction: Transaction): void {
  const sql = `SELECT r.id, r.datasets, r.past_datasets AS pastDatasets, s.datasets || ' ' || s.past_datasets AS saved
    FROM ${BOTH} WHERE (r.datasets, r.past_datasets) <> (s.datasets, s.past_datasets) AND r.id > ? ORDER BY r.id LIMIT 1000`;
  const { database } = transaction;
  for (const page of database.pages<Pick<Entry, 'id' | 'datasets' | 'pastDatasets'> & { saved: string }>(sql)) {
    for (const { id, datasets, pastDatasets, saved } of page) {
      const left = namesIn(saved.trim()).filter((name) => !namesIn(datasets).includes(name));
      const past = [...new Set([...namesIn(pastDatasets), ...left])].sort().join(' ');
      if (past !== pastDatasets) database.run('UPDATE records SET past_datasets = ? WHERE id = ?', past, id);
    }
  }
}

/** Whether the `later` register has seen every commit of the `earlier` one. */
function continues(database: Sqlite, later: Schema, earlier: Schema): boolean {
  const publishes = (schema: Schema): string => `(SELECT value + 0 FROM ${schema}.state WHERE name = 'publishes')`;
  return !!database.get(`SELECT 1 FROM ${later}.generations WHERE ${publishes(later)} >= ${publishes(earlier)}
    AND stamp = (SELECT stamp FROM ${earlier}.generations ORDER BY number DESC LIMIT 1)`);
}

function importsOf(database: Sqlite, schema: Schema): Imports {
  return JSON.parse(database.value(`SELECT value FROM ${schema}.state WHERE name = 'imports'`) ?? '{}');
}

/** Compares a shoulder's imports: positive if the saved register's is later, negative if the catalogue's is. */
function compareImports(database: Sqlite, shoulder: string): number {
  const timeIn = (schema: Schema): number => importsOf(database, schema)[shoulder]?.time ?? 0;
  const hasMore = (one: Schema, other: Schema): boolean =>
    !!database.get(
      `SELECT * FROM ${one}.renumberings WHERE shoulder = ? EXCEPT SELECT * FROM ${other}.renumberings LIMIT 1`,
      shoulder,
    );
  // Format 2 did not store the time of an import, so then the register with more pairs is the later one.
  return timeIn('saved') - timeIn('main') || (hasMore('saved', 'main') ? 1 : -Number(hasMore('main', 'saved')));
}

/** Gives each record, with its copies, the number that its ARK has in the saved register. */
function copyNumbers(transaction: Transaction, shoulder: string): void {
  const { database } = transaction;
  const run = (sql: string): number => database.run(sql, shoulder);
  const whole = wholeIn('local_id');
  startRenumbering(database);
  run(`INSERT INTO renumbering SELECT r.local_id, s.local_id, 1 FROM ${BOTH}
       WHERE r.shoulder = ?1 AND s.shoulder = ?1 AND r.local_id <> s.local_id`);
  // A record that the saved register lacks has no known new number. It is set aside if another record needs its number.
  run(`INSERT OR IGNORE INTO renumbering SELECT local_id, '${SET_ASIDE}' || key, 1 FROM main.records
       WHERE shoulder = ?1 AND key NOT IN (SELECT key FROM saved.records)
       AND local_id IN (SELECT local_id FROM saved.records WHERE shoulder = ?1)`);
  // A copy that was never published has no ARK to follow. The new system's export brings it again.
  run(`WITH pairs AS (${NEW_PAIRS}) DELETE FROM copies WHERE shoulder = ?1
       AND ${whole} NOT IN (SELECT local_id FROM main.records WHERE shoulder = ?1)
       AND ${whole} IN (SELECT new FROM renumbering UNION SELECT old FROM pairs WHERE old <> new UNION SELECT new FROM pairs WHERE old <> new)`);
  run(`DELETE FROM copies WHERE shoulder = ?1 AND ${whole} IN (SELECT old FROM renumbering WHERE new < ' ')`);
  run(`INSERT OR IGNORE INTO renumbering SELECT local_id, new || substr(local_id, length(old) + 1), 1
       FROM copies CROSS JOIN renumbering ON old = ${whole} WHERE shoulder = ?1`);
  moveRecords(transaction, shoulder);
  run(`INSERT OR IGNORE INTO touched SELECT ?1, new FROM renumbering`);
  run(`UPDATE main.records AS r SET former_id = s.former_id, pinned = s.pinned FROM saved.records s
       WHERE s.key = r.key AND r.shoulder = ?1 AND (r.former_id, r.pinned) IS NOT (s.former_id, s.pinned)`);
  run('DELETE FROM main.renumberings WHERE shoulder = ?1');
  run('INSERT INTO main.renumberings SELECT * FROM saved.renumberings WHERE shoulder = ?1');

  const imported = importsOf(database, 'saved')[shoulder];
  if (!imported) return;
  writeState(database, 'imports', { ...readState(database, 'imports'), [shoulder]: imported });
  // What was loaded before the import has the old numbers, and must not be loaded again.
  for (const [source, loadState] of imported.loadState) transaction.saveLoadState(source, new Map(loadState));
}

/** Adds the missing ARKs, withdrawn until their records come. Outdated or taken numbers are set aside. */
function addEntries({ database, before }: Transaction, shoulder: string, areNumbersCurrent: boolean): void {
  database.run(
    `INSERT INTO main.records (shoulder, local_id, former_id, iri, key, pinned, first_generation, generation)
     SELECT shoulder, iif(is_free, local_id, '${SET_ASIDE}' || key), former_id, iri, key, pinned OR NOT is_free, ?2, ?2
     FROM (SELECT *, ?3 AND NOT EXISTS (SELECT 1 FROM main.records WHERE shoulder = ?1 AND local_id = s.local_id) AS is_free
       FROM saved.records s WHERE shoulder = ?1 AND key NOT IN (SELECT key FROM main.records) ORDER BY id)`,
    ...[shoulder, before.generation().number + 1, Number(areNumbersCurrent)],
  );
}

/** Lifts the take-downs that the saved register lacks. It may omit other entries, but never a taken-down one. */
function liftTakedowns({ database, register }: Transaction): void {
  const entries = database.all<Entry>(
    `SELECT id, shoulder, local_id AS localId FROM main.records r INDEXED BY records_by_takedown WHERE takedown IS NOT NULL
     AND NOT EXISTS (SELECT 1 FROM saved.records WHERE key = r.key AND takedown NOT NULL)`,
  );
  for (const entry of entries) register.setTakedown(entry, null, null);
}

function copyTakedowns({ database, register }: Transaction, condition: string): void {
  const entries = database.all<Entry>(
    `SELECT r.id, r.shoulder, r.local_id AS localId, s.takedown, s.successor FROM ${BOTH}
     WHERE (r.takedown, r.successor) IS NOT (s.takedown, s.successor) AND ${condition}`,
  );
  for (const entry of entries) register.setTakedown(entry, entry.takedown, entry.successor);
}

/** Copies the known parts. A part that came after the backup would otherwise get a new ARK and escape its take-down. */
function copyParts(database: Sqlite, isLater: boolean): void {
  database.exec(`INSERT OR ${isLater ? 'REPLACE' : 'IGNORE'} INTO main.known_parts
    SELECT k.shoulder, coalesce(r.local_id, k.whole), k.name, k.traits, k.takedown_with FROM saved.known_parts k
    LEFT JOIN saved.records s ON s.shoulder = k.shoulder AND s.local_id = k.whole
    LEFT JOIN main.records r ON r.key = s.key WHERE r.takedown IS NOT 'erased'`);
}
