import { setTimeout } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { RESULT_FORMATS } from '../../channels/sparql/query.ts';
import { checkResponse, kindOfResults, mediaTypeOf } from '../../channels/sparql/service/answer.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import { VERSION } from '../../support/package.ts';
import { syntaxNamed } from './rdf-files.ts';

const MAX_ANSWER_MB = 256;
const MAX_TRIES = 10;
const MAX_WAIT_SECONDS = 120;
const CLOSED = ['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET'];
const RESULT_TYPES: string[] = [RESULT_FORMATS.json, RESULT_FORMATS.xml];

/**
 * The requests of one query. Comunica passes over some failures, and takes half an answer for a whole one. So it is
 * shown only answers that are complete, and any other ends the query through `failure`.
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

  /** Asks an empty question, since many endpoints do not describe themselves. */
  async isEndpoint(address: string): Promise<boolean> {
    const url = new URL(address);
    url.search += `${url.search && '&'}query=ASK%7B%7D`;
    try {
      const response = await this.#send(url.href, { headers: { Accept: RESULT_TYPES.join(', ') } });
      await response.body?.cancel();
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
    // Comunica would read an endpoint's description, which may be missing, or out of date about what it holds.
    if (this.#endpoints.has(address) && !init?.body)
      return new Response('', { headers: { 'Content-Type': 'text/turtle' } });
    // It puts a query after a second question mark, if the address has one already.
    address = address.replace(/(\?.*)\?query=/, '$1&query=');
    try {
      const asksResults = new Headers(init?.headers).get('Accept')?.startsWith(RESULT_FORMATS.json) ?? false;
      return await whole(await this.#send(address, init), asksResults);
    } catch (error) {
      this.fail(failureOf(address, error));
      return new Promise(() => {});
    }
  };

  async #send(address: string, init: RequestInit = {}): Promise<Response> {
    const headers = new Headers(init.headers);
    headers.set('User-Agent', `Pressmark/${VERSION}`);
    for (let tries = 1; ; tries++) {
      // A signal of its own, or the shared one would gather a listener for each request.
      const signal = AbortSignal.any([this.#ending.signal]);
      const request = (): Promise<Response> =>
        fetch(address, { method: init.method, body: init.body, headers, signal });
      // While a join holds the thread, a kept connection can be closed unnoticed.
      const response = await request().catch((error) =>
        CLOSED.includes(error.cause?.code) ? request() : Promise.reject(error),
      );
      const seconds = Number(response.headers.get('Retry-After') ?? Number.NaN);
      const asksToWait = [429, 503].includes(response.status) && seconds <= MAX_WAIT_SECONDS;
      if (!asksToWait || tries === MAX_TRIES) return response;
      await response.body?.cancel();
      await setTimeout(seconds * 1000, undefined, { signal });
    }
  }
}

function failureOf(address: string, error: unknown): string {
  // All that fetch itself says is "fetch failed".
  const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
  const reason = (messageOf(cause) || `the connection failed (${cause.code})`).replace(/\.$/, '');
  return `${address.replace(/[?&]query=.*/s, '')} failed: ${reason}.`;
}

async function whole(response: Response, asksResults: boolean): Promise<Response> {
  const { headers, url } = response;
  let [body, type] = [await bodyOf(response), mediaTypeOf(response)];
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

async function bodyOf({ body }: Response): Promise<Buffer<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MAX_ANSWER_MB * 2 ** 20) throw new Error(`its answer passes the limit of ${MAX_ANSWER_MB} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
