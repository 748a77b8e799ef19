// Reads and rewrites the search document that is stored with each copy of a record.
import type { Described } from '../model/triples.ts';
import type { Catalogue } from './catalogue.ts';
import { readDescription } from './content.ts';
import type { Setup, SourceSetup } from './setup.ts';
import { isSearchStale, readState } from './state.ts';

export const DOCUMENTS_PER_PAGE = 500;
const SELECT_DOCUMENTS = 'SELECT r.id, r.datasets, c.search FROM records r LEFT JOIN copies c ON c.id = r.copy';

export interface StoredDocument {
  id: number;
  datasets: string;
  /** The document as JSON, or null if the record is withdrawn. */
  search: string | null;
}

/** Yields the documents of the given records, or else of all live records, a page at a time. */
export function* documentPages({ database }: Catalogue, ids?: number[]): Generator<StoredDocument[]> {
  if (!ids) {
    const sql = `${SELECT_DOCUMENTS} WHERE r.copy NOT NULL AND r.id > ? ORDER BY r.id LIMIT ${DOCUMENTS_PER_PAGE}`;
    return yield* database.pages<StoredDocument>(sql);
  }
  for (let at = 0; at < ids.length; at += DOCUMENTS_PER_PAGE) {
    const page = JSON.stringify(ids.slice(at, at + DOCUMENTS_PER_PAGE));
    yield database.all(`${SELECT_DOCUMENTS} WHERE r.id IN (SELECT value FROM json_each(?))`, page);
  }
}

/** Whether the documents are still those of format 1, which have no keys for facets. */
export function hasOutdatedDocuments({ database }: Catalogue): boolean {
  return isSearchStale(database);
}

/** Makes outdated documents again from the stored triples. No script runs, so the records stay as they are. */
export function upgradeDocuments(
  { database }: Catalogue,
  documenterOf: (source: SourceSetup) => (iri: string, record: Described) => object,
): void {
  if (!isSearchStale(database)) return;
  const bySource = (setup: Setup | undefined) => new Map(setup?.sources.map((one) => [one.name, documenterOf(one)]));
  const now = bySource(readState(database, 'setup'));
  // Retired copies come back, with the setup of their time, if the last publish is reverted.
  const before = bySource(readState(database, 'revertible')?.setup);
  const pages = database.pages<{ id: number; source: string; retired: unknown; iri: string; triples: ArrayBuffer }>(
    'SELECT id, source, retired, iri, triples FROM copies WHERE iri NOT NULL AND id > ? ORDER BY id LIMIT 500',
  );
  for (const page of pages) {
    for (const { id, source, retired, iri, triples } of page) {
      const [own, other] = retired === null ? [now, before] : [before, now];
      // A source may have been renamed in that publish.
      const document = (own.get(source) ?? other.get(source))?.(iri, readDescription(triples, iri));
      if (document) database.run('UPDATE copies SET search = ? WHERE id = ?', JSON.stringify(document), id);
    }
  }
}
