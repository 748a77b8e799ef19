import { hash } from 'node:crypto';
import { compressSync, uncompressSync } from 'snappy';
import { withReferences } from '../rdf/references.ts';
import { isBlank, RDFS_LABEL, type Reference, type Term, type Triple, termKey } from '../rdf/terms.ts';

/** A source record as it is stored. */
export interface StoredSource {
  digest: string;
  record: Uint8Array;
}

/** One that is read back, to be mapped again. */
export interface SourceRecord {
  id: number;
  localId: string;
  record: ArrayBuffer;
}

/** What the mapping made of it, as it is stored. */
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

/** In UTF-8, which is encoded once for both a digest and packing. The bytes last until the next call. */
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

/** Triples are stored without the record's own IRI, because the register has the last word on that. */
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

/** The output as it would have been stored, had the mapping given this description. Its text must stay the same. */
export function changedOutput(output: StoredOutput, change: (description: Mapped) => Mapped): StoredOutput {
  const description = change(readDescription(output.triples, output.iri));
  return storeOutput(description, JSON.stringify(unpack(output.publicView)), output.search);
}

/** `find` gives the identifier of another record, if that is published. */
export function readTriples(
  stored: ArrayBuffer | Uint8Array,
  iri: string,
  find: (localId: string) => string | undefined,
): Triple[] {
  const { triples, references } = readDescription(stored, iri);
  return withReferences(iri, triples, references, find);
}

/** As the mapping gave it, before its references are looked up. */
export function readDescription(stored: ArrayBuffer | Uint8Array, iri: string): Mapped {
  const [triples, references] = unpack<[Triple[], Reference[]]>(stored);
  const whole = (resource: string): string => (resource === '' || resource[0] === '#' ? iri + resource : resource);
  for (const triple of triples) {
    triple[0] = whole(triple[0]);
    if (typeof triple[2] === 'string') triple[2] = whole(triple[2]);
  }
  return { iri, triples, references };
}

/** Equal for equal triples. At 96 bits, no two others in any catalogue will share one. */
export function tripleKey([subject, predicate, object]: Triple): string {
  return digestOf(`${subject} ${predicate} ${termKey(object)}`).slice(0, 16);
}

/** On something as small as a record, Snappy is six times as quick as zlib, for a third more bytes. */
export function pack(json: string | Uint8Array): Uint8Array {
  // Or the bytes are freed only when the thread is idle, which during a publish it never is.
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
