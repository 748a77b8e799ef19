// A patch lists the triples that a generation removed and added, so that updating a SPARQL index takes time in
// proportion to the change and not to the catalogue.

import { identifierKey } from '../ark/normalise.ts';
import type { Triple } from '../rdf/terms.ts';
import { IS_IN_SPARQL, isInSparql, sparqlDatasetsOf } from './blocks.ts';
import { type Catalogue, type Entry, type Generation, namesIn } from './catalogue.ts';
import { pack, tripleKey, unpack } from './content.ts';
import { generationAt } from './listing.ts';

/** The patches from one generation to the latest, packed. */
export interface Patches {
  packed: ArrayBuffer[];
  /** About how many bytes they take in the index. */
  bytes: number;
}

export type Reached = Pick<Generation, 'number' | 'stamp'>;

const KEPT_GENERATIONS = 1000;
const KEPT_BYTES = 2 ** 30;
/** A large catalogue keeps more patches: about enough for replacing a seventh of its records. */
const KEPT_BYTES_PER_RECORD = 4096;
/** When more records change than both of these limits, no patch is saved, as a full load is about as quick. */
export const ALWAYS_PATCHED = 5000;
const PATCHED_SHARE = 0.1;
const RECORDS_PER_PART = 1000;
const TRIPLES_PER_PART = 50_000;
const BYTES_PER_TRIPLE = 300;

/** Triples by their `tripleKey`. */
type Triples = Map<string, Triple>;

/** Deletes the patches that exceed the limits, and those that are useless because a later generation has no patch. */
export function prunePatches(catalogue: Catalogue, generation: number): void {
  catalogue.database.run(
    `DELETE FROM patches WHERE generation IN (
       SELECT generation FROM (
         SELECT generation, row_number() OVER newer AS position, sum(sum(index_bytes)) OVER newer AS bytes
         FROM patches GROUP BY generation WINDOW newer AS (ORDER BY generation DESC))
       WHERE generation + position - 1 < ? OR position > ${KEPT_GENERATIONS} OR (position > 1 AND bytes > ?))`,
    generation,
    Math.max(KEPT_BYTES, catalogue.generation().liveRecords * KEPT_BYTES_PER_RECORD),
  );
}

/** Whether a generation is, or was, one of this catalogue's. */
export function hasReached(catalogue: Catalogue, { number, stamp }: Reached): boolean {
  return (generationAt(catalogue, number) ?? catalogue.generation()).stamp === stamp;
}

/**
 * The size of the patches since a generation, or nothing if any is missing. Call this and the next two functions within
 * `consistently`.
 */
export function patchBytesSince(catalogue: Catalogue, from: Reached): number | undefined {
  if (!hasReached(catalogue, from)) return undefined;
  const sql = 'SELECT total(index_bytes) FROM patches WHERE generation > ? HAVING count(DISTINCT generation) = ?';
  return catalogue.database.value(sql, from.number, catalogue.generation().number - from.number);
}

/** Reads the patches since a generation in order, one stored row at a time. */
export function* partsSince({ database }: Catalogue, { number }: Reached): Generator<ArrayBuffer> {
  const sql = 'SELECT * FROM patches WHERE (generation, part) > (?, ?) ORDER BY generation, part LIMIT 1';
  const after = (...place: number[]): { generation: number; part: number; triples: ArrayBuffer }[] =>
    database.all(sql, ...place);
  for (let [row] = after(number + 1, -1); row; [row] = after(row.generation, row.part)) yield row.triples;
}

/** Reads all patches since a generation, unless any is missing or they take more bytes than `limit`. */
export function patchesSince(catalogue: Catalogue, from: Reached, limit: number): Patches | undefined {
  const bytes = patchBytesSince(catalogue, from);
  if (bytes === undefined || bytes > Math.max(limit, 0)) return undefined;
  return { packed: [...partsSince(catalogue, from)], bytes };
}

/** Unpacks some of the triples that a generation removed and added. Applying them twice does no harm. */
export function readPatch(packed: ArrayBuffer): { removed: Triple[]; added: Triple[] } {
  return unpack(packed);
}

export function isWorthPatching(changed: number, { liveRecords }: Generation): boolean {
  return liveRecords > 0 && changed <= Math.max(ALWAYS_PATCHED, liveRecords * PATCHED_SHARE);
}

/** Saves the patch of a generation that is not yet committed, by comparing its records with those that readers see. */
export function savePatch(before: Catalogue, after: Catalogue, generation: number): void {
  let part = 0;
  const save = (removed: Triple[], added: Triple[]): void => {
    const json = JSON.stringify({ removed, added });
    const bytes = json.length + BYTES_PER_TRIPLE * (removed.length + added.length);
    after.database.run('INSERT INTO patches VALUES (?, ?, ?, ?)', generation, part++, bytes, pack(json));
  };
  /** Some record still asserts each of these shared triples, but perhaps no record that is in SPARQL. */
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

/** Gives the triples that the changed records lost and gained, in at least one batch, which may be empty. */
function* differences(
  before: Catalogue,
  after: Catalogue,
  generation: number,
): Generator<{ ids: Set<number>; removed: Triples; added: Triples }> {
  const gather = (catalogue: Catalogue, entry: Entry | undefined, triples: Triples): void => {
    if (isInSparql(catalogue, entry))
      for (const triple of catalogue.triples(entry)) triples.set(tripleKey(triple), triple);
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

/** Makes a test of whether the record that a triple is about asserts it. The records just compared do not count. */
function ownership(catalogue: Catalogue, compared: Set<number>): (key: string, triple: Triple) => boolean {
  const ownKeys = new Map<string, Set<string>>();
  const keysOf = (iri: string): Set<string> => {
    const entry = catalogue.find(identifierKey(iri));
    return new Set(
      isInSparql(catalogue, entry) && !compared.has(entry.id) ? catalogue.triples(entry).map(tripleKey) : [],
    );
  };
  return (key, [subject]) =>
    [subject, subject.replace(/#.*/, '')].some((iri) => {
      if (!ownKeys.has(iri)) ownKeys.set(iri, keysOf(iri));
      return ownKeys.get(iri)?.has(key);
    });
}

/**
 * Filters triples to those that no record in SPARQL asserts. The table `assertions` counts over all records, so this
 * has to scan the register.
 */
function unasserted(catalogue: Catalogue, triples: Triples): Triple[] {
  if (triples.size === 0) return [];
  const sql = `SELECT id, shared FROM records r WHERE shared != '' AND ${IS_IN_SPARQL} AND id > ? ORDER BY id LIMIT 2000`;
  for (const page of catalogue.database.pages<{ id: number; shared: string }>(sql, sparqlDatasetsOf(catalogue))) {
    for (const { shared } of page) for (const key of namesIn(shared)) triples.delete(key);
    if (triples.size === 0) break;
  }
  return [...triples.values()];
}
