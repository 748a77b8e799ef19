import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { UserError } from './errors.ts';
import { VERSION } from './package.ts';
import { type Remote, withoutSecrets } from './secrets.ts';
import { fileError } from './text-file.ts';

export const USER_AGENT = `Pressmark/${VERSION}`;
const MAX_TRIES = 6;
const MAX_WAIT_SECONDS = 3600;
const FIRST_WAIT_SECONDS = 0.5;
const MAY_PASS = [408, 429, 500, 502, 503, 504];

/** By which a file is known to be the same as before. */
export interface Version {
  sha256: string;
  etag?: string;
  lastModified?: string;
}

/** A failure that may pass, such as a busy server or a cut connection. */
export class Interruption extends Error {
  readonly retryAfter: number | undefined;

  constructor(message: string, retryAfter?: number) {
    super(message);
    this.retryAfter = retryAfter;
  }
}

/** Tries again after an Interruption, a few times. Errors name the remote, and none of its secrets. */
export async function patiently<Result>(
  remote: Remote,
  attempt: (isLastTry: boolean) => Promise<Result>,
): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt(tries === MAX_TRIES);
    } catch (error) {
      if (!(error instanceof Interruption)) throw error;
      const seconds = error.retryAfter ?? FIRST_WAIT_SECONDS * 2 ** (tries - 1);
      if (tries === MAX_TRIES) throw failure(remote, `${error.message}, at the last of ${MAX_TRIES} tries`);
      if (seconds > MAX_WAIT_SECONDS) throw failure(remote, `${error.message}, and asks to wait for over an hour`);
      await setTimeout(seconds * 1000);
    }
  }
}

export function failure({ shownAs, secrets }: Remote, reason: string): UserError {
  return new UserError(`${shownAs}: ${withoutSecrets(reason, secrets).replace(/\.$/, '')}.`);
}

interface Download {
  known?: Version;
  /** Takes a refusal whose body says more than its status. */
  accepts?(response: Response): boolean;
}

/** One request, whose body is saved at `path`. Gives nothing if the server says that it still has the `known` version. */
export async function download(
  remote: Remote,
  url: URL,
  path: string,
  { known, accepts }: Download,
): Promise<Version | undefined> {
  const headers = {
    'User-Agent': USER_AGENT,
    ...(remote.authorization && { Authorization: remote.authorization }),
    ...(known?.etag && { 'If-None-Match': known.etag }),
    ...(known?.lastModified && { 'If-Modified-Since': known.lastModified }),
  };
  const response = await fetch(url, { headers }).catch(interrupted);
  if (response.status !== 200 && !accepts?.(response)) {
    await response.body?.cancel().catch(() => {});
    if (response.status === 304 && known) return undefined;
    const answer = `the server answered ${response.status}`;
    const interruption = interruptionOf(response);
    if (interruption) throw interruption;
    const isDenied = response.status === 401 || response.status === 403;
    throw failure(remote, answer + (isDenied ? '. Check the credentials, and whether it admits this address' : ''));
  }
  const sha256 = await save(response, path);
  const [etag, lastModified] = ['ETag', 'Last-Modified'].map((name) => response.headers.get(name) ?? undefined);
  return { sha256, etag, lastModified };
}

async function save({ body }: Response, path: string): Promise<string> {
  const failed = (error: unknown): never => {
    throw fileError(path, error);
  };
  const file = await open(path, 'w').catch(failed);
  const hash = createHash('sha256');
  const reader = body?.getReader();
  try {
    for (
      let part = await reader?.read().catch(interrupted);
      part?.value;
      part = await reader?.read().catch(interrupted)
    ) {
      hash.update(part.value);
      await file.appendFile(part.value).catch(failed);
    }
    return hash.digest('hex');
  } finally {
    await reader?.cancel().catch(() => {});
    await file.close();
  }
}

/** For an answer that asks to be tried again. */
export function interruptionOf(response: Response): Interruption | undefined {
  if (!MAY_PASS.includes(response.status)) return undefined;
  return new Interruption(`the server answered ${response.status}`, retryAfterOf(response));
}

/** By its code alone, since the message of a failed request may quote the address. */
export function interrupted(error: Error): never {
  const code = (error.cause as NodeJS.ErrnoException | undefined)?.code;
  throw new Interruption(`the connection failed${code ? ` (${code})` : ''}`);
}

function retryAfterOf({ headers }: Response): number | undefined {
  const value = headers.get('Retry-After') ?? '';
  const seconds = /^\d+$/.test(value) ? Number(value) : (Date.parse(value) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(seconds, 0);
}
