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
import type { Binding } from '../rows.ts';
import { type Account, type Authorise, answerChallenge } from './challenge.ts';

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

/** The store stopped at a time limit, and answered with what it had. */
export class OutOfTime extends Outage {}
export class TooLong extends UserError {}

export interface Rows {
  rows: Record<string, Binding>[];
  /** The store's own limit on rows, if it reached that. */
  cutAt?: string;
}

/** Speaks the Query, Update and Graph Store protocols. Its errors name the store, so they are not for the public. */
export class StoreClient {
  readonly access: StoreAccess;
  readonly #authorisers = new Map<Protocol, Authorise | undefined>();
  #isVirtuoso = false;

  constructor(access: StoreAccess) {
    this.access = access;
  }

  async select(query: string, seconds: number, maxBytes: number = 2 ** 20): Promise<Rows> {
    // The protocol has no time limit, and Virtuoso goes on with a query when its client hangs up.
    const form = new URLSearchParams({ query, ...(this.#isVirtuoso && { timeout: `${Math.ceil(seconds) * 1000}` }) });
    const headers = { 'Content-Type': 'application/x-www-form-urlencoded', Accept: RESULT_FORMATS.json };
    const answer = await this.#send('query', { headers, body: String(form), timeoutSeconds: seconds + 1, maxBytes });
    if (!answer.body) throw new TooLong(`${this.#name('query')} gave too long an answer.`);
    try {
      return {
        rows: [...JSON.parse(answer.body.toString()).results.bindings],
        cutAt: answer.headers.get('X-SPARQL-MaxRows') ?? undefined,
      };
    } catch {
      throw new Refusal(this.#name('query'), answer.status, 'this is not a whole table of results in JSON');
    }
  }

  update(text: string, seconds: number = WRITE_SECONDS): Promise<void> {
    return this.#write('update', 'application/sparql-update', text, seconds);
  }

  add(graph: string, triples: Uint8Array): Promise<void> {
    // Virtuoso guesses the syntax from the beginning, whatever it is told, and guesses wrong if a long text is there.
    const turtle = Buffer.concat([Buffer.from('@prefix : <urn:pressmark:> .\n'), triples]);
    return this.#write('graphStore', 'text/turtle', turtle, WRITE_SECONDS, graph);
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

    const { status, headers } = answer;
    const name = this.#name(protocol);
    // Stores answer 500 to a query or data that they cannot handle.
    if (status !== 500 && TEMPORARY_STATUSES.includes(status))
      throw new Outage(`${name} answered with status ${status}.`);
    if (status >= 300) throw new Refusal(name, status, this.#wordsOf(protocol, answer));
    if (headers.get('X-SQL-State') === 'S1TAT') throw new OutOfTime(`${name} stopped at its own time limit.`);
    this.#isVirtuoso = headers.get('Server')?.startsWith('Virtuoso') ?? false;
    return answer;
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

  /** The first line of a text, or the part of Virtuoso's page that has the reason. */
  #wordsOf(protocol: Protocol, { headers, body }: Received): string {
    const text = withoutSecrets(body?.toString('utf8', 0, 2 ** 16) ?? '', this.access.addresses[protocol].secrets);
    const reason = headers.get('Content-Type')?.startsWith('text/plain') ? text : /<xmp>(.*?)<\/xmp>/s.exec(text)?.[1];
    const line = /^[^\0-\x1f]*/.exec(reason?.trim() ?? '')?.[0] ?? '';
    return line.slice(0, QUOTED_LENGTH).replace(/[.\s]+$/, '');
  }
}
