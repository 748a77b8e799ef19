import type { Catalogue } from './catalogue.ts';
import { generationAt } from './listing.ts';

/** The latest datestamp among a dataset's members. Without any, the site's earliest. */
export function lastChangeIn(catalogue: Catalogue, dataset: string): string {
  const sql = "SELECT generation FROM records WHERE instr(' ' || datasets || ' ', ?) ORDER BY generation DESC LIMIT 1";
  const last = catalogue.database.get<{ generation: number }>(sql, ` ${dataset} `);
  return generationAt(catalogue, last?.generation ?? 1)?.time ?? new Date().toISOString();
}
