import { text as textOf } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { QueryEngine } from '@comunica/query-sparql';
import { DataFactory, type Quad } from 'n3';
import { graphAs } from '../../channels/sparql/evaluate.ts';
import { type Query, RESULT_FORMATS } from '../../channels/sparql/query.ts';
import { checkResponse, kindOfResults, mediaTypeOf } from '../../channels/sparql/service/gate.ts';
import { isSyntaxName, SYNTAXES } from '../../rdf/syntaxes.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import { discard, readBody, send, temporaryFailureOf, withRetries } from '../../support/http.ts';
import { explained, type TripleSource } from './graph.ts';
import { overOneGraph } from './one-graph.ts';
import { syntaxNamed } from './rdf-files.ts';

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

/** Answers a query in full over endpoints, fragments, documents and a graph of our own, or throws. */
export async function federate(query: Query, addresses: string[], local?: TripleSource): Promise<string> {
  const { format } = query;
  if (!isSyntaxName(format)) return answerOver({ ...query, format }, addresses, local);
  const triples = await answerOver({ ...query, format: 'ntriples' }, addresses, local);
  const written = await graphAs(format, triples).catch((error) => Promise.reject(explained(error, query.text)));
  return new TextDecoder().decode(written);
}

async function answerOver(query: FederatedQuery, addresses: string[], local?: TripleSource): Promise<string> {
  const requests = new RemoteRequests();
  try {
    const sources: unknown[] = local ? [local] : [];
    for (const value of addresses) sources.push((await requests.isEndpoint(value)) ? { type: 'sparql', value } : value);
    return await Promise.race([requests.failure, run(query, sources, requests)]);
  } catch (error) {
    if (error instanceof UserError) throw error;
    const reason = messageOf(error).replace(
      /.*assign zero sources.*/,
      'no source has the property of a path with * or ?. Leave that step out.',
    );
    throw new UserError(`The query over ${addresses.join(', ')} failed: ${reason}`, { cause: error });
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

const MAX_ANSWER_MB = 256;
const MAX_WAIT_SECONDS = 120;
const RESULT_TYPES: string[] = [RESULT_FORMATS.json, RESULT_FORMATS.xml];

/**
 * Makes the requests of one query. Comunica ignores some failures and accepts truncated answers, so it is given only
 * complete answers. A failed or truncated request ends the query through `failure`.
 */
class RemoteRequests {
  readonly failure: Promise<never>;
  readonly #ending = new AbortController();
  readonly #endpoints = new Set<string>();
  #reject: (error: UserError) => void = () => {};

  constructor() {
    this.failure = new Promise((_, reject) => {
      this.#reject = reject;
    });
    this.failure.catch(() => {});
  }

  fail(message: string): void {
    this.#reject(new UserError(message));
    this.end();
  }

  end(): void {
    this.#ending.abort();
  }

  /** Tests for a SPARQL endpoint with an empty ASK query, since many endpoints do not describe themselves. */
  async isEndpoint(address: string): Promise<boolean> {
    const url = new URL(address);
    url.search += `${url.search && '&'}query=ASK%7B%7D`;
    try {
      const response = await this.#send(url.href, { headers: { Accept: RESULT_TYPES.join(', ') } });
      await discard(response);
      const isEndpoint =
        (response.ok && RESULT_TYPES.includes(mediaTypeOf(response))) || /\/sparql\/?$/.test(url.pathname);
      if (isEndpoint) this.#endpoints.add(address);
      return isEndpoint;
    } catch (error) {
      throw new UserError(failureOf(address, error));
    }
  }

  readonly fetch = async (input: string | URL | Request, init?: RequestInit): Promise<Response> => {
    let address = input instanceof Request ? input.url : String(input);
    // Comunica would read an endpoint's description, which may be missing, or out of date about its data.
    if (this.#endpoints.has(address) && !init?.body)
      return new Response('', { headers: { 'Content-Type': 'text/turtle' } });
    // Comunica puts a query after a second question mark, if the address has one already.
    address = address.replace(/(\?.*)\?query=/, '$1&query=');
    try {
      const asksResults = new Headers(init?.headers).get('Accept')?.startsWith(RESULT_FORMATS.json) ?? false;
      return await whole(await this.#send(address, init), asksResults);
    } catch (error) {
      this.fail(failureOf(address, error));
      return new Promise(() => {});
    }
  };

  /** Sends a request. A person is waiting, so it is repeated only if the server asks for a short pause. */
  #send(address: string, { method, headers, body }: RequestInit = {}): Promise<Response> {
    // Each request has its own signal, because the shared one would gather a listener for each.
    const signal = AbortSignal.any([this.#ending.signal]);
    const attempt = async (isLastTry: boolean): Promise<Response> => {
      const response = await send(address, { method, headers, body, signal, followRedirects: true }).catch((error) => {
        throw new UserError(error.message);
      });
      const busy = temporaryFailureOf(response);
      if (isLastTry || busy?.retryAfter === undefined || busy.retryAfter > MAX_WAIT_SECONDS) return response;
      await discard(response);
      throw busy;
    };
    return withRetries({ shownAs: address, secrets: [] }, attempt, signal);
  }
}

function failureOf(address: string, error: unknown): string {
  return `${address.replace(/[?&]query=.*/s, '')} failed: ${messageOf(error).replace(/\.$/, '')}.`;
}

async function whole(response: Response, asksResults: boolean): Promise<Response> {
  const { headers, url } = response;
  let [body, type] = [await readBody(response, MAX_ANSWER_MB * 2 ** 20), mediaTypeOf(response)];
  if (!body) throw new Error(`its answer passes the limit of ${MAX_ANSWER_MB} MB`);
  checkResponse(response, body);
  if (type === 'text/html') throw new Error('it answered with a web page, not with RDF or SPARQL results');
  if (type === 'application/json' && asksResults) type = RESULT_FORMATS.json;
  if (RESULT_TYPES.includes(type) && !kindOfResults(body, type)) throw new Error('its results are not complete');
  if (body[0] === 0x1f && body[1] === 0x8b) {
    body = gunzipSync(body, { maxOutputLength: MAX_ANSWER_MB * 2 ** 20 });
    type = syntaxNamed(new URL(url).pathname)?.mediaType ?? type;
  }
  const link = headers.get('Link');
  const checked = new Response(body, { headers: { 'Content-Type': type, ...(link && { Link: link }) } });
  // After a redirect, relative IRIs and a fragment's controls go by the new address.
  return Object.defineProperty(checked, 'url', { value: url });
}
