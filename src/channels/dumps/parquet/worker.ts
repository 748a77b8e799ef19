// Writes one dataset as Parquet, in a child process. DuckDB asks for the rows as it needs them, so few are in memory.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { dirname } from 'node:path';
import { DuckDBTableFunction, VARCHAR } from '@duckdb/node-api';
import { blockNumbers, liveEntriesOf } from '../../../catalogue/blocks.ts';
import { type Catalogue, namesIn, withCatalogue } from '../../../catalogue/catalogue.ts';
import { openDuckDb, sqlString } from '../../../support/duckdb.ts';
import { type Columns, columnsOf, rowType } from './columns.ts';
import { rowOf } from './rows.ts';

export interface Order {
  data: string;
  dataset: string;
  /** The stamp of the generation to write. */
  stamp: string;
  metadata: Record<string, string>;
}

const LIMITS = { memoryMegabytes: 512, tempMegabytes: 1024 };
/** One thread keeps the rows in order, and writes the same bytes on every server. */
const SETTINGS = { threads: '1', preserve_insertion_order: 'false' };
/** A row group is in memory whole while it is written. */
const FORMAT = "FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 50000, ROW_GROUP_SIZE_BYTES '64MB'";
/** DuckDB takes at most 2,048 rows at a time. */
const CHUNK = { rows: 2048, characters: 4_000_000 };

/** Writes the file and gives its SHA-256. Throws as soon as another generation is published. */
export async function writeParquet(path: string, order: Order): Promise<string> {
  const database = await openDuckDb(':memory:', { ...LIMITS, tempFolder: dirname(path) }, SETTINGS);
  try {
    await withCatalogue(order.data, async (catalogue) => {
      const connection = await database.connect();
      const columns = columnsOf(catalogue.setup());
      connection.registerTableFunction(tableOf('records', jsonRows(catalogue, columns, order)));
      const rows = `SELECT unnest(from_json(json, ${sqlString(JSON.stringify(rowType(columns)))})) FROM records()`;
      const metadata = Object.entries(order.metadata).map((pair) => pair.map(sqlString).join(': '));
      // A time without a zone would otherwise be read in that of the server.
      await connection.run("SET TimeZone = 'UTC'");
      await connection.run(`COPY (${rows}) TO ${sqlString(path)} (${FORMAT}, KV_METADATA {${metadata.join(', ')}})`);
    });
  } finally {
    database.closeSync();
  }
  const hash = createHash('sha256');
  for await (const bytes of createReadStream(path)) hash.update(bytes);
  return hash.digest('hex');
}

function* jsonRows(catalogue: Catalogue, columns: Columns, { dataset, stamp }: Order): Generator<string> {
  for (const block of blockNumbers(catalogue)) {
    // Each block has a read of its own, since one long read would hold up an erasure.
    yield* catalogue.consistently(() => {
      if (catalogue.generation().stamp !== stamp) throw new Error('Another generation has been published.');
      if (!process.connected) throw new Error('The server has ended.');
      return liveEntriesOf(catalogue, block)
        .filter((entry) => namesIn(entry.datasets).includes(dataset))
        .map((entry) => JSON.stringify(rowOf(catalogue, columns, entry)));
    });
  }
}

/** Makes a table function with the one column `json`, which can be read once. */
function tableOf(name: string, rows: Iterator<string>): DuckDBTableFunction {
  return DuckDBTableFunction.create({
    name,
    bindFunction: (info) => info.addResultColumn('json', VARCHAR),
    initFunction: () => {},
    mainFunction(_, output) {
      const chunk: string[] = [];
      for (let size = 0; chunk.length < CHUNK.rows && size < CHUNK.characters; ) {
        const { done, value } = rows.next();
        if (done) break;
        chunk.push(value);
        size += value.length;
      }
      output.setColumns([chunk]);
    },
  });
}
