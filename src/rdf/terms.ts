export interface Literal {
  text: string;
  /** The tag is in lower case, as the SPARQL store gives it back. */
  language?: string;
  /** Plain text has no datatype. */
  datatype?: string;
}

/** An absolute IRI that has been checked, or a blank node as `_:label`. */
export type Resource = string;
export type Term = Resource | Literal;
export type Triple = [subject: Resource, predicate: string, object: Term];

/** A link to another record of the same source. It becomes a triple once the catalogue shows if that is published. */
export interface Reference {
  predicate: string;
  localId: string;
  otherwise?: Literal;
}

export const RDF_TYPE = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#type';
export const RDFS_LABEL = 'http://www.w3.org/2000/01/rdf-schema#label';
export const XSD = 'http://www.w3.org/2001/XMLSchema#';

export function isBlank(resource: Resource): boolean {
  return resource.startsWith('_:');
}

/** Gives equal terms the same key. The catalogue stores digests of these keys, so their form must not change. */
export function termKey(term: Term): string {
  return typeof term === 'string' ? `<${term}` : `${term.language ?? term.datatype ?? ''}"${term.text}`;
}

/** The first label that these triples give each resource. */
export function labelsOf(triples: Triple[]): Map<Resource, string> {
  const labels = new Map<Resource, string>();
  for (const [subject, predicate, object] of triples) {
    if (predicate === RDFS_LABEL && typeof object === 'object' && !labels.has(subject))
      labels.set(subject, object.text);
  }
  return labels;
}
