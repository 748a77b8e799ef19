import { ENV_REFERENCE, remoteOf, secretOf } from '../../../site/secrets.ts';
import type { Site } from '../../../site/site.ts';
import { Outage, UserError } from '../../../support/errors.ts';
import {
  ConnectionFailure,
  readBody,
  send,
  TEMPORARY_STATUSES,
  TemporaryFailure,
  withRetries,
} from '../../../support/http.ts';
import { type Remote, withoutSecrets } from '../../../support/secrets.ts';
import { RESULT_FORMATS } from '../query.ts';
import { type Account, type Authorise, answerChallenge } from './challenge.ts';
import { type Dialect, OutOfTime, type Results, type Rows, STANDARD } from './dialect.ts';
import { GRAPHDB } from './graphdb.ts';
import { isTimeLimit, reasonAfter, reasonIn } from './reasons.ts';
import { VIRTUOSO } from './virtuoso/dialect.ts';

/** The default start of graph names. It is not `baseUrl`, or after a move no erasure would reach the old graphs. */
const GRAPH_PREFIX = 'urn:pressmark:graph:';

type StoreSettings = NonNullable<Site['sparql']['store']>;
type Protocol = 'query' | 'update' | 'graphStore';

export interface StoreAccess {
  addresses: Record<Protocol, Remote>;
  /** The account answers an authentication challenge. A token is always sent, in each address's `authorization`. */
  account?: Account;
  graphPrefix: string;
}

export function accessOf(site: Site): StoreAccess {
  const { username, password, token, graphPrefix, ...given } = site.sparql.store as StoreSettings;
  const place = site.place('sparql', 'store');
  const read = (value: string = ''): string => (ENV_REFERENCE.test(value) ? secretOf(value, place) : value);
  const address = (protocol: Protocol): Remote => remoteOf(given[protocol], { username, password, token }, place);
  return {
    addresses: { query: address('query'), update: address('update'), graphStore: address('graphStore') },
    account: username ? { username: read(username), password: read(password) } : undefined,
    graphPrefix: graphPrefix ?? GRAPH_PREFIX,
  };
}

const WRITE_SECONDS = 600;
/** The time limit for work on a whole graph. */
export const SLOW_SECONDS = 6 * 3600;
/** A server may hang up on a longer body without asking for credentials, so an empty request goes first. */
const UNANNOUNCED_BYTES = 2 ** 15;
const QUOTED_LENGTH = 300;

interface Posting {
  headers: Record<string, string>;
  body: string | Uint8Array;
  timeoutSeconds: number;
  maxBytes: number;
}

interface Received extends Pick<Response, 'status' | 'headers'> {
  /** The response's body, unless it is longer than `maxBytes`. */
  body?: Buffer;
}

/** The store answered, with an error. */
export class Refusal extends UserError {
  /** Whether the error is about what was sent, rather than about the address or the account. */
  readonly isAboutContent: boolean;
  readonly status: number;
  /** The store's own message, without our secrets. */
  readonly words: string;

  constructor(store: string, status: number, words: string) {
    const advice = status === 401 || status === 403 ? ' Check the account in sparql.store, and its rights.' : '';
    super(`${store} answered with status ${status}${words && `: ${words}`}.${advice}`);
    this.isAboutContent = [400, 413, 422, 500].includes(status);
    this.status = status;
    this.words = words;
  }
}

export class TooLong extends UserError {}

/** Speaks the Query, Update and Graph Store protocols. Its errors name the store, so they are not for the public. */
export class StoreClient {
  readonly access: StoreAccess;
  /** The dialect of the last answer. All work begins by reading the store's state, which any dialect can do. */
  dialect: Dialect = STANDARD;
  readonly #authorisers = new Map<Protocol, Authorise | undefined>();

  constructor(access: StoreAccess) {
    this.access = access;
  }

  async select(query: string, seconds: number, maxBytes: number = 2 ** 20): Promise<Rows> {
    const asked = this.dialect;
    const form = new URLSearchParams(asked.form(query, seconds));
    const headers = { 'Content-Type': 'application/x-www-form-urlencoded', Accept: RESULT_FORMATS.json };
    const answer = await this.#send('query', { headers, body: String(form), timeoutSeconds: seconds + 1, maxBytes });
    if (!answer.body) throw new TooLong(`${this.#name('query')} gave too long an answer.`);
    const results = this.#resultsIn(answer.body.toString());
    this.dialect = [VIRTUOSO, GRAPHDB].find((one) => one.recognises(answer.headers, results)) ?? STANDARD;
    return asked.read(answer.headers, results);
  }

