import { hash } from 'node:crypto';
import { compressSync, uncompressSync } from 'snappy';
import { isBlank, RDFS_LABEL, type Reference, type Term, type Triple, termKey } from '../rdf/terms.ts';

export interface StoredSource {
  digest: string;
  record: Uint8Array;
}

/** A source record that is read back to be mapped again. */
export interface SourceRecord {
  id: number;
  localId: string;
  record: ArrayBuffer;
}

/** What the mapping made of a source record, as it is stored. */
export interface StoredOutput {
  iri: string;
  digest: string;
  label: string | null;
  /** The keys of the triples that other records may assert too, with spaces between them. */
  shared: string;
  search: string;
  publicView: Uint8Array;
  triples: Uint8Array;
  /** The local identifiers of the records that it refers to. */
  refersTo: string[];
}

export interface Mapped {
  iri: string;
  triples: Triple[];
  references: Reference[];
}

const scratch = Buffer.allocUnsafeSlow(2 ** 18);

/** Encodes texts as UTF-8 once, for both a digest and compression. The next call overwrites the bytes. */
export function encoded(...texts: string[]): { bytes: Buffer; ends: number[] } {
  const room = 3 * texts.reduce((sum, { length }) => sum + length, 0);
  const buffer = room <= scratch.length ? scratch : Buffer.allocUnsafe(room);
  let size = 0;
  const ends = texts.map((text) => {
    size += buffer.write(text, size);
    return size;
  });
  return { bytes: buffer.subarray(0, size), ends };
}

/** Triples are stored without the record's own IRI, because the register may give it another than the mapping did. */
export function storeOutput({ iri, triples, references }: Mapped, publicView: string, search: string): StoredOutput {
  const part = `${iri}#`;
  const relative = mapResources(triples, (resource) =>
    resource === iri ? '' : resource.startsWith(part) ? resource.slice(iri.length) : resource,
  );
  const { bytes, ends } = encoded(publicView, JSON.stringify([relative, references]));
  const label = triples.find(([subject, predicate]) => subject === iri && predicate === RDFS_LABEL)?.[2];
  const shared = triples.filter(([subject]) => subject !== iri && !subject.startsWith(part) && !isBlank(subject));
  return {
    iri,
    digest: digestOf(bytes),
    label: typeof label === 'object' ? label.text : null,
    shared: shared.map(tripleKey).join(' '),
    search,
    publicView: pack(bytes.subarray(0, ends[0])),
    triples: pack(bytes.subarray(ends[0])),
    refersTo: [...new Set(references.map(({ localId }) => localId))],
  };
}

/** Changes the triples of a stored output. The search document is kept, so `change` must not alter any text. */
export function changedOutput(output: StoredOutput, change: (description: Mapped) => Mapped): StoredOutput {
  const description = change(readDescription(output.triples, output.iri));
  return storeOutput(description, JSON.stringify(unpack(output.publicView)), output.search);
}

/** Unpacks triples as the mapping gave them. References to other records are not resolved. */
export function readDescription(stored: ArrayBuffer | Uint8Array, iri: string): Mapped {
  const [triples, references] = unpack<[Triple[], Reference[]]>(stored);
  const whole = (resource: string): string => (resource === '' || resource[0] === '#' ? iri + resource : resource);
  for (const triple of triples) {
    triple[0] = whole(triple[0]);
    if (typeof triple[2] === 'string') triple[2] = whole(triple[2]);
  }
  return { iri, triples, references };
}

/** A 96-bit digest of a triple, which is long enough that different triples in a catalogue never share one. */
export function tripleKey([subject, predicate, object]: Triple): string {
  return digestOf(`${subject} ${predicate} ${termKey(object)}`).slice(0, 16);
}

/** On something as small as a record, Snappy is six times as quick as zlib, for a third more bytes. */
export function pack(json: string | Uint8Array): Uint8Array {
  // Without a copy, the bytes are freed only when the thread is idle, which during a publish it never is.
  return compressSync(json, { copyOutputData: true });
}

export function unpack<Content>(stored: ArrayBuffer | Uint8Array): Content {
  const bytes = stored instanceof Uint8Array ? stored : new Uint8Array(stored);
  return JSON.parse(uncompressSync(bytes, { asBuffer: false }) as string);
}

export function digestOf(text: string | Uint8Array): string {
  return hash('sha256', text, 'base64url').slice(0, 22);
}

export function mapResources(triples: Triple[], change: (resource: string) => string): Triple[] {
  const changeTerm = (term: Term): Term => (typeof term === 'string' ? change(term) : term);
  return triples.map(([subject, predicate, object]) => [change(subject), predicate, changeTerm(object)]);
}
