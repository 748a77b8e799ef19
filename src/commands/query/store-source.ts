import { Readable } from 'node:stream';
import { setFlagsFromString } from 'node:v8';
import { DataFactory, type Quad, type Term } from 'n3';
import type { Store, Quad as StoredQuad, Term as StoredTerm } from 'oxigraph/web.js';
import type { Pattern, TripleSource } from './graph.ts';

/** Wraps an Oxigraph store as an RDF/JS source, which Comunica can query. */
export function sourceOf(store: Store): TripleSource {
  // Reading a term's properties calls into WebAssembly, and Node 20 sometimes aborts when it has inlined such calls.
  setFlagsFromString('--no-turbo-inline-js-wasm-calls');
  const find = (pattern: Pattern): StoredQuad[] => {
    try {
      return store.match(...(pattern.map((term) => (term?.termType === 'Variable' ? null : term)) as StoredTerm[]));
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) throw error;
      // A join has brought a term that the store refuses, such as a literal for a subject, so nothing matches.
      return [];
    }
  };
  function* quads(pattern: Pattern): Generator<Quad> {
    for (const quad of find(pattern)) yield copyOf(quad) as unknown as Quad;
  }
  return { match: (...pattern) => Readable.from(quads(pattern)), countQuads: (...pattern) => find(pattern).length };
}

function copyOf(term: StoredTerm): Term | Quad {
  if (term.termType === 'BlankNode') return DataFactory.blankNode(term.value);
  if (term.termType === 'Literal') {
    return DataFactory.literal(term.value, term.language || DataFactory.namedNode(term.datatype.value));
  }
  if (term.termType !== 'Quad') return DataFactory.namedNode(term.value);
  const [subject, predicate, object] = [term.subject, term.predicate, term.object].map(copyOf);
  return DataFactory.quad(subject as Quad['subject'], predicate as Quad['predicate'], object as Quad['object']);
}
