// RDF/JS terms and datasets, for other libraries. Inside Pressmark a triple is the lighter `Triple`.
import type { DatasetCore, Quad } from '@rdfjs/types';
// The package's main module also loads parsers and an HTTP client, which takes a fifth of a second.
import DataFactory, { type DataFactoryExt } from 'rdf-ext/DataFactory.js';
import DatasetFactory from 'rdf-ext/DatasetFactory.js';
import { isBlank, type Term, type Triple } from './terms.ts';

export const rdf: DataFactoryExt = new DataFactory();
rdf.init();

export function datasetOf(quads: Quad[]): DatasetCore {
  return new DatasetFactory().dataset(quads);
}

export function quadsOf(triples: Triple[]): Quad[] {
  const resource = (name: string): Quad['subject'] =>
    isBlank(name) ? rdf.blankNode(name.slice(2)) : rdf.namedNode(name);
  const term = (object: Term): Quad['object'] =>
    typeof object === 'string'
      ? resource(object)
      : rdf.literal(object.text, object.datatype ? rdf.namedNode(object.datatype) : object.language || undefined);
  return triples.map(([subject, predicate, object]) =>
    rdf.quad(resource(subject), rdf.namedNode(predicate), term(object)),
  );
}
