// Opens DuckDB. A server imports this file only in its child processes, so that a crash of the library spares it.
import { DuckDBInstance } from '@duckdb/node-api';

export interface DuckDbLimits {
  memoryMegabytes: number;
  /** What does not fit in memory goes to files in this folder. DuckDB makes it if need be, but not its parent. */
  tempFolder: string;
  tempMegabytes: number;
}

/** Opens a database file, or `:memory:`, with no extensions but those built in. `settings` are more of DuckDB's own. */
export async function openDuckDb(
  path: string,
  { memoryMegabytes, tempFolder, tempMegabytes }: DuckDbLimits,
  settings: Record<string, string> = {},
): Promise<DuckDBInstance> {
  const instance = await DuckDBInstance.create(path, {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    allow_community_extensions: 'false',
    memory_limit: `${memoryMegabytes}MiB`,
    temp_directory: tempFolder,
    ...settings,
  });
  // DuckDB accepts this limit among the settings above, but then does not keep to it.
  const connection = await instance.connect();
  await connection.run(`SET GLOBAL max_temp_directory_size = '${tempMegabytes}MiB'`);
  connection.closeSync();
  return instance;
}

/** Writes text as an SQL string, for the places where DuckDB takes no parameter. */
export function sqlString(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}
