import { Outage, UserError } from '../../../support/errors.ts';
import { VERSION } from '../../../support/package.ts';
import { withoutSecrets } from '../../../support/secrets.ts';
import { RESULT_FORMATS } from '../query.ts';
import type { Binding } from '../rows.ts';
import type { Protocol, StoreAccess } from './access.ts';
import { type Authorise, answerChallenge } from './challenge.ts';
import { type Posting, post, type Received } from './post.ts';

const MAY_PASS = [408, 429, 502, 503, 504];
const WRITE_SECONDS = 600;
/** For work on a whole graph. */
export const SLOW_SECONDS = 6 * 3600;
const WRITE_TRIES = 3;
/** A server may hang up on a longer body rather than ask who sends it. */
const UNANNOUNCED_BYTES = 2 ** 15;
const QUOTED_LENGTH = 300;

/** The store answered, with an error. */
export class Refusal extends UserError {
  /** Whether it is about what was sent, rather than about the address or the account. */
  readonly isAboutContent: boolean;
  readonly status: number;
  /** Its own words, without our secrets. */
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
    const answer = await this.#send('query', {}, { headers, body: String(form), seconds: seconds + 1, maxBytes });
    if (!answer.body) throw new TooLong(`${this.#name('query')} gave too long an answer.`);
    try {
      return {
        rows: [...JSON.parse(answer.body.toString()).results.bindings],
        cutAt: answer.headers['x-sparql-maxrows']?.toString(),
      };
    } catch {
      throw new Refusal(this.#name('query'), answer.status, 'this is not a whole table of results in JSON');
    }
  }

  update(text: string, seconds: number = WRITE_SECONDS): Promise<void> {
    return this.#write('update', {}, 'application/sparql-update', text, seconds);
  }

  /** Adds N-Triples to a graph. */
  add(graph: string, triples: Uint8Array): Promise<void> {
    // Virtuoso guesses the syntax from the beginning, whatever it is told, and guesses wrong if a long text is there.
    const turtle = Buffer.concat([Buffer.from('@prefix : <urn:pressmark:> .\n'), triples]);
    return this.#write('graphStore', { graph }, 'text/turtle', turtle, WRITE_SECONDS);
  }

  /** All that we write can be written twice, so it is tried again after an error such as a deadlock. */
  async #write(
    protocol: Protocol,
    parameters: object,
    type: string,
    body: Posting['body'],
    seconds: number,
  ): Promise<void> {
    const posting = { headers: { 'Content-Type': type }, body, seconds, maxBytes: 2 ** 24 };
    for (let tries = 1; ; tries++) {
      try {
        return void (await this.#send(protocol, parameters, posting));
      } catch (error) {
        if (!(error instanceof Refusal && error.status === 500) || tries === WRITE_TRIES) throw error;
      }
    }
  }

  async #send(protocol: Protocol, parameters: object, posting: Posting): Promise<Received> {
    const url = new URL(this.access.addresses[protocol].url);
    for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
    const isUnknown = this.access.account && !this.#authorisers.has(protocol);
    if (isUnknown && posting.body.length > UNANNOUNCED_BYTES) await this.#post(protocol, url, { ...posting, body: '' });
    let answer = await this.#post(protocol, url, posting);
    if (answer.status === 401 && this.#authorisers.get(protocol)) answer = await this.#post(protocol, url, posting);

    const { status, headers } = answer;
    const name = this.#name(protocol);
    if (MAY_PASS.includes(status)) throw new Outage(`${name} answered with status ${status}.`);
    if (status >= 300) throw new Refusal(name, status, this.#wordsOf(protocol, answer));
    if (headers['x-sql-state'] === 'S1TAT') throw new OutOfTime(`${name} stopped at its own time limit.`);
    this.#isVirtuoso = String(headers.server).startsWith('Virtuoso');
    return answer;
  }

  /** Notes how the server wants us to sign in. */
  async #post(protocol: Protocol, url: URL, posting: Posting): Promise<Received> {
    const { account, addresses } = this.access;
    const authorization = account ? this.#authorisers.get(protocol)?.(url) : addresses[protocol].authorization;
    const headers = {
      ...posting.headers,
      'User-Agent': `Pressmark/${VERSION}`,
      ...(authorization && { authorization }),
    };
    try {
      const answer = await post(url, { ...posting, headers });
      const challenge = account && answer.status === 401 ? answer.headers['www-authenticate'] : undefined;
      this.#authorisers.set(
        protocol,
        account && challenge ? answerChallenge(challenge, account) : this.#authorisers.get(protocol),
      );
      return answer;
    } catch (error) {
      this.#authorisers.delete(protocol);
      // By its code alone, since the message may quote a secret address.
      throw new Outage(`${this.#name(protocol)} cannot be reached (${(error as NodeJS.ErrnoException).code}).`);
    }
  }

  #name(protocol: Protocol): string {
    return `The SPARQL store at ${this.access.addresses[protocol].shownAs}`;
  }

  /** The first line of a text, or the part of Virtuoso's page that has the reason. */
  #wordsOf(protocol: Protocol, { headers, body }: Received): string {
    const text = withoutSecrets(body?.toString('utf8', 0, 2 ** 16) ?? '', this.access.addresses[protocol].secrets);
    const reason = headers['content-type']?.startsWith('text/plain') ? text : /<xmp>(.*?)<\/xmp>/s.exec(text)?.[1];
    const line = /^[^\0-\x1f]*/.exec(reason?.trim() ?? '')?.[0] ?? '';
    return line.slice(0, QUOTED_LENGTH).replace(/[.\s]+$/, '');
  }
}
