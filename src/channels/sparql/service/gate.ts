import { SaxesParser } from 'saxes';
import { messageOf } from '../../../support/errors.ts';
import { chunksOf, discard, REDIRECTS, send } from '../../../support/http.ts';
import { type Limits, QueryError, RESULT_FORMATS } from '../query.ts';
import { failure, findService, refusal, type Service, tooMuch } from './listed.ts';

export const MAX_REQUESTS = 100;
/** An answer takes many times its own size once it is parsed and joined. */
const MEMORY_PER_BYTE = 32;

/** The only way out to the network for one query. It lets in nothing but whole SPARQL results from listed endpoints. */
export class Gate {
  readonly #limits: Limits;
  #requests = 0;
  #bytes = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** Fetches from a listed endpoint. Every error that it throws is a QueryError. */
  async fetch(address: string, init?: RequestInit): Promise<Response> {
    const { services = {} } = this.#limits;
    const service = findService(services, address);
    if (!service) throw refusal(services, `<${address}> is not a listed endpoint.`);
    if (++this.#requests > MAX_REQUESTS) {
      throw new QueryError('limit', `The query passed the limit of ${MAX_REQUESTS} requests to other endpoints.`);
    }
    const headers = new Headers(init?.headers);
    // While Oxigraph blocks the thread, a kept connection can be closed unnoticed.
    headers.set('Connection', 'close');
    try {
      const response = await send(service.url, { method: init?.method, body: init?.body, headers });
      if (REDIRECTS.includes(response.status)) {
        await discard(response);
        const target = response.headers.get('Location');
        throw refusal(
          services,
          `The service ${service.name} redirects to <${target}>, and redirects are not followed.`,
        );
      }
      const body = await this.#read(service, response);
      // No other header is passed on, so that there is no link to follow.
      return new Response(new TextDecoder().decode(body), { headers: { 'Content-Type': checkedType(response, body) } });
    } catch (error) {
      if (error instanceof QueryError) throw error;
      throw failure(service, messageOf(error).replace(/\.$/, ''));
    }
  }

  async #read(service: Service, response: Response): Promise<Buffer> {
    const megabytes = this.#limits.memory / MEMORY_PER_BYTE;
    const chunks: Uint8Array[] = [];
    // The bytes are counted as they arrive, because the limit is for all of a query's requests together.
    for await (const chunk of chunksOf(response)) {
      this.#bytes += chunk.length;
      if (this.#bytes > megabytes * 2 ** 20) {
        const limit = `${megabytes} MB from other endpoints (1/${MEMORY_PER_BYTE} of the setting sparql.memory)`;
        throw tooMuch(service, limit);
      }
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }
}

/** The media type of an answer. It throws unless that is a complete table of results. */
function checkedType(response: Response, body: Buffer): string {
  checkResponse(response, body);
  const given = mediaTypeOf(response);
  const type = given === 'application/json' ? RESULT_FORMATS.json : given;
  if (type !== RESULT_FORMATS.json && type !== RESULT_FORMATS.xml) {
    throw new Error(`it answered with ${type || 'no media type'}, not with SPARQL results`);
  }
  if (kindOfResults(body, type) !== 'results') throw new Error('its answer is not a complete table of results');
  return type;
}

// The next functions check that another endpoint's answer is whole. Comunica would take a part of one for all of it.

const QUOTED_BYTES = 300;

export function mediaTypeOf({ headers }: Response): string {
  return headers.get('Content-Type')?.split(';')[0]?.trim().toLowerCase() ?? '';
}

/** Throws if the response's status or headers report a failure. */
export function checkResponse(response: Response, body: Buffer): void {
  const { status, headers } = response;
  if (status !== 200) {
    const text = mediaTypeOf(response) === 'text/plain' ? body.toString('utf8', 0, QUOTED_BYTES) : '';
    const words = text.replace(/\s+/g, ' ').trim();
    throw new Error(`it answered with status ${status}${words && `: ${words}`}`);
  }
  // Virtuoso reports a cut-off answer only in these headers.
  if (headers.has('X-SPARQL-MaxRows') || headers.get('X-SQL-State') === 'S1TAT') {
    throw new Error('it cut its answer short');
  }
}

/** Says what SPARQL results in JSON or XML contain. Returns nothing if they break off, as after a time-out. */
export function kindOfResults(body: Buffer, type: string): 'results' | 'boolean' | undefined {
  try {
    const text = new TextDecoder().decode(body);
    if (type === RESULT_FORMATS.json) {
      const { results, boolean } = JSON.parse(text);
      return Array.isArray(results?.bindings) ? 'results' : typeof boolean === 'boolean' ? 'boolean' : undefined;
    }
    let kind: 'results' | 'boolean' | undefined;
    const parser = new SaxesParser({ xmlns: true });
    parser.on('opentag', ({ local }) => {
      if (local === 'results' || local === 'boolean') kind = local;
    });
    parser.write(text).close();
    return kind;
  } catch {
    return undefined;
  }
}