  update(text: string, seconds: number = WRITE_SECONDS): Promise<void> {
    return this.#write('update', 'application/sparql-update', text, seconds);
  }

  add(graph: string, triples: Uint8Array): Promise<void> {
    return this.#write('graphStore', 'text/turtle', this.dialect.turtle(triples), WRITE_SECONDS, graph);
  }

  #resultsIn(body: string): Results {
    try {
      const results = JSON.parse(body);
      if (Array.isArray(results.results.bindings)) return results;
    } catch {
      const reason = reasonAfter(body);
      if (reason) throw isTimeLimit(200, reason) ? new OutOfTime() : this.#refusal('query', 500, reason);
    }
    throw this.#refusal('query', 200, 'this is not a whole table of results in JSON');
  }

  /** Sends a write, and repeats it at once after an error such as a deadlock. All our writes are safe to repeat. */
  #write(protocol: Protocol, type: string, body: Posting['body'], seconds: number, graph?: string): Promise<void> {
    const posting = { headers: { 'Content-Type': type }, body, timeoutSeconds: seconds, maxBytes: 2 ** 24 };
    return withRetries(this.access.addresses[protocol], async (isLastTry) => {
      await this.#send(protocol, posting, graph).catch((error) => {
        const mayBeDeadlock = error instanceof Refusal && error.status === 500;
        throw mayBeDeadlock && !isLastTry ? new TemporaryFailure(error.message, 0) : error;
      });
    });
  }

  async #send(protocol: Protocol, posting: Posting, graph?: string): Promise<Received> {
    const url = new URL(this.access.addresses[protocol].url);
    if (graph) url.searchParams.set('graph', graph);
    const isUnknown = this.access.account && !this.#authorisers.has(protocol);
    if (isUnknown && posting.body.length > UNANNOUNCED_BYTES) await this.#post(protocol, url, { ...posting, body: '' });
    let answer = await this.#post(protocol, url, posting);
    if (answer.status === 401 && this.#authorisers.get(protocol)) answer = await this.#post(protocol, url, posting);

    const { status, headers, body } = answer;
    if (status < 300) return answer;
    const reason = reasonIn(headers, body?.toString() ?? '');
    if (isTimeLimit(status, reason)) throw new OutOfTime();
    const refusal = this.#refusal(protocol, status, reason);
    // Stores answer 500 to a query or data that they cannot handle.
    throw status !== 500 && TEMPORARY_STATUSES.includes(status) ? new Outage(refusal.message) : refusal;
  }

  /** Makes one request, and remembers from a 401 how the server wants us to sign in. */
  async #post(protocol: Protocol, url: URL, posting: Posting): Promise<Received> {
    const { account, addresses } = this.access;
    const authorization = account ? this.#authorisers.get(protocol)?.(url) : addresses[protocol].authorization;
    try {
      const response = await send(url, { ...posting, method: 'POST', authorization });
      const { status, headers } = response;
      const challenge = status === 401 && headers.get('WWW-Authenticate');
      const known = this.#authorisers.get(protocol);
      this.#authorisers.set(protocol, account && challenge ? answerChallenge(challenge, account) : known);
      return { status, headers, body: await readBody(response, posting.maxBytes) };
    } catch (error) {
      this.#authorisers.delete(protocol);
      if (!(error instanceof ConnectionFailure)) throw error;
      const reason = withoutSecrets(error.reason, addresses[protocol].secrets);
      throw new Outage(`${this.#name(protocol)} cannot be reached (${reason}).`);
    }
  }

  #name(protocol: Protocol): string {
    return `The SPARQL store at ${this.access.addresses[protocol].shownAs}`;
  }

  /** Makes an error that quotes the first line of the store's reason. */
  #refusal(protocol: Protocol, status: number, reason: string): Refusal {
    const text = withoutSecrets(reason.slice(0, 2 ** 16), this.access.addresses[protocol].secrets);
    const line = /^[^\0-\x1f]*/.exec(text.trim())?.[0] ?? '';
    return new Refusal(this.#name(protocol), status, line.slice(0, QUOTED_LENGTH).replace(/[.\s]+$/, ''));
  }
}
