import type { Sqlite } from '../support/sqlite.ts';
import type { Setup } from './setup.ts';

interface State {
  setup: Setup;
  /** How many transactions have been committed. Copies are stamped with this number. */
  publishes: number;
  /** The last publish that changed something public, and the setup before it. */
  revertible: { publish: number; setup: Setup } | null;
  /** Set by a migration: the search index must be made again. */
  isSearchStale: boolean;
  /** Set by a migration: the file has much free space, to be given back. */
  isSparse: boolean;
  /** The last publish that erased a record. */
  erasedIn: number;
  imports: Imports;
  mirror: MirrorState;
}

/** The last renumbering of each shoulder's records. */
export type Imports = Record<string, Import>;

interface Import {
  time: number;
  /** How far the shoulder's sources had been read by then. */
  loadState: [source: string, loadState: [string, unknown][]][];
  /** When most of its records were last renumbered at once, as an ISO time. */
  systemChangedAt?: string;
}

export interface MirrorState {
  /** The position in the publishing server's feed. It is absent until the first copy is complete. */
  position?: string;
  /** A time by the publishing server's clock. Every change that the mirror lacks has a later datestamp. */
  currentAt?: string;
  /** Whether erased records may still have traces in the data folder. */
  needsScrub?: boolean;
}

export function readState<Name extends keyof State>(database: Sqlite, name: Name): State[Name] | undefined {
  const row = database.get<{ value: string }>('SELECT value FROM state WHERE name = ?', name);
  return row && JSON.parse(row.value);
}

export function writeState<Name extends keyof State>(database: Sqlite, name: Name, value: State[Name]): void {
  database.run('INSERT OR REPLACE INTO state VALUES (?, ?)', name, JSON.stringify(value));
}
