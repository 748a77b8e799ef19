import type { Term } from '../../rdf/terms.ts';
import { quote } from '../../support/serialiser.ts';

/** In a remote store a blank node is an IRI, made of this prefix and its label, so that a patch can find it again. */
export const BLANK_PREFIX = 'urn:pressmark:blank:';

export function isBlankLabel(text: string): boolean {
  return /^\w([\w.-]*[\w-])?$/.test(text);
}

/** Writes an IRI or a literal for a query. Its IRI, language and datatype must have been checked. */
export function sparqlTerm(term: Term): string {
  if (typeof term === 'string') return `<${term}>`;
  if (term.language) return `${quote(term.text)}@${term.language}`;
  return term.datatype ? `${quote(term.text)}^^<${term.datatype}>` : quote(term.text);
}

/**
 * An expression for the blank node with a label. SPARQL has no way to name one, but Oxigraph's BNODE() takes its
 * argument as the label. The tests of fragments and SERVICE would notice if that changed.
 */
export function blankNodeNamed(labelExpression: string): string {
  return `BNODE(${labelExpression})`;
}
