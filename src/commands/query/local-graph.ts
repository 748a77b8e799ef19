import { closeSync } from 'node:fs';
import type { Store } from 'oxigraph/web.js';
import { withCatalogue } from '../../catalogue/catalogue.ts';
import { evaluate, isCrash, limitPassed, syntaxErrorOf } from '../../channels/sparql/evaluate.ts';
import { currentIndex, discardIndex, type MemoryIndex } from '../../channels/sparql/index-file.ts';
import { isIntact, Oxigraph } from '../../channels/sparql/oxigraph.ts';
import type { Limits, Query } from '../../channels/sparql/query.ts';
import { applyPatch } from '../../channels/sparql/update.ts';
import { SYNTAXES } from '../../rdf/syntaxes.ts';
import type { Site } from '../../site/site.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import { type RdfSyntax, rdfDocuments } from './rdf-files.ts';

/** WebAssembly cannot address more than this. */
const MAX_MEGABYTES = 4096;
const GROWTH_BYTES = 32 * 2 ** 20;

/** The command has no limits of its own. A site's limits are only there to protect its server. */
export const LIMITS: Limits = { timeout: 0, queue: 0, maxResults: 1e9, memory: MAX_MEGABYTES };

/** The triples of a site or of files, in memory. A thread can have only one such graph. */
export class LocalGraph {
  readonly #oxigraph = new Oxigraph(MAX_MEGABYTES * 2 ** 20);

  get store(): Store {
    return this.#oxigraph.store;
  }

  /**
   * Loads the site's SPARQL index, and returns the names of its datasets if it covers only some. Call this before
   * anything else is done with the graph.
   */
  async restoreSite(site: Site): Promise<string[] | undefined> {
    const { snapshot, patches, datasets } = await intactIndex(site);
    try {
      await this.#oxigraph.restore(snapshot);
      for (const patch of patches.packed) applyPatch(this.store, patch);
      return datasets;
    } finally {
      closeSync(snapshot.fd);
    }
  }

  /** Adds the N-Triples that a conversion writes, in chunks of whole lines. */
  async addConverted(parts: AsyncIterable<Uint8Array>): Promise<void> {
    const options = { format: SYNTAXES.ntriples.mediaType, lenient: true };
    // Each load has blank nodes of its own, so the chunks that may share one are loaded together.
    const withBlankNodes: Uint8Array[] = [];
    for await (const part of parts) {
      // The chunk is copied, because it would keep a much larger buffer alive.
      const bytes = Buffer.from(part);
      if (bytes.includes('_:')) withBlankNodes.push(bytes);
      else if (bytes.length > 0) this.#load([bytes], options);
    }
    this.#load(withBlankNodes, options);
  }

  async addFile(path: string, { title, mediaType }: RdfSyntax): Promise<void> {
    for await (const { name, base, chunks } of rdfDocuments(path)) {
      try {
        this.#load(chunks, { format: mediaType, base_iri: base });
      } catch (error) {
        throw error instanceof UserError
          ? error
          : new UserError(`${name} cannot be read as ${title}: ${messageOf(error)}`);
      }
    }
    this.store.update('INSERT { ?s ?p ?o } WHERE { GRAPH ?g { ?s ?p ?o } }; DROP NAMED');
  }

  /** Throws for a syntax error in the query. Call it while the graph is empty, before anything is read or fetched. */
  checkSyntax({ text, base }: Query): void {
    try {
      this.store.query(text, { base_iri: base });
    } catch (error) {
      if (syntaxErrorOf(error) || isCrash(error)) throw explained(error, text);
    }
  }

  /** Runs a query. `services` are the endpoints that SERVICE may call. */
  async answer(query: Query, services: Limits['services']): Promise<string> {
    try {
      return new TextDecoder().decode(await evaluate(this.store, query, { ...LIMITS, services }));
    } catch (error) {
      throw explained(error, query.text);
    }
  }

  #load(chunks: Uint8Array[], options: Parameters<Store['load']>[1]): void {
    const oxigraph = this.#oxigraph;
    function* withRoom(): Generator<Uint8Array> {
      for (const chunk of chunks) {
        oxigraph.reserve(GROWTH_BYTES);
        yield chunk;
      }
    }
    try {
      this.store.load(withRoom(), { ...options, no_transaction: true });
    } catch (error) {
      if (!isCrash(error)) throw error;
      throw new UserError('The triples pass the limit of 4 GB of memory. Query fewer files, or keep less with --fix.');
    }
  }
}

function intactIndex({ data, sparql }: Site): Promise<MemoryIndex> {
  return withCatalogue(data, async (catalogue) => {
    const index = (await currentIndex(data, catalogue, sparql.indexMemory)) as MemoryIndex;
    if (isIntact(index.snapshot)) return index;
    closeSync(index.snapshot.fd);
    discardIndex(data, index);
    return currentIndex(data, catalogue, sparql.indexMemory) as Promise<MemoryIndex>;
  });
}

function explained(error: unknown, text: string): UserError {
  if (limitPassed(error)) {
    return new UserError('The query is nested too deeply, or its result does not fit in memory. Narrow it down.');
  }
  const syntax = syntaxErrorOf(error);
  if (!syntax) return new UserError(messageOf(error));
  const { line, column, reason } = syntax;
  // The line is shown and not numbered, since our prefixes have been put before it.
  const characters = [...(text.split('\n')[line - 1] ?? '').replaceAll('\t', ' ')];
  const start = Math.max(0, column - 70);
  const place = `${characters.slice(start, start + 100).join('')}\n  ${'^'.padStart(column - start)}`;
  return new UserError(`The query has a syntax error: ${reason}.\n  ${place}`);
}
