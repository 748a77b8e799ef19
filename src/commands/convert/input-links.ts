// Makes the links of a conversion for a site follow what its input adds and deletes. A link may name a record that comes
// later, so from the first link on, the output waits on disk. Only the batches whose links changed are converted again.

import { tmpdir } from 'node:os';
import { deserialize, serialize } from 'node:v8';
import { localIdIn } from '../../catalogue/copies.ts';
import { SiteRegister } from '../../catalogue/register/site-register.ts';
import type { Batch } from '../../formats/read.ts';
import type { BatchProcessor, InputBatch, ProcessedBatch } from '../../pipeline/batch-processor.ts';
import { processInParallel } from '../../pipeline/parallel.ts';
import type { Sought } from '../../pipeline/step.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import { Sqlite, sqliteCode } from '../../support/sqlite.ts';
import type { Conversion } from './conversion.ts';

/** SQLite keeps temporary tables in a file without a name, so no private record is left behind after a crash. */
const TABLES = `
  CREATE TEMP TABLE names (local_id TEXT PRIMARY KEY, iri TEXT, oai_identifier TEXT) WITHOUT ROWID;
  CREATE INDEX names_by_oai_identifier ON names (oai_identifier) WHERE oai_identifier NOT NULL;
  CREATE TEMP TABLE waiting (id INTEGER PRIMARY KEY, sought TEXT, output BLOB, batch BLOB);
  BEGIN`;
/** The records that a batch links to, and to which the input gives another IRI than was assumed, or none. */
const CHANGED = 'FROM json_each(sought) CROSS JOIN names ON local_id = value ->> 0 WHERE iri IS NOT value ->> 1';

/** Gives the output of each batch, in order. `process` converts the batches for the first time. */
export async function* linkingWithinInput(
  processor: BatchProcessor,
  conversion: Conversion,
  input: AsyncIterable<Batch>,
  process: (batches: AsyncIterable<Batch>) => AsyncIterable<[InputBatch, ProcessedBatch]>,
): AsyncGenerator<Uint8Array> {
  // A batch is copied beforehand, because sending it to a thread takes its bytes away.
  const copies = new Map<InputBatch, Buffer>();
  async function* copied(): AsyncGenerator<Batch> {
    for await (const batch of input) {
      if (batch.rawRecords.length > 0) copies.set(batch, serialize(batch));
      yield batch;
    }
  }
  const register = conversion.register && new SiteRegister(conversion.register);
  const database = new Sqlite(':memory:');
  try {
    database.exec(TABLES);
    let isWaiting = false;
    for await (const [batch, { results, output }] of process(copied())) {
      noteNames(database, register, batch, results);
      const sought: Sought[] = [...new Map(results.flatMap((one) => ('sought' in one && one.sought) || []))];
      isWaiting ||= sought.length > 0;
      const copy = sought.length > 0 ? (copies.get(batch) as Buffer) : null;
      copies.delete(batch);
      if (isWaiting) database.run('INSERT INTO waiting VALUES (NULL, ?, ?, ?)', JSON.stringify(sought), output, copy);
      else yield output;
    }
    yield* waitingOutput(database, processor);
  } catch (error) {
    if (!/FULL|IOERR|CANTOPEN/.test(sqliteCode(error) ?? '')) throw error;
    throw new UserError(
      `A temporary file cannot be written: ${messageOf(error)}. Check the free space in ${tmpdir()}.`,
    );
  } finally {
    database.close();
    register?.close();
  }
}

/** Saves the IRIs of a batch's records, and that deleted ones have none. As in a publish, the last version counts. */
function noteNames(
  database: Sqlite,
  register: SiteRegister | undefined,
  { rawRecords }: InputBatch,
  results: ProcessedBatch['results'],
): void {
  const names: (string | undefined)[][] = [];
  const sql = 'INSERT OR REPLACE INTO names SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?)';
  const save = (): number => database.run(sql, JSON.stringify(names.splice(0)));
  for (const [index, result] of results.entries()) {
    const oaiIdentifier = rawRecords[index]?.oaiIdentifier;
    if (result.outcome === 'skipped' || result.outcome === 'holdings') continue;
    if (result.outcome !== 'notice') {
      if (result.id !== undefined) names.push([result.id, result.iri, oaiIdentifier]);
    } else if (oaiIdentifier) {
      save();
      noteNotice(database, register, oaiIdentifier);
    }
  }
  save();
}

/** A notice deletes a record that came earlier in the input, or else one of the site's. */
function noteNotice(database: Sqlite, register: SiteRegister | undefined, oaiIdentifier: string): void {
  if (database.run('UPDATE names SET iri = NULL WHERE oai_identifier = ?', oaiIdentifier)) return;
  const onSite = register?.deletedBy(oaiIdentifier);
  if (onSite) database.run('INSERT OR IGNORE INTO names VALUES (?, NULL, NULL)', onSite);
  const sql = 'UPDATE names SET iri = NULL WHERE local_id = ? AND oai_identifier IS NULL';
  database.run(sql, onSite ?? localIdIn(oaiIdentifier) ?? null);
}

async function* waitingOutput(database: Sqlite, processor: BatchProcessor): AsyncGenerator<Uint8Array> {
  const bytesOf = (column: 'batch' | 'output', id: number): Buffer =>
    Buffer.from(database.value(`SELECT ${column} FROM waiting WHERE id = ?`, id) as ArrayBuffer);
  const linking = new Set(
    database.column<number>(`SELECT id FROM waiting WHERE EXISTS (SELECT 1 ${CHANGED}) ORDER BY id`),
  );
  function* batches(): Generator<InputBatch> {
    for (const id of linking) {
      const sql = `SELECT (SELECT json_group_array(json_array(local_id, iri)) ${CHANGED}) FROM waiting WHERE waiting.id = ?`;
      yield { ...deserialize(bytesOf('batch', id)), linked: new Map(JSON.parse(database.value(sql, id) as string)) };
    }
  }
  // The outcomes and warnings of these batches have been counted already.
  const again = processInParallel(processor, batches());
  try {
    for (const id of database.column<number>('SELECT id FROM waiting ORDER BY id')) {
      yield linking.has(id) ? (await again.next()).value[1].output : bytesOf('output', id);
    }
  } finally {
    await again.return(undefined);
  }
}
