// Fetches the pages of a website politely: one at a time, with pauses, where robots.txt allows, and only from the named site.
import { setTimeout } from 'node:timers/promises';
import { MIMEType } from 'node:util';
import robotsModule from 'robots-parser';
import type { HtmlSettings } from '../../site/source-settings.ts';
import {
  discard,
  failure,
  REDIRECTS,
  readBody,
  send,
  temporaryFailureOf,
  USER_AGENT,
  withRetries,
} from '../../support/http.ts';
import type { Remote } from '../../support/secrets.ts';

// Its types describe an ES module, which it is not.
const robotsParser = robotsModule as unknown as typeof robotsModule.default;
type Robots = ReturnType<typeof robotsParser>;

const MAX_REDIRECTS = 10;
const MAX_CRAWL_DELAY_SECONDS = 3600;
const MAX_ROBOTS_BYTES = 1_000_000;
const REQUEST_MS = 120_000;
const HTML_TYPES = ['text/html', 'application/xhtml+xml'];

export interface Fetched {
  kind: 'page';
  /** The address after any redirects. */
  address: string;
  bytes: Buffer;
  charset?: string;
}

export interface Missed {
  kind: 'gone' | 'not HTML' | 'forbidden' | 'failed';
  reason: string;
  status?: number;
}

type Answer = Fetched | Missed | { kind: 'moved'; to: string };

export class Visitor {
  readonly #settings: HtmlSettings;
  readonly #remote: Remote;
  readonly #origins: Set<string>;
  readonly #robots = new Map<string, Robots>();
  #lastAnswer = Number.NEGATIVE_INFINITY;

  constructor(settings: HtmlSettings, remote: Remote) {
    this.#settings = settings;
    this.#remote = remote;
    this.#origins = new Set(settings.start.map((address) => new URL(address).origin));
  }

  /** The address to ask for, if a link leads to the named site. */
  within(link: string, base?: string): string | undefined {
    const url = URL.canParse(link, base) ? new URL(link, base) : undefined;
    if (!url || !/^https?:$/.test(url.protocol) || !this.#origins.has(url.origin)) return undefined;
    url.hash = url.username = url.password = '';
    return url.href;
  }

  /** Fetches a page. It throws if the site is down, stays busy, or its robots.txt cannot be fetched. */
  page(address: string): Promise<Fetched | Missed> {
    return this.#follow(address, async (next) => {
      const robots = await this.#robotsOf(new URL(next).origin);
      if (!robots.isAllowed(next, USER_AGENT)) return { kind: 'forbidden', reason: 'robots.txt does not allow it' };
      return this.#ask(next, this.#settings.maxSize * 1_000_000, HTML_TYPES);
    });
  }

  async #follow(first: string, ask: (address: string) => Promise<Answer>): Promise<Fetched | Missed> {
    let address = first;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const answer = await ask(address);
      if (answer.kind !== 'moved') return answer;
      const next = this.within(answer.to, address);
      if (!next) {
        const to = URL.canParse(answer.to, address) ? new URL(answer.to, address).origin : 'no valid address';
        return { kind: 'failed', reason: `it redirects to ${to}, which is not the site of a start address` };
      }
      address = next;
    }
    return { kind: 'failed', reason: `it redirects more than ${MAX_REDIRECTS} times` };
  }

  async #robotsOf(origin: string): Promise<Robots> {
    const known = this.#robots.get(origin);
    if (known) return known;
    const address = `${origin}/robots.txt`;
    const answer = await this.#follow(address, (next) => this.#ask(next, MAX_ROBOTS_BYTES));
    // By RFC 9309, a 4xx answer means that there are no rules, and a server's failure that nothing is allowed.
    if (answer.kind !== 'page' && !(answer.status && answer.status >= 400 && answer.status < 500)) {
      throw failure(this.#named(address), answer.reason);
    }
    const robots = robotsParser(address, answer.kind === 'page' ? answer.bytes.toString() : '');
    if ((robots.getCrawlDelay(USER_AGENT) ?? 0) > MAX_CRAWL_DELAY_SECONDS) {
      throw failure(this.#named(address), 'its Crawl-delay is over an hour');
    }
    this.#robots.set(origin, robots);
    return robots;
  }

  #ask(address: string, maxBytes: number, types?: string[]): Promise<Answer> {
    const { authorization } = this.#remote;
    const headers = types && { Accept: `${types}, */*;q=0.1` };
    return withRetries(this.#named(address), async (isLastTry) => {
      await this.#pause(address);
      let response: Response | undefined;
      try {
        response = await send(address, { headers, authorization, signal: AbortSignal.timeout(REQUEST_MS) });
        // One page that always fails must not keep the rest of a site from being published.
        if (isLastTry && response.status === 500) return { kind: 'failed', reason: 'the server answered 500' };
        return await answerOf(response, address, maxBytes, types);
      } finally {
        if (response) await discard(response);
        this.#lastAnswer = performance.now();
      }
    });
  }

  async #pause(address: string): Promise<void> {
    const asked = this.#robots.get(new URL(address).origin)?.getCrawlDelay(USER_AGENT) ?? 0;
    const wait = this.#lastAnswer + Math.max(this.#settings.delay, asked) * 1000 - performance.now();
    if (wait > 0) await setTimeout(wait);
  }

  #named(address: string): Remote {
    return { ...this.#remote, shownAs: address };
  }
}

async function answerOf(response: Response, address: string, maxBytes: number, types?: string[]): Promise<Answer> {
  const { status, headers } = response;
  const location = headers.get('Location');
  // Headers arrive as Latin-1, and browsers read this one as UTF-8.
  if (REDIRECTS.includes(status) && location) return { kind: 'moved', to: Buffer.from(location, 'latin1').toString() };
  const temporary = temporaryFailureOf(response);
  if (temporary) throw temporary;
  if (status !== 200) {
    return {
      kind: status === 404 || status === 410 ? 'gone' : 'failed',
      reason: `the server answered ${status}`,
      status,
    };
  }
  const type = typeOf(headers);
  if (types && type && !types.includes(type.essence))
    return { kind: 'not HTML', reason: `it is ${type.essence}, not HTML` };
  const bytes = await readBody(response, maxBytes);
  if (!bytes) return { kind: 'failed', reason: `it is over the limit of ${maxBytes / 1_000_000} MB` };
  return { kind: 'page', address, bytes, charset: type?.params.get('charset') ?? undefined };
}

/** Gives the media type, or nothing if the server names none. The answer is then taken for a page. */
function typeOf(headers: Headers): MIMEType | undefined {
  try {
    return new MIMEType(headers.get('Content-Type') ?? '');
  } catch {
    return undefined;
  }
}
