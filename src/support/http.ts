// The one HTTP client. `send` makes a request, and `withRetries` is the policy for trying it again. Each caller decides
// which addresses it may ask, whether redirects are followed, how much it reads, and which failures are temporary.
import { setTimeout } from 'node:timers/promises';
import type { Dispatcher, errors } from 'undici';
import { messageOf, UserError } from './errors.ts';
import { VERSION } from './package.ts';
import { type Remote, withoutSecrets } from './secrets.ts';

export const USER_AGENT = `Pressmark/${VERSION}`;
export const REDIRECTS = [301, 302, 303, 307, 308];
export const TEMPORARY_STATUSES = [408, 429, 500, 502, 503, 504];
const CLOSED = 'other side closed';
const CLOSED_CODES = ['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET'];
const MAX_TRIES = 6;
const MAX_WAIT_SECONDS = 3600;
const FIRST_WAIT_SECONDS = 0.5;

interface HttpRequest extends Pick<RequestInit, 'method' | 'headers' | 'signal'> {
  body?: RequestInit['body'] | Uint8Array;
  /** The header Authorization. It is not sent on to another origin after a redirect. */
  authorization?: string;
  followRedirects?: boolean;
  /** How long the server may stay silent, before or during its answer. The default is five minutes. */
  timeoutSeconds?: number;
}

/** A failure that may be over soon, such as a busy server or a cut connection. */
export class TemporaryFailure extends Error {
  /** How many seconds the server asks us to wait. */
  readonly retryAfter: number | undefined;

  constructor(message: string, retryAfter?: number) {
    super(message);
    this.retryAfter = retryAfter;
  }
}

export class ConnectionFailure extends TemporaryFailure {
  /**
   * The cause, in fixed words or as a code such as ECONNREFUSED where possible, as a message may quote a secret
   * address.
   */
  readonly reason: string;

  constructor(error: unknown) {
    // The error of fetch says only "fetch failed", and its cause says why.
    const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    const code = typeof cause.code === 'string' ? cause.code : messageOf(cause);
    const reason = CLOSED_CODES.includes(code) ? CLOSED : code;
    super(`the connection failed (${reason})`);
    this.reason = reason;
  }
}

let agent: Dispatcher | undefined;

/** Gives the response whatever its status, or throws a ConnectionFailure. The request must be safe to repeat. */
export async function send(url: string | URL, request: HttpRequest = {}): Promise<Response> {
  // Node's own fetch cannot wait longer than five minutes. Most commands make no request, so undici is loaded late.
  const { Agent, fetch } = await import('undici');
  const { method, body, signal, authorization, followRedirects, timeoutSeconds = 300 } = request;
  const headers = new Headers(request.headers);
  headers.set('User-Agent', USER_AGENT);
  if (authorization) headers.set('Authorization', authorization);
  const timeout = Math.ceil(timeoutSeconds * 1000);
  agent ??= new Agent();
  const dispatcher = agent.compose(
    (dispatch) => (options, handler) =>
      dispatch({ ...options, headersTimeout: timeout, bodyTimeout: timeout }, handler),
  );
  const init = { method, body, signal, headers, dispatcher, redirect: followRedirects ? 'follow' : 'manual' };
  for (let isRepeat = false; ; isRepeat = true) {
    try {
      // The types of undici and of Node describe the same classes, but differ in details.
      return (await fetch(url, init as never)) as unknown as Response;
    } catch (error) {
      const failed = new ConnectionFailure(error);
      // A server may close a kept connection while this thread is too busy to notice. A new one has read nothing yet.
      const wasNew = (error as { cause?: errors.SocketError }).cause?.socket?.bytesRead === 0;
      if (isRepeat || wasNew || failed.reason !== CLOSED) throw failed;
    }
  }
}

/** The body as it arrives. Throws a ConnectionFailure if it breaks off. */
export async function* chunksOf({ body }: Response): AsyncGenerator<Uint8Array> {
  try {
    yield* body ?? [];
  } catch (error) {
    throw new ConnectionFailure(error);
  }
}

/** The whole body, or nothing if it is longer than `maxBytes`. */
export async function readBody(response: Response, maxBytes: number): Promise<Buffer<ArrayBuffer> | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunksOf(response)) {
    size += chunk.length;
    if (size > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Frees the connection of a response whose body is not wanted. */
export async function discard({ body }: Response): Promise<void> {
  await body?.cancel().catch(() => {});
}

/** Runs `attempt` again after a TemporaryFailure, when the server asks or else after a pause that doubles. */
export async function withRetries<Result>(
  remote: Pick<Remote, 'shownAs' | 'secrets'>,
  attempt: (isLastTry: boolean) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt(tries === MAX_TRIES);
    } catch (error) {
      if (!(error instanceof TemporaryFailure)) throw error;
      const seconds = error.retryAfter ?? FIRST_WAIT_SECONDS * 2 ** (tries - 1);
      if (tries === MAX_TRIES) throw failure(remote, `${error.message}, at the last of ${MAX_TRIES} tries`);
      if (seconds > MAX_WAIT_SECONDS) throw failure(remote, `${error.message}, and asks to wait for over an hour`);
      await setTimeout(seconds * 1000, undefined, { signal });
    }
  }
}

/** The failure to throw if the status of this response is a temporary one. */
export function temporaryFailureOf({ status, headers }: Response): TemporaryFailure | undefined {
  if (!TEMPORARY_STATUSES.includes(status)) return undefined;
  const value = headers.get('Retry-After') ?? '';
  const seconds = /^\d+$/.test(value) ? Number(value) : (Date.parse(value) - Date.now()) / 1000;
  return new TemporaryFailure(
    `the server answered ${status}`,
    Number.isNaN(seconds) ? undefined : Math.max(seconds, 0),
  );
}

/** An error that names the server, and none of its secrets. */
export function failure({ shownAs, secrets }: Pick<Remote, 'shownAs' | 'secrets'>, reason: string): UserError {
  return new UserError(`${shownAs}: ${withoutSecrets(reason, secrets).replace(/\.$/, '')}.`);
}
