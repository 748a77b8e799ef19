// The tasks that a search worker can run. Each task reads one generation, and takes and gives plain data.
import { identifierKey } from '../../ark/normalise.ts';
import { exportRows, planExport } from './export.ts';
import { describeHeading } from './headings.ts';
import { type Item, itemOf, readRecord } from './items.ts';
import { overview } from './overview.ts';
import { candidatesFor, typesOf, type Wanted } from './reconcile/candidates.ts';
import { suggest } from './reconcile/suggest.ts';
import { search } from './search.ts';
import type { Searching } from './search-index.ts';

export interface Match extends Item {
  types: string[];
  score: number;
  match: boolean;
}

/** The texts of each field of each record. A record that is not published has no texts. */
type Columns = string[][][];

export const TASKS = { search, overview, describeHeading, planExport, exportRows, reconcile, suggest, columns };

export type Task = keyof typeof TASKS;
export type InputOf<Name extends Task> = Parameters<(typeof TASKS)[Name]>[1];
export type OutputOf<Name extends Task> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

async function reconcile(searching: Searching, wanted: Wanted): Promise<Match[]> {
  return (await candidatesFor(searching, wanted)).map(({ record, score, match }) => ({
    ...itemOf(record),
    types: typesOf(record),
    score,
    match,
  }));
}

function columns({ catalogue }: Searching, { ids, fields }: { ids: string[]; fields: string[] }): Columns {
  return ids.map((id) => {
    const entry = catalogue.find(identifierKey(id));
    const values = (entry && readRecord(catalogue, entry.id)?.values) ?? [];
    return fields.map((name) => values.filter(({ field }) => field.name === name).map(({ text }) => text));
  });
}
