import { identifierKey } from '../ark/normalise.ts';
import type { Triple } from '../rdf/terms.ts';
import { heldNames, IS_HELD, isHeld } from './blocks.ts';
import { type Catalogue, type Entry, type Generation, namesIn } from './catalogue.ts';
import { pack, tripleKey } from './content.ts';

/** For more records than both of these, loading everything anew is about as quick. */
export const ALWAYS_PATCHED = 5000;
const PATCHED_SHARE = 0.1;
const RECORDS_PER_PART = 1000;
const TRIPLES_PER_PART = 50_000;
const BYTES_PER_TRIPLE = 300;

/** By their keys. */
type Triples = Map<string, Triple>;

export function isWorthPatching(changed: number, { liveRecords }: Generation): boolean {
  return liveRecords > 0 && changed <= Math.max(ALWAYS_PATCHED, liveRecords * PATCHED_SHARE);
}

/** Compares the records of a generation that is not yet committed with those that readers still see. */
export function savePatch(before: Catalogue, after: Catalogue, generation: number): void {
  let part = 0;
  const save = (removed: Triple[], added: Triple[]): void => {
    const json = JSON.stringify({ removed, added });
    const weight = json.length + BYTES_PER_TRIPLE * (removed.length + added.length);
    after.database.run('INSERT INTO patches VALUES (?, ?, ?, ?)', generation, part++, weight, pack(json));
  };
  /** Shared triples that some record still asserts, though perhaps none that SPARQL holds. */
  const doubtful: Triples = new Map();
  const isPartial = after.setup().sparqlDatasets !== undefined;

  for (const { ids, removed, added } of differences(before, after, generation)) {
    const isOwn = ownership(after, ids);
    const gone: Triple[] = [];
    for (const [key, triple] of removed) {
      if (isOwn(key, triple)) continue;
      if (!after.database.get('SELECT 1 FROM assertions WHERE key = ?', key)) gone.push(triple);
      else if (isPartial) doubtful.set(key, triple);
    }
    save(gone, [...added.values()]);
  }
  const orphans = unasserted(after, doubtful);
  for (let at = 0; at < orphans.length; at += TRIPLES_PER_PART) save(orphans.slice(at, at + TRIPLES_PER_PART), []);
}

/** What the changed records no longer say and newly say, for some of them at a time. There is always one. */
function* differences(
  before: Catalogue,
  after: Catalogue,
  generation: number,
): Generator<{ ids: Set<number>; removed: Triples; added: Triples }> {
  const gather = (catalogue: Catalogue, entry: Entry | undefined, triples: Triples): void => {
    if (isHeld(catalogue, entry)) for (const triple of catalogue.triples(entry)) triples.set(tripleKey(triple), triple);
  };
  const entries = after.entries(generation);
  let next = entries.next();
  do {
    const [ids, removed, added] = [new Set<number>(), new Map<string, Triple>(), new Map<string, Triple>()];
    for (; !next.done && ids.size < RECORDS_PER_PART; next = entries.next()) {
      ids.add(next.value.id);
      gather(before, before.entry(next.value.id), removed);
      gather(after, next.value, added);
    }
    for (const key of added.keys()) if (removed.delete(key)) added.delete(key);
    yield { ids, removed, added };
  } while (!next.done);
}

/** Whether a record, other than those just compared, asserts a triple about itself. */
function ownership(catalogue: Catalogue, compared: Set<number>): (key: string, triple: Triple) => boolean {
  const ownKeys = new Map<string, Set<string>>();
  const keysOf = (iri: string): Set<string> => {
    const entry = catalogue.find(identifierKey(iri));
    return new Set(isHeld(catalogue, entry) && !compared.has(entry.id) ? catalogue.triples(entry).map(tripleKey) : []);
  };
  return (key, [subject]) =>
    [subject, subject.replace(/#.*/, '')].some((iri) => {
      if (!ownKeys.has(iri)) ownKeys.set(iri, keysOf(iri));
      return ownKeys.get(iri)?.has(key);
    });
}

/** Those that no record in SPARQL asserts. The catalogue counts assertions over all records, so this must look. */
function unasserted(catalogue: Catalogue, triples: Triples): Triple[] {
  if (triples.size === 0) return [];
  const sql = `SELECT id, shared FROM records r WHERE shared != '' AND ${IS_HELD} AND id > ? ORDER BY id LIMIT 2000`;
  for (const page of catalogue.database.pages<{ id: number; shared: string }>(sql, heldNames(catalogue))) {
    for (const { shared } of page) for (const key of namesIn(shared)) triples.delete(key);
    if (triples.size === 0) break;
  }
  return [...triples.values()];
}
