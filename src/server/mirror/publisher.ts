// A mirror's requests to the publishing server. None is retried here, because the mirror soon asks again anyway.
import { type Frame, type Progress, RELEASE } from '../../catalogue/feed.ts';
import { importFeed } from '../../catalogue/feed-import.ts';
import { indexerOf } from '../../channels/search/indexer.ts';
import { Outage, UserError } from '../../support/errors.ts';
import { ConnectionFailure, chunksOf, discard, send } from '../../support/http.ts';
import { decodeFrames } from './frames.ts';

export interface Publisher {
  url: string;
  token: string;
}

const PROGRESS_WAIT_MS = 10_000;
const REFUSALS: Record<number, string> = {
  401: 'it has another mirrorToken. Give both servers the same.',
  404: 'it has no feed. Give the address of the publishing server itself, and set mirrorToken there.',
  409: 'it has published nothing yet.',
  429: 'it has had too many wrong tokens from this address.',
};

export async function askProgress(publisher: Publisher): Promise<Progress> {
  const response = await ask(publisher, '/feed/position', AbortSignal.timeout(PROGRESS_WAIT_MS));
  const text = await response.text().catch(cutOff);
  if (!response.headers.get('Content-Type')?.startsWith('application/json')) throw new UserError(REFUSALS[404]);
  return ofOurRelease(JSON.parse(text));
}

async function* fetchFeed(publisher: Publisher, from: string = ''): AsyncGenerator<Frame> {
  const response = await ask(publisher, `/feed?${new URLSearchParams({ from })}`);
  for await (const frame of decodeFrames(bodyOf(response))) {
    if (frame.kind === 'head') ofOurRelease(frame.head);
    yield frame;
  }
}

async function ask({ url, token }: Publisher, path: string, signal?: AbortSignal): Promise<Response> {
  const response = await send(url.replace(/\/+$/, '') + path, { authorization: `Bearer ${token}`, signal }).catch(
    cutOff,
  );
  const { ok, status } = response;
  if (ok) return response;
  await discard(response);
  if (status >= 500) throw new Outage(`it answers ${status}.`);
  throw new UserError(REFUSALS[status] ?? `it answers ${status}. Give the address of the publishing server itself.`);
}

async function* bodyOf(response: Response): AsyncGenerator<Uint8Array> {
  try {
    yield* chunksOf(response);
  } catch (error) {
    cutOff(error);
  }
}

function cutOff(error: unknown): never {
  const { reason } = error instanceof ConnectionFailure ? error : new ConnectionFailure(error);
  throw new Outage(`it does not answer (${reason}).`);
}

function ofOurRelease(progress: Progress): Progress {
  if (progress.release === RELEASE) return progress;
  throw new UserError(`it runs ${progress.release}, and this is ${RELEASE}. Run the same version on both.`);
}

/** Imports what a mirror lacks, on a thread of its own. `isWhole` says that its whole copy was replaced. */
export async function fetchChanges(data: string, publisher: Publisher): Promise<{ isWhole: boolean }> {
  const head = await importFeed(data, (position) => fetchFeed(publisher, position), indexerOf);
  if (!head) throw new Outage('its feed was cut short.');
  return { isWhole: head.isWhole };
}
