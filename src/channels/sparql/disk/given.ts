// Hands batches of triples to DuckDB, as SQL functions. Tables would have to be compressed, written and read again.
import { deserialize, serialize } from 'node:v8';
import {
  BOOLEAN,
  type DuckDBConnection,
  DuckDBScalarFunction,
  DuckDBTableFunction,
  type DuckDBType,
  type DuckDBValue,
  INTEGER,
  VARCHAR,
} from '@duckdb/node-api';
import type { Spool } from '../../../support/spool.ts';
import type { Batch } from './batch.ts';

/** A batch of a patch has either removed or added triples. The last batch that has a triple decides. */
export interface Change extends Batch {
  isRemoved?: boolean;
}

/** Some rows of a table function, with a function for each column that gives a row's value. */
interface Rows {
  count: number;
  columns: ((row: number) => DuckDBValue)[];
}

/** The triples of a batch, with the number `n` of its first term. */
type Waiting = [triples: Int32Array, first: number, step: number];

const CHUNK_ROWS = 2048;

/**
 * Defines three functions, which must be used in this order. The triples wait in `spool` until their terms have ids.
 *
 *   given_terms()            reads the batches, once, and gives their terms as (n, type, text). A term may recur.
 *   note_id(n, id, result)   says which id a given term has got, and returns `result`.
 *   given_triples()          gives the triples, once, as ids (s, p, o, step). Steps rise, and are even for a removal.
 */
export function defineGiven(connection: DuckDBConnection, batches: Iterable<Change>, spool: Spool): void {
  let ids = new Int32Array();

  function* terms(): Generator<Rows> {
    let [count, number] = [0, 0];
    for (const { types, texts, triples, isRemoved } of batches) {
      const first = count;
      count += texts.length;
      spool.add(serialize([triples, first, 2 * number++ + (isRemoved ? 0 : 1)] satisfies Waiting));
      yield {
        count: texts.length,
        columns: [(row) => first + row, (row) => types[row] as string, (row) => texts[row] as string],
      };
    }
    ids = new Int32Array(count);
  }

  function* triples(): Generator<Rows> {
    for (const chunk of spool.chunks()) {
      const [positions, first, step]: Waiting = deserialize(chunk);
      const id = (part: number) => (row: number) => ids[first + (positions[3 * row + part] as number)] as number;
      yield { count: positions.length / 3, columns: [id(0), id(1), id(2), () => step] };
    }
    // The steps that follow need the memory and the disk.
    ids = new Int32Array();
    spool.close();
  }

  defineTable(connection, 'given_terms', { n: INTEGER, type: VARCHAR, text: VARCHAR }, terms());
  defineTable(connection, 'given_triples', { s: INTEGER, p: INTEGER, o: INTEGER, step: INTEGER }, triples());
  connection.registerScalarFunction(
    DuckDBScalarFunction.create({
      name: 'note_id',
      parameterTypes: [INTEGER, INTEGER, BOOLEAN],
      returnType: BOOLEAN,
      volatile: true,
      mainFunction(_, input, output) {
        const [n, id, result] = [input.getColumnVector(0), input.getColumnVector(1), input.getColumnVector(2)];
        for (let row = 0; row < output.itemCount; row++) {
          ids[n.getItem(row) as number] = id.getItem(row) as number;
          output.setItem(row, result.getItem(row));
        }
        output.flush();
      },
    }),
  );
}

function defineTable(
  connection: DuckDBConnection,
  name: string,
  types: Record<string, DuckDBType>,
  source: Iterable<Rows>,
): void {
  const chunks = inChunks(source);
  connection.registerTableFunction(
    DuckDBTableFunction.create({
      name,
      bindFunction(info) {
        for (const [column, type] of Object.entries(types)) info.addResultColumn(column, type);
      },
      initFunction: () => {},
      mainFunction(_, output) {
        // A chunk without rows ends the table.
        const { start, count, columns } = chunks.next().value ?? { start: 0, count: 0, columns: [] };
        output.rowCount = count;
        for (const [index, valueAt] of columns.entries()) {
          const vector = output.getColumnVector(index);
          for (let row = 0; row < count; row++) vector.setItem(row, valueAt(start + row));
          vector.flush();
        }
      },
    }),
  );
}

function* inChunks(source: Iterable<Rows>): Generator<Rows & { start: number }, undefined> {
  for (const { count, columns } of source) {
    for (let start = 0; start < count; start += CHUNK_ROWS) {
      yield { start, count: Math.min(CHUNK_ROWS, count - start), columns };
    }
  }
}
