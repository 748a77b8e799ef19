import type { Quad, Store } from 'oxigraph/web.js';
import { readPatch } from '../../catalogue/patches.ts';
import { ntriples } from '../../rdf/syntaxes.ts';
import { isBlank, type Term, type Triple, XSD } from '../../rdf/terms.ts';

export function addTriples<Item>(store: Store, items: Item[], triplesOf: (item: Item) => Triple[]): void {
  const parts = items.map((item) => {
    const triples = triplesOf(item);
    if (!triples.some(hasBlankNode)) return Buffer.from(ntriples.write(triples));
    // Loading renames blank nodes, and a later patch must find them by name.
    for (const triple of triples.filter(hasBlankNode)) store.add(quadOf(triple));
    return Buffer.from(ntriples.write(triples.filter((triple) => !hasBlankNode(triple))));
  });
  // The terms were checked when they were mapped.
  store.load(Buffer.concat(parts), { format: 'application/n-triples', lenient: true });
}

export function applyPatch(store: Store, packed: ArrayBuffer): void {
  const { removed, added } = readPatch(packed);
  for (const triple of removed) store.delete(quadOf(triple));
  addTriples(store, [added], (triples) => triples);
}

function hasBlankNode(triple: Triple): boolean {
  return isBlank(triple[0]) || (typeof triple[2] === 'string' && isBlank(triple[2]));
}

export function quadOf([subject, predicate, object]: Triple): Quad {
  const parts = { subject: termOf(subject), predicate: termOf(predicate), object: termOf(object) };
  return { termType: 'Quad', ...parts, graph: { termType: 'DefaultGraph', value: '' } } as unknown as Quad;
}

function termOf(term: Term): object {
  if (typeof term === 'string') {
    return isBlank(term) ? { termType: 'BlankNode', value: term.slice(2) } : { termType: 'NamedNode', value: term };
  }
  const datatype = term.language
    ? 'http://www.w3.org/1999/02/22-rdf-syntax-ns#langString'
    : (term.datatype ?? `${XSD}string`);
  return { termType: 'Literal', value: term.text, language: term.language ?? '', datatype: termOf(datatype) };
}
