// Estimates whether a catalogue fits in the embedded index, and words the messages for when it does not.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isInSparql } from '../../catalogue/blocks.ts';
import type { Catalogue } from '../../catalogue/catalogue.ts';
import { isBlank } from '../../rdf/terms.ts';
import { UserError } from '../../support/errors.ts';
import { writeWhole } from '../../support/pending-file.ts';

/** On real catalogues Oxigraph takes 290 to 370 bytes for each triple. */
const BYTES_PER_TRIPLE = { least: 250, usual: 340 };
const MAX_SAMPLE = 1000;
/** A catalogue that did not fit is tried again when it has shrunk to this share. */
const SHRUNK = 0.95;

/** The catalogue does not fit in the embedded index. The message may be shown to the public. */
export class TooLarge extends UserError {}

export function onlyOf(datasets: string[]): string {
  return `SPARQL holds only a part of the catalogue: the records of ${datasets.join(', ')} (the setting sparql.datasets).`;
}

/** Tells from a sample, and from the last try, whether a catalogue is worth loading. */
export class IndexLimit {
  readonly #path: string;
  readonly #megabytes: number;
  readonly #size: Size;

  constructor(data: string, catalogue: Catalogue, megabytes: number) {
    this.#path = join(data, 'sparql-refusal.json');
    this.#megabytes = megabytes;
    this.#size = sizeOf(catalogue);
  }

  get isPassed(): boolean {
    if (this.#size.triples * BYTES_PER_TRIPLE.least > this.#megabytes * 2 ** 20) return true;
    try {
      const refused = JSON.parse(readFileSync(this.#path, 'utf8'));
      return refused.megabytes >= this.#megabytes && this.#size.bytes > refused.bytes * SHRUNK;
    } catch {
      return false;
    }
  }

  get refusal(): string {
    const about = (count: number): string => count.toLocaleString('en', { maximumSignificantDigits: 2 });
    const fit = about((this.#megabytes * 2 ** 20) / BYTES_PER_TRIPLE.usual);
    return (
      `The catalogue is too large for the embedded SPARQL index, whose limit is ${this.#megabytes} MB, or about ${fit} ` +
      `triples of usual length. It would have to hold some ${about(this.#size.triples)} or more. Every other channel works. ` +
      'In the settings, either name the datasets to index in sparql.datasets, and publish again; or name a remote ' +
      'store in sparql.store.'
    );
  }

  rememberRefusal(): void {
    writeWhole(this.#path, [Buffer.from(JSON.stringify({ megabytes: this.#megabytes, bytes: this.#size.bytes }))]);
  }

  forgetRefusal(): void {
    rmSync(this.#path, { force: true });
  }
}

interface Size {
  /** This leaves out the triples that records may share, such as those about a person. */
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
