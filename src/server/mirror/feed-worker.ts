import { setTimeout } from 'node:timers/promises';
import { feedOf } from '../../catalogue/feed.ts';
import { openCatalogue } from '../../catalogue/open.ts';
import type { Sqlite } from '../../support/sqlite.ts';
import { encodeFrame } from './frames.ts';

let database: Sqlite;
let frames: ReturnType<typeof feedOf>;

// A generation gets its time just after its commit. A mirror that came in between would put another in its dumps.
const UNDATED =
  'SELECT 1 FROM generations WHERE number = (SELECT max(number) FROM generations) AND committed_at IS NULL';

export async function setUp({ data, from }: { data: string; from: string | undefined }): Promise<void> {
  database = openCatalogue(data);
  for (let tries = 0; tries < 20 && database.get(UNDATED); tries++) await setTimeout(50);
  frames = feedOf(database, from);
}

/** Returns nothing after the last frame. */
export function nextFrame(): Uint8Array | undefined {
  const next = frames.next();
  return next.done ? undefined : encodeFrame(next.value);
}

export function tearDown(): void {
  frames.return(undefined);
  database.close();
}
