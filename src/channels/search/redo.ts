import { readDescription } from '../../catalogue/content.ts';
import { modelOf } from '../../catalogue/models.ts';
import type { Setup } from '../../catalogue/setup.ts';
import { readState } from '../../catalogue/state.ts';
import type { Sqlite } from '../../support/sqlite.ts';
import { documenter } from './document.ts';

interface StoredCopy {
  id: number;
  source: string;
  retired: number | null;
  iri: string;
  triples: ArrayBuffer;
}

/** Makes every copy's search document from its stored triples. No script runs, so the records stay as they are. */
export function redoDocuments(database: Sqlite): void {
  const now = documentersOf(readState(database, 'setup'));
  // Retired copies come back, with the setup of their time, if the last publish is reverted.
  const before = documentersOf(readState(database, 'revertible')?.setup);
  const sql =
    'SELECT id, source, retired, iri, triples FROM copies WHERE iri NOT NULL AND id > ? ORDER BY id LIMIT 500';
  for (const page of database.pages<StoredCopy>(sql)) {
    for (const { id, source, retired, iri, triples } of page) {
      const [own, other] = retired === null ? [now, before] : [before, now];
      // A source may have been renamed in that publish.
      const documentOf = own.get(source) ?? other.get(source);
      const document = documentOf?.(iri, readDescription(triples, iri));
      if (document) database.run('UPDATE copies SET search = ? WHERE id = ?', JSON.stringify(document), id);
    }
  }
}

function documentersOf(setup: Setup | undefined): Map<string, ReturnType<typeof documenter>> {
  return new Map(setup?.sources.map((one) => [one.name, documenter(modelOf(one), one.properties.length === 0)]));
}
