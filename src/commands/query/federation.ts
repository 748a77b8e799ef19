import { Readable } from 'node:stream';
import { text as textOf } from 'node:stream/consumers';
import { setFlagsFromString } from 'node:v8';
import { QueryEngine } from '@comunica/query-sparql';
import { DataFactory, type Quad, type Term } from 'n3';
import type { Store, Quad as StoredQuad, Term as StoredTerm } from 'oxigraph/web.js';
import { type Query, RESULT_FORMATS } from '../../channels/sparql/query.ts';
import { SYNTAXES } from '../../rdf/syntaxes.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import { overOneGraph } from './one-graph.ts';
import { RemoteRequests } from './remote-requests.ts';

type Context = NonNullable<Parameters<QueryEngine['query']>[1]>;
type Operation = Exclude<Parameters<QueryEngine['query']>[0], string>;

const MEDIA_TYPES = { ...RESULT_FORMATS, ntriples: SYNTAXES.ntriples.mediaType };

/**
 * An RDF/JS factory for Comunica. Its own, in 4.5, is older than its results parser and loses every language tag. N3's
 * keeps them, but gives a quad's terms by getters, which are lost when Comunica copies a pattern.
 */
const FACTORY = {
  ...DataFactory,
  quad(
    ...parts: [Quad['subject'], Quad['predicate'], Quad['object'], Quad['graph']?]
  ): Pick<Quad, 'termType' | 'value' | 'equals'> {
    const quad = DataFactory.quad(...parts);
    const { termType, subject, predicate, object, graph } = quad;
    return { termType, value: '', ...{ subject, predicate, object, graph }, equals: (other) => quad.equals(other) };
  },
};

type FederatedQuery = Query & { format: keyof typeof MEDIA_TYPES };

/** Answers a query in full over endpoints, fragments, documents and a store of our own, or throws. */
export async function federate(query: FederatedQuery, addresses: string[], store?: Store): Promise<string> {
  const requests = new RemoteRequests();
  try {
    const sources: unknown[] = store ? [sourceOf(store)] : [];
    for (const value of addresses) sources.push((await requests.isEndpoint(value)) ? { type: 'sparql', value } : value);
    return await Promise.race([requests.failure, run(query, sources, requests)]);
  } catch (error) {
    if (error instanceof UserError) throw error;
    const reason = messageOf(error).replace(
      /.*assign zero sources.*/,
      'no source has the property of a path with * or ?. Leave that step out.',
    );
    throw new UserError(`The query over ${addresses.join(', ')} failed: ${reason}`);
  } finally {
    requests.end();
  }
}

async function run(
  { text, base, format }: FederatedQuery,
  sources: unknown[],
  requests: RemoteRequests,
): Promise<string> {
  const engine = new QueryEngine();
  const ignore = (): void => {};
  // Comunica only logs a warning for a document that it cannot parse, and its answer would then be incomplete.
  const warn = (message: string): void => {
    const [, address, reason] = /^Metadata extraction for (\S+) failed: (.*)/s.exec(message) ?? [];
    if (address) requests.fail(`${address} cannot be read as RDF: ${reason}`);
  };
  const context = (): Context =>
    ({
      sources,
      baseIRI: base,
      readOnly: true,
      fetch: requests.fetch,
      log: { trace: ignore, debug: ignore, info: ignore, warn, error: ignore, fatal: ignore },
      '@comunica/actor-init-query:dataFactory': FACTORY,
    }) as unknown as Context;
  // A single endpoint answers the whole query itself, so the query need not be rewritten.
  const isLone = sources.length === 1 && (sources[0] as { type?: string }).type === 'sparql';
  const operation = isLone ? text : overOneGraph((await engine.explain(text, context(), 'parsed')).data);
  const result = await engine.query(operation as Operation, context());
  return mended(await textOf((await engine.resultToString(result, MEDIA_TYPES[format])).data), format);
}

/** Corrects Comunica's output, which repeats triples, omits the ? in TSV headings, and adds metadata to JSON. */
function mended(written: string, format: FederatedQuery['format']): string {
  if (format === 'ntriples') return [...new Set(written.split(/(?<=\n)/))].join('');
  if (format === 'tsv') return written.replace(/^.*/, (header) => header.replace(/[^\t]+/g, '?$&'));
  return format === 'json' ? JSON.stringify({ ...JSON.parse(written), metadata: undefined }) : written;
}

type Pattern = (Term | null | undefined)[];

/** Wraps an Oxigraph store as an RDF/JS source, which Comunica can query. */
function sourceOf(store: Store): {
  match(...pattern: Pattern): Readable;
  countQuads(...pattern: Pattern): number;
} {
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
