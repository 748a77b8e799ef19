// Makes the links of a conversion for a site follow what its input adds and deletes. A link may name a record that comes
// later, so from the first link on, the output waits on disk. Only the batches whose links changed are converted again.

import { tmpdir } from 'node:os';
import { deserialize, serialize } from 'node:v8';
import type { Batch } from '../../formats/read.ts';
import type { BatchProcessor, InputBatch, ProcessedBatch } from '../../pipeline/batch-processor.ts';
import { processInParallel } from '../../pipeline/parallel.ts';
import type { Sought } from '../../pipeline/step.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import { Sqlite, sqliteCode } from '../../support/sqlite.ts';

/** SQLite keeps temporary tables in a file without a name, so no private record is left behind after a crash. */
const TABLES = `
  CREATE TEMP TABLE names (local_id TEXT PRIMARY KEY, iri TEXT) WITHOUT ROWID;
  CREATE TEMP TABLE waiting (id INTEGER PRIMARY KEY, sought TEXT, output BLOB, batch BLOB);
  BEGIN`;
/** The records that a batch links to, and to which the input gives another IRI than was assumed, or none. */
const CHANGED = 'FROM json_each(sought) CROSS JOIN names ON local_id = value ->> 0 WHERE iri IS NOT value ->> 1';

/** Gives the output of each batch, in order. `process` converts the batches for the first time. */
export async function* linkingWithinInput(
  processor: BatchProcessor,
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
  const database = new Sqlite(':memory:');
  try {
    database.exec(TABLES);
    let isWaiting = false;
    for await (const [batch, { results, output }] of process(copied())) {
      const sought = noteNames(database, results);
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
  }
}

/** Saves the IRIs of a batch's records, and gives the records that they seek. As in a publish, the last version counts. */
function noteNames(database: Sqlite, results: ProcessedBatch['results']): Sought[] {
  const done = results.flatMap((one) =>
    one.outcome === 'skipped' || one.outcome === 'notice' || one.outcome === 'holdings' ? [] : one,
  );
  const names = done.flatMap(({ id, iri }) => (id === undefined ? [] : [[id, iri]]));
  database.run('INSERT OR REPLACE INTO names SELECT value ->> 0, value ->> 1 FROM json_each(?)', JSON.stringify(names));
  return [...new Map(done.flatMap(({ sought }) => sought ?? []))];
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
