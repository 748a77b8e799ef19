// Sends records from the catalogue to an index.

import { setTimeout } from 'node:timers/promises';
import { type Catalogue, namesIn } from '../../../catalogue/catalogue.ts';
import { documentPages, type StoredDocument } from '../../../catalogue/search-documents.ts';
import { Outage, UserError } from '../../../support/errors.ts';
import { textBatches } from '../../../support/text-batches.ts';
import { Busy, type Connection, type Failure } from './connection.ts';
import { layoutOf } from './layout.ts';

/** Hosted clusters may take no more than 10 MB in a request, and a character is up to three bytes. */
const MAX_CHARACTERS = 3_000_000;
const BACK_OFF_MS = [100, 400, 1600, 6400, 25_600];

interface ItemResult {
  _id: string;
  status: number;
  error?: Failure;
}

/** Sends these records, or else all that are live. Writing to an alias keeps a deleted index from being made again. */
export async function sendRecords(
  connection: Connection,
  alias: string,
  catalogue: Catalogue,
  records?: number[],
): Promise<void> {
  const path = `/${alias}/_bulk?require_alias=true&filter_path=items.*._id,items.*.status,items.*.error`;
  let sending: Promise<void> | undefined;
  try {
    for (const batch of batchesOf(catalogue, records)) {
      await sending;
      sending = send(connection, path, batch);
      // This lets the request leave, so that the engine works while the next batch is made.
      await Promise.race([sending, setTimeout(2)]);
    }
  } finally {
    await sending;
  }
}

function* batchesOf(catalogue: Catalogue, records: number[] | undefined): Generator<string[]> {
  const laidOut = layoutOf(catalogue.setup());
  const actionOf = ({ id, datasets, search }: StoredDocument): string =>
    search === null
      ? `{"delete":{"_id":"${id}"}}\n`
      : `{"index":{"_id":"${id}"}}\n${JSON.stringify(laidOut(id, JSON.parse(search), namesIn(datasets)))}\n`;
  for (const page of documentPages(catalogue, records)) yield* textBatches(page.map(actionOf), MAX_CHARACTERS);
}

async function send(connection: Connection, path: string, actions: string[]): Promise<void> {
  let left = await refusedOf(connection, path, actions);
  for (const pause of BACK_OFF_MS) {
    if (left.length === 0) return;
    await setTimeout(pause);
    left = await refusedOf(connection, path, left);
  }
  if (left.length > 0) throw new Outage(connection.says('keeps answering 429: it is too busy, or its disk is full'));
}

/** Sends actions once, and gives those that the engine was too busy for. */
async function refusedOf(connection: Connection, path: string, actions: string[]): Promise<string[]> {
  let items: { index?: ItemResult; delete?: ItemResult }[];
  try {
    ({ items = [] } = await connection.bulk<{ items?: typeof items }>(path, actions.join('')));
  } catch (error) {
    if (error instanceof Busy) return actions;
    throw error;
  }
  return actions.filter((_, at) => {
    const result = items[at]?.index ?? items[at]?.delete;
    if (!result) throw new Outage(connection.says('gave only part of an answer'));
    const { _id, status, error } = result;
    if (!error || status === 429) return !!error;
    // The engine's reason is left out, because it may quote the record.
    if (status === 400) throw new UserError(connection.says(`refused record ${_id} of the register (${error.type})`));
    throw new Outage(connection.says(`could not store records (${error.type})`));
  });
}
