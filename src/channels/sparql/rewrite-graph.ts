import { Parser, type Quad, type Term as RdfJsTerm } from 'n3';
import { SYNTAXES, type SyntaxName } from '../../rdf/syntaxes.ts';
import { type Term, type Triple, XSD } from '../../rdf/terms.ts';
import { QueryError } from './query.ts';

const SLICE = 1 << 20;

/** Writes N-Triples in another syntax, as the records' documents are written. */
export function rewriteGraph(ntriples: string, syntax: SyntaxName): Uint8Array<ArrayBuffer> {
  const { head, separator, tail, write } = SYNTAXES[syntax].serialiser(new Map());
  const parts = [Buffer.from(head)];
  for (let at = 0; at < ntriples.length; ) {
    const end = ntriples.indexOf('\n', at + SLICE) + 1 || ntriples.length;
    const quads = new Parser({ format: 'N-Triples', blankNodePrefix: '' }).parse(ntriples.slice(at, end));
    parts.push(Buffer.from((at > 0 ? separator : '') + write(quads.map(tripleOf))));
    at = end;
  }
  return new Uint8Array(Buffer.concat([...parts, Buffer.from(tail)]));
}

export function tripleOf({ subject, predicate, object }: Quad): Triple {
  return [termOf(subject) as string, predicate.value, termOf(object)];
}

function termOf(term: RdfJsTerm): Term {
  if (term.termType === 'NamedNode') return term.value;
  if (term.termType === 'BlankNode') return `_:${term.value}`;
  if (term.termType !== 'Literal' || term.datatype.value.endsWith('#dirLangString')) {
    throw new QueryError('invalid', 'The result has RDF 1.2 terms, which are only served as application/n-triples.');
  }
  if (term.language) return { text: term.value, language: term.language };
  const datatype = term.datatype.value;
  return datatype === `${XSD}string` ? { text: term.value } : { text: term.value, datatype };
}
