import { fieldsOf } from '../../catalogue/models.ts';
import { roleOf } from '../../model/model.ts';
import { csvOf } from '../../support/csv-writer.ts';
import { UserError } from '../../support/errors.ts';
import { readRecord } from './items.ts';
import { type Search, selectionOf } from './search.ts';
import type { Searching } from './search-index.ts';

export const MAX_EXPORTED = 100_000;
const BETWEEN_VALUES = ' | ';

/** An export's records and columns. They are fixed first, and written in batches so that other searches can run. */
interface Export {
  records: number[];
  columns: string[];
}

export async function planExport({ catalogue, index }: Searching, request: Search): Promise<Export> {
  const selection = selectionOf(catalogue, request);
  if ((await index.count(selection)) > MAX_EXPORTED) {
    const limit = MAX_EXPORTED.toLocaleString('en');
    throw new UserError(`An export may have ${limit} records. Narrow the search, or download a dump.`);
  }
  const records = await index.find(selection, request.order, 0, MAX_EXPORTED);
  // Most roles only repeat the contributors, so a role gets a column only if the model marks it for some use.
  const fields = fieldsOf(
    catalogue.setup(),
    (one) => one.valueKind !== 'entity' && (!roleOf(one) || one.indexed || one.stored || one.facet || !!one.dublinCore),
  );
  return { records, columns: fields.map(({ name }) => name) };
}

/** Writes lines of CSV, each with the record's identifier and then its columns. */
export function exportRows({ catalogue }: Searching, { records, columns }: Export): string {
  const rows = records.flatMap((number) => {
    const record = readRecord(catalogue, number);
    if (!record) return [];
    const cells = new Map<string, string>();
    for (const { field, text } of record.values) {
      cells.set(field.name, cells.has(field.name) ? cells.get(field.name) + BETWEEN_VALUES + text : text);
    }
    return [[record.entry.iri, ...columns.map((name) => cells.get(name) ?? '')]];
  });
  return csvOf(rows);
}
