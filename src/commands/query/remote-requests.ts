import { gunzipSync } from 'node:zlib';
import { RESULT_FORMATS } from '../../channels/sparql/query.ts';
import { checkResponse, kindOfResults, mediaTypeOf } from '../../channels/sparql/service/gate.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import { discard, readBody, send, temporaryFailureOf, withRetries } from '../../support/http.ts';
import { syntaxNamed } from './rdf-files.ts';

const MAX_ANSWER_MB = 256;
const MAX_WAIT_SECONDS = 120;
const RESULT_TYPES: string[] = [RESULT_FORMATS.json, RESULT_FORMATS.xml];

/**
 * Makes the requests of one query. Comunica ignores some failures and accepts truncated answers, so it is given only
 * complete answers. A failed or truncated request ends the query through `failure`.
 */
export class RemoteRequests {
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
