// Each index describes its contents in its `_meta`. No process keeps that description anywhere else.

import type { Catalogue } from '../../../catalogue/catalogue.ts';
import { digestOf } from '../../../catalogue/content.ts';
import { erasedRecords, firstStamp, stampsBefore } from '../../../catalogue/history.ts';
import { MIGRATIONS } from '../../../catalogue/migrations.ts';
import type { Reached } from '../../../catalogue/patches.ts';
import { EVERYTHING } from '../query.ts';
import type { Connection } from './connection.ts';
import { LAYOUT } from './layout.ts';
import { RemoteIndex } from './remote-index.ts';

/** A mirror that is more generations behind the index than this cannot search it. */
const KEPT_STAMPS = 100;

export interface Contents {
  alias: string;
  baseUrl: string;
  /** The stamp of the catalogue's first generation. */
  origin: string;
  layout: number;
  /** When this digest changes, the index must be rebuilt. */
  digest: string;
  generation: Reached;
  /** The stamps of earlier generations. A mirror that finds its own here knows that it is only behind. */
  earlier: string[];
  records: number;
  /** During an update this is the generation being written, and the index has part of both. */
  next: Reached | null;
}

export interface FoundIndex {
  name: string;
  /** This is missing if Pressmark did not make the index. */
  contents: Contents | undefined;
}

export type OwnIndex = FoundIndex & { contents: Contents };

type Mappings = Record<string, { mappings: { _meta?: { pressmark?: Contents } } }>;

/** The indexes that a name, an alias or a pattern stands for. */
export async function indexesAt(connection: Connection, target: string): Promise<FoundIndex[]> {
  const path = `/${target}/_mapping?ignore_unavailable=true&allow_no_indices=true`;
  const indexes = Object.entries(await connection.read<Mappings>(path));
  return indexes.map(([name, index]) => ({ name, contents: index?.mappings?._meta?.pressmark }));
}

/** Describes an index that has the catalogue's current generation. */
export function contentsFor(catalogue: Catalogue, alias: string): Contents {
  const { number, stamp, liveRecords } = catalogue.generation();
  const { baseUrl, version, sources } = catalogue.setup();
  // OpenSearch keeps a deleted record's words for a time that we cannot set, so an erasure takes a new index.
  const decisive = [version, MIGRATIONS.length, sources.map(({ tables }) => tables), erasedRecords(catalogue)];
  return {
    alias,
    baseUrl,
    origin: firstStamp(catalogue) ?? '',
    layout: LAYOUT,
    digest: digestOf(JSON.stringify(decisive)),
    generation: { number, stamp },
    earlier: stampsBefore(catalogue, number, KEPT_STAMPS),
    records: liveRecords,
    next: null,
  };
}

export function recordsIn(connection: Connection, name: string): Promise<number> {
  return new RemoteIndex(connection, name, []).count({ query: EVERYTHING });
}
