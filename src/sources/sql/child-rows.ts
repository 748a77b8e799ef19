import { MAX_RECORD_BYTES } from '../../formats/reader.ts';
import { UserError } from '../../support/errors.ts';
import { Sqlite } from '../../support/sqlite.ts';

/**
 * The rows of the child queries, kept on disk by what they are joined on. So each query runs once, whatever the
 * number of parents and whether or not the user's tables have an index.
 */
export class ChildRows {
  readonly #database: Sqlite;
  #count = 0;

  constructor(path: string) {
    this.#database = new Sqlite(path);
    this.#database.exec(`PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
      CREATE TABLE rows (query, key, number, json, PRIMARY KEY (query, key, number)); BEGIN`);
  }

  add(query: string, key: string, json: string): void {
    this.#database.run('INSERT INTO rows VALUES (?, ?, ?, ?)', query, key, ++this.#count, json);
  }

  /** The rows with this key as JSON, in the order in which they were added, and with commas between them. */
  find(query: string, key: string): string | undefined {
    const { size, json } = this.#database.get(
      `SELECT size, iif(size <= ?3, (
         SELECT group_concat(json, ',' ORDER BY number) FROM rows WHERE query = ?1 AND key = ?2), NULL) AS json
       FROM (SELECT total(octet_length(json)) AS size FROM rows WHERE query = ?1 AND key = ?2)`,
      ...[query, key, MAX_RECORD_BYTES],
    ) as { size: number; json: string | null };
    if (size > MAX_RECORD_BYTES) {
      throw new UserError(`the rows below ${key} are over the limit of ${MAX_RECORD_BYTES / 2 ** 20} MB for a record`);
    }
    return json ?? undefined;
  }

  close(): void {
    this.#database.close();
  }
}
