import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { gunzipSync } from 'node:zlib';
import oxigraph from 'oxigraph';
import { checkWholeXml } from '../../formats/rdf/split.ts';
import { SYNTAXES, type Syntax } from '../../rdf/syntaxes.ts';
import type { Term, Triple } from '../../rdf/terms.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import { fileError } from '../../support/text-file.ts';
import { syntaxNamed } from '../query/rdf-files.ts';

export function isGraphFile(path: string): boolean {
  return syntaxNamed(path, SYNTAXES) !== undefined;
}

/** Reads files of RDF as one graph. Unless a syntax is given, a file whose name says nothing is taken for Turtle. */
export function readGraph(paths: string[], syntax?: Syntax): Triple[] {
  // Each part of a term is a call into WebAssembly. Node 20 now and then aborts when it has inlined such calls.
  setFlagsFromString('--no-turbo-inline-js-wasm-calls');
  return paths.flatMap((path, file) => {
    const bytes = bytesOf(path);
    const { mediaType, title } = syntax ?? syntaxNamed(path, SYNTAXES) ?? SYNTAXES.turtle;
    const name = (term: oxigraph.Term): string =>
      term.termType === 'BlankNode' ? `_:f${file}${term.value}` : term.value;
    const termOf = (term: oxigraph.Term): Term => {
      if (term.termType !== 'Literal') return name(term);
      const { value: text, language, datatype } = term;
      return language ? { text, language } : { text, datatype: datatype.value };
    };
    try {
      if (mediaType === SYNTAXES.rdfxml.mediaType) checkWholeXml([bytes]);
      const quads = oxigraph.parse(bytes, { format: mediaType, base_iri: pathToFileURL(path).href });
      return quads.map((quad): Triple => [name(quad.subject), quad.predicate.value, termOf(quad.object)]);
    } catch (error) {
      throw new UserError(`${path} cannot be read as ${title}: ${messageOf(error)}`);
    }
  });
}

function bytesOf(path: string): Buffer {
  try {
    const bytes = readFileSync(path);
    return /\.gz$/i.test(path) ? gunzipSync(bytes) : bytes;
  } catch (error) {
    throw fileError(path, error);
  }
}
