// Queries an index on disk in the command's own process. Only large inputs load this file, and with it DuckDB.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { DiskEngine } from '../../channels/sparql/disk/answer.ts';
import type { Batch } from '../../channels/sparql/disk/batch.ts';
import { type IndexFiles, writeBase } from '../../channels/sparql/disk/build.ts';
import { Database } from '../../channels/sparql/disk/database.ts';
import type { Limits, Query } from '../../channels/sparql/query.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import { cleanUpOnSignal } from '../../support/interrupt.ts';
import { inTemporaryFolder, Spool } from '../../support/spool.ts';
import { type Answer, explained, LIMITS, type LocalGraph, type TripleSource } from './graph.ts';
import { oxigraph } from './memory-graph.ts';
import { batchesOf } from './rdf-batches.ts';
import type { RdfDocument } from './rdf-files.ts';

const MEMORY_MEGABYTES = 1024;
/** This is no real limit: what does not fit in memory may fill the temporary folder. */
const TEMP_MEGABYTES = 2 ** 24;

/** An open index on disk, with a temporary folder that is removed when it is closed or the command is interrupted. */
export class DiskGraph implements LocalGraph {
  /** Whether a result has begun, so that some of it may have been written. */
  hasAnswered = false;
  readonly #database: Database;
  readonly #engine: DiskEngine;
  readonly #removeFolder: () => void;

  private constructor(database: Database, removeFolder: () => void) {
    this.#database = database;
    this.#engine = new DiskEngine(database, oxigraph().store);
    this.#removeFolder = removeFolder;
  }

  static open(files: IndexFiles): Promise<DiskGraph> {
    return DiskGraph.#inFolder(async () => files);
  }

  /** Builds an index of documents in the temporary folder. */
  static build(documents: AsyncIterable<RdfDocument>): Promise<DiskGraph> {
    return DiskGraph.#inFolder(async (folder) => {
      const [base, scratch] = [join(folder, 'base.duckdb'), join(folder, 'build')];
      mkdirSync(scratch);
      await writeBase(base, await spooled(batchesOf(documents), scratch), scratch);
      rmSync(scratch, { recursive: true });
      return { base };
    });
  }

  static async #inFolder(filesIn: (folder: string) => Promise<IndexFiles>): Promise<DiskGraph> {
    const folder = inTemporaryFolder(() => mkdtempSync(join(tmpdir(), 'pressmark-query-')));
    const remove = cleanUpOnSignal(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
    const limits = {
      memoryMegabytes: MEMORY_MEGABYTES,
      tempFolder: join(folder, 'temp'),
      tempMegabytes: TEMP_MEGABYTES,
    };
    try {
      return new DiskGraph(await Database.open(await filesIn(folder), limits), remove);
    } catch (error) {
      remove();
      throw shortageOf(error) ?? error;
    }
  }

  async answer(query: Query, services?: Limits['services']): Promise<Answer> {
    const engine = this.#engine;
    async function* explaining(): AsyncGenerator<string> {
      try {
        yield* engine.answer(query, { ...LIMITS, maxResults: Infinity, services });
      } catch (error) {
        throw shortageOf(error) ?? explained(error, query.text);
      }
    }
    const parts = explaining();
    // The engine gives the head of a result before it runs the statement, so two parts are awaited.
    const start = [await parts.next(), await parts.next()].flatMap((part) => (part.done ? [] : part.value));
    this.hasAnswered = true;
    async function* all(): AsyncGenerator<string> {
      yield* start;
      yield* parts;
    }
    return start.length === 1 ? (start[0] as string) : all();
  }

  async source(): Promise<TripleSource> {
    return (await import('./database-source.ts')).sourceOf(this.#database);
  }

  close(): void {
    this.#database.close();
    this.#removeFolder();
  }
}

/** Reads all batches into a file, since DuckDB asks for them in calls that cannot wait. */
async function spooled(batches: AsyncIterable<Batch>, folder: string): Promise<Iterable<Batch>> {
  const spool = new Spool(folder);
  try {
    for await (const batch of batches) spool.add(serialize(batch));
  } catch (error) {
    spool.close();
    throw error;
  }
  return (function* (): Generator<Batch> {
    for (const chunk of spool.chunks()) yield deserialize(chunk);
    spool.close();
  })();
}

/** Explains an error that comes from too little disk or memory. */
function shortageOf(error: unknown): UserError | undefined {
  const message = messageOf(error);
  if (/No space left on device|quota exceeded/.test(message)) {
    return new UserError(`The temporary folder ${tmpdir()} is full. Set TMPDIR to a folder with more room.`);
  }
  if (!message.startsWith('Out of Memory Error')) return undefined;
  return new UserError(
    `A step that cannot use the disk needs more than ${MEMORY_MEGABYTES} MB. Narrow the query down.`,
  );
}
