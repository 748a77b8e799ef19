import { evaluate, isCrash, syntaxErrorOf } from '../../channels/sparql/evaluate.ts';
import type { MemoryIndex } from '../../channels/sparql/index-file.ts';
import { Oxigraph } from '../../channels/sparql/oxigraph.ts';
import type { Limits, Query } from '../../channels/sparql/query.ts';
import { applyPatch } from '../../channels/sparql/update.ts';
import { UserError } from '../../support/errors.ts';
import { explained, LIMITS, type LocalGraph, type TripleSource } from './graph.ts';
import { type RdfDocument, unreadable } from './rdf-files.ts';

const GROWTH_BYTES = 32 * 2 ** 20;

let instance: Oxigraph | undefined;

/** Gives the one Oxigraph that a thread can have. */
export function oxigraph(): Oxigraph {
  instance ??= new Oxigraph(LIMITS.memory * 2 ** 20);
  return instance;
}

/** Throws for a syntax error in the query. It runs the query, so call it before anything is loaded. */
export function checkSyntax({ text, base }: Query): void {
  try {
    oxigraph().store.query(text, { base_iri: base });
  } catch (error) {
    if (syntaxErrorOf(error) || isCrash(error)) throw explained(error, text);
  }
}

/** The triples of a site or of files, in Oxigraph. A thread can have only one such graph. */
export class MemoryGraph implements LocalGraph {
  readonly #store = oxigraph().store;

  /** Loads a site's index. Call this before anything else is done with Oxigraph. */
  async restore({ snapshot, patches }: MemoryIndex): Promise<void> {
    await oxigraph().restore(snapshot);
    for (const patch of patches.packed) applyPatch(this.#store, patch);
  }

  /** Adds a document, with blank nodes of its own. It empties `chunks`, so that their memory is freed early. */
  add(document: RdfDocument, chunks: Uint8Array[]): void {
    const { syntax, base, isConverted } = document;
    function* withRoom(): Generator<Uint8Array> {
      for (let chunk = chunks.shift(); chunk; chunk = chunks.shift()) {
        oxigraph().reserve(GROWTH_BYTES);
        yield chunk;
      }
    }
    try {
      const options = { format: syntax.mediaType, base_iri: base, lenient: isConverted, no_transaction: true };
      this.#store.load(withRoom(), options);
      this.#store.update('INSERT { ?s ?p ?o } WHERE { GRAPH ?g { ?s ?p ?o } }; DROP NAMED');
    } catch (error) {
      if (isCrash(error)) throw new UserError('The triples do not fit in memory. Give a lower --disk-above.');
      throw unreadable(document, error);
    }
  }

  async answer(query: Query, services?: Limits['services']): Promise<string> {
    try {
      return new TextDecoder().decode(await evaluate(this.#store, query, { ...LIMITS, services }));
    } catch (error) {
      throw explained(error, query.text);
    }
  }

  async source(): Promise<TripleSource> {
    return (await import('./store-source.ts')).sourceOf(this.#store);
  }

  close(): void {}
}
