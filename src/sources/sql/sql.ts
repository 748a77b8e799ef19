import { resolve } from 'node:path';
import { databaseOf } from '../../site/secrets.ts';
import type { Site, Source } from '../../site/site.ts';
import type { SqlSettings } from '../../site/sql-settings.ts';
import { didYouMean, UserError, type Warn } from '../../support/errors.ts';
import { appendRecords } from '../record-file.ts';
import { ChildRows } from './child-rows.ts';
import type { Snapshot } from './database.ts';
import { nest } from './nest.ts';
import { openSqlite } from './sqlite.ts';

/** Writes a record for each row of the main query to the file at `path`. */
export async function readDatabase(
  sql: SqlSettings,
  source: Source,
  site: Site,
  path: string,
  warn: Warn,
): Promise<void> {
  const place = (...keys: string[]): string => site.place('sources', source.name, 'sql', ...keys);
  let snapshot: Snapshot;
  if (sql.url) {
    const { openPostgres } = await import('./postgres.ts');
    snapshot = await openPostgres(databaseOf(sql.url, source, place('url')), place('url'));
  } else {
    snapshot = openSqlite(resolve(site.directory, sql.file as string), `${place('file')}: ${sql.file}`);
  }
  let childRows: ChildRows | undefined;
  try {
    childRows = new ChildRows(`${path}.children`);
    await nest(sql, [], { snapshot, childRows, place, warn }, (columns) => {
      checkIdentifier(source.mapping.id, [...columns.map(({ name }) => name), ...Object.keys(sql.children)]);
      return (_, objects) => appendRecords(path, objects);
    });
  } finally {
    childRows?.close();
    await snapshot.close();
  }
}

/** Without a column for the identifier every record would be skipped, so the query is refused at once. */
function checkIdentifier(id: string | undefined, names: string[]): void {
  const wanted = id ?? '_id';
  if (names.some((name) => wanted === name || wanted.startsWith(`${name}.`))) return;
  const problem = id ? `there is no column "${id}".${didYouMean(id, names)}` : 'no column is named _id.';
  throw new UserError(`${problem} Set the source's "id" to the column that identifies a record: ${names.join(', ')}`);
}
