// Builds the embedded index of the latest generation and saves it as a snapshot, on a thread of its own.
import { closeSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { blockNumbers, isInSparql, sparqlEntriesOf } from '../../catalogue/blocks.ts';
import { Catalogue } from '../../catalogue/catalogue.ts';
import { isBlank } from '../../rdf/terms.ts';
import { removeAllBut, writeWhole } from '../../support/pending-file.ts';
import {
  indexFolder,
  openIndex,
  removeSnapshots,
  roomForPatches,
  type SparqlIndex,
  snapshotNames,
  snapshotPath,
} from './index-file.ts';
import { isIntact, Oxigraph } from './oxigraph.ts';
import { addTriples, applyPatch } from './update.ts';

/** 'retry' means that the last snapshot had no room for its patches and was removed, so a new thread must start over. */
type BuildResult = Pick<SparqlIndex, 'generation' | 'datasets'> | { refusal: string } | 'retry';

/** Memory is reserved at this rate, which is more than most records take. */
const BYTES_PER_RECORD = 16_384;
/** On real catalogues Oxigraph takes 290 to 370 bytes for each triple. */
const BYTES_PER_TRIPLE = { least: 250, usual: 340 };
const MAX_SAMPLE = 1000;
/** A catalogue that did not fit is noted in this file, and tried again when it has shrunk to the share below. */
const LAST_REFUSAL = 'sparql-refusal.json';
const SHRUNK = 0.95;

export async function buildIndex(data: string, megabytes: number): Promise<BuildResult> {
  const catalogue = new Catalogue(data);
  let size: Size | undefined;
  try {
    const generation = catalogue.beginRead();
    const oxigraph = new Oxigraph(megabytes * 2 ** 20);
    const patched = await update(oxigraph, data, catalogue, megabytes);
    if (patched === undefined) {
      size = sizeOf(catalogue);
      if (isTooLarge(data, size, megabytes)) return refuse(data, size, megabytes);
      for (const block of blockNumbers(catalogue)) {
        const entries = sparqlEntriesOf(catalogue, block);
        oxigraph.reserve(entries.length * BYTES_PER_RECORD);
        addTriples(oxigraph.store, entries, (entry) => catalogue.triples(entry));
      }
      rmSync(join(data, LAST_REFUSAL), { force: true });
    }
    const path = snapshotPath(data, generation);
    // Files that a crash left behind are removed first, since they may be what fills the disk.
    removeAllBut(indexFolder(data), snapshotNames(data));
    oxigraph.save(path, { generation: { number: generation.number, stamp: generation.stamp }, patched: patched ?? 0 });
    removeAllBut(indexFolder(data), [basename(path)]);
    return { generation, datasets: catalogue.setup().sparqlDatasets };
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    if (size) {
      writeWhole(join(data, LAST_REFUSAL), [Buffer.from(JSON.stringify({ megabytes, bytes: size.bytes }))]);
      return refuse(data, size, megabytes);
    }
    // An index built from scratch may still fit, since it wastes no memory on removed triples.
    removeSnapshots(data);
    return 'retry';
  } finally {
    catalogue.close();
  }
}

function refuse(data: string, { triples }: Size, megabytes: number): BuildResult {
  removeSnapshots(data);
  const about = (count: number): string => count.toLocaleString('en', { maximumSignificantDigits: 2 });
  const fit = about((megabytes * 2 ** 20) / BYTES_PER_TRIPLE.usual);
  const refusal =
    `The catalogue is too large for the embedded SPARQL index, whose limit is ${megabytes} MB, or about ${fit} ` +
    `triples of usual length. It would have to hold some ${about(triples)} or more. Every other channel works. ` +
    'In the settings, either name the datasets to index in sparql.datasets, and publish again; or name a remote ' +
    'store in sparql.store.';
  return { refusal };
}

/** Restores and patches the last snapshot if it can, and returns the estimated bytes of all its patches so far. */
async function update(
  oxigraph: Oxigraph,
  data: string,
  catalogue: Catalogue,
  megabytes: number,
): Promise<number | undefined> {
  const index = openIndex(data, catalogue, roomForPatches);
  if (!index) return undefined;
  const { snapshot, patches } = index;
  try {
    // The snapshot is checked first, since a failed restore would ruin the thread's only store.
    if (snapshot.bytes > megabytes * 2 ** 20 || !isIntact(snapshot)) return undefined;
    await oxigraph.restore(snapshot);
    for (const patch of patches.packed) applyPatch(oxigraph.store, patch);
    return snapshot.patched + patches.bytes;
  } finally {
    closeSync(snapshot.fd);
  }
}

/** Tells from a sample, and from the last try, whether a catalogue is too large to be worth loading. */
function isTooLarge(data: string, { triples, bytes }: Size, megabytes: number): boolean {
  if (triples * BYTES_PER_TRIPLE.least > megabytes * 2 ** 20) return true;
  try {
    const refused = JSON.parse(readFileSync(join(data, LAST_REFUSAL), 'utf8'));
    return refused.megabytes >= megabytes && bytes > refused.bytes * SHRUNK;
  } catch {
    return false;
  }
}

interface Size {
  /** The number of triples, without those that records may share, such as the triples about a person. */
  triples: number;
  /** A rough size, from the number of triples and the length of their text. */
  bytes: number;
}

function sizeOf(catalogue: Catalogue): Size {
  const last = catalogue.lastId();
  // The same records are drawn for as long as the register does not double.
  let step = 1;
  while (last / step > MAX_SAMPLE) step = step * 2 + 1;
  const sample: Size[] = [];
  for (let id = step; id <= last; id += step) {
    const entry = catalogue.entry(id);
    if (!isInSparql(catalogue, entry)) continue;
    const own = catalogue.triples(entry).filter(([subject]) => subject.startsWith(entry.iri) || isBlank(subject));
    const text = own.reduce((sum, [, , object]) => sum + (typeof object === 'string' ? 0 : object.text.length), 0);
    sample.push({ triples: own.length, bytes: own.length * BYTES_PER_TRIPLE.least + text });
  }
  // The three largest are left out, since one huge record in a sample would be multiplied by `step`.
  const usual = sample.sort((a, b) => b.triples - a.triples).slice(step > 1 ? 3 : 0);
  const total = (measure: keyof Size): number => step * usual.reduce((sum, size) => sum + size[measure], 0);
  return { triples: total('triples'), bytes: total('bytes') };
}
