import type { Serialiser } from '../support/serialiser.ts';
import { jsonld, type Vocabulary } from './jsonld.ts';
import { rdfxml } from './rdfxml.ts';
import type { Triple } from './terms.ts';
import { ntriples, turtle } from './turtle.ts';

export interface Syntax {
  title: string;
  mediaType: string;
  extension: string;
  serialiser(vocabulary: Vocabulary): Serialiser<Triple[]>;
}

/** The RDF syntaxes that we write. A client that accepts several equally gets the first of them. */
export const SYNTAXES = {
  turtle: { title: 'Turtle', mediaType: 'text/turtle', extension: 'ttl', serialiser: () => turtle },
  jsonld: { title: 'JSON-LD', mediaType: 'application/ld+json', extension: 'jsonld', serialiser: jsonld },
  ntriples: { title: 'N-Triples', mediaType: 'application/n-triples', extension: 'nt', serialiser: () => ntriples },
  rdfxml: { title: 'RDF/XML', mediaType: 'application/rdf+xml', extension: 'rdf', serialiser: () => rdfxml },
  // Turtle is a subset of N3.
  n3: { title: 'N3', mediaType: 'text/n3', extension: 'n3', serialiser: () => turtle },
} satisfies Record<string, Syntax>;

export type SyntaxName = keyof typeof SYNTAXES;

export function isSyntaxName(name: string): name is SyntaxName {
  return Object.hasOwn(SYNTAXES, name);
}
