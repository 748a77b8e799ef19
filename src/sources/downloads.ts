import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { digestOf } from '../catalogue/content.ts';
import {
  chunksOf,
  discard,
  failure,
  send,
  TemporaryFailure,
  temporaryFailureOf,
  withRetries,
} from '../support/http.ts';
import type { Remote } from '../support/secrets.ts';
import { fileError } from '../support/text-file.ts';
import { hasDeletions } from './export-names.ts';
import type { NamedFile } from './files.ts';

export const DOWNLOAD_KEY = 'url ';

/** The values that show whether a download has changed. */
export interface Version {
  sha256: string;
  etag?: string;
  lastModified?: string;
}

/** An export at an address. */
export class Download {
  readonly file: NamedFile;
  /** Its key in the load state is a digest, since the address may be a secret. */
  readonly stateKey: string;
  version: Version | undefined;
  readonly #remote: Remote;
  #isSaved = false;

  constructor(remote: Remote, folder: string, index: number) {
    this.#remote = remote;
    this.stateKey = DOWNLOAD_KEY + digestOf(remote.url);
    this.file = {
      path: join(folder, `download-${index}`),
      name: remote.shownAs,
      hasDeletions: hasDeletions(new URL(remote.url).pathname),
      secrets: remote.secrets,
    };
  }

  /** Saves the export, unless that is done already or the server says that it still has the `known` version. */
  async fetch(known?: Version): Promise<void> {
    if (this.#isSaved) return;
    const remote = this.#remote;
    const version = await withRetries(remote, () => download(remote, new URL(remote.url), this.file.path, { known }));
    this.#isSaved = version !== undefined;
    this.version = version ?? known;
  }
}

/**
 * Makes one request, and saves its body at `path`. Gives nothing if the server still has the `known` version.
 * `accepts` chooses the error responses that are saved too, because their body says more than their status.
 */
export async function download(
  remote: Remote,
  url: URL,
  path: string,
  { known, accepts }: { known?: Version; accepts?(response: Response): boolean },
): Promise<Version | undefined> {
  const headers = {
    ...(known?.etag && { 'If-None-Match': known.etag }),
    ...(known?.lastModified && { 'If-Modified-Since': known.lastModified }),
  };
  const response = await send(url, { headers, authorization: remote.authorization, followRedirects: true });
  const { status } = response;
  if (status !== 200 && !accepts?.(response)) {
    await discard(response);
    if (status === 304 && known) return undefined;
    const advice =
      status === 401 || status === 403 ? '. Check the credentials, and whether it admits this address' : '';
    throw temporaryFailureOf(response) ?? failure(remote, `the server answered ${status}${advice}`);
  }
  const hash = createHash('sha256');
  async function* hashed(): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunksOf(response)) {
      hash.update(chunk);
      yield chunk;
    }
  }
  await pipeline(hashed, createWriteStream(path)).catch((error) => {
    throw error instanceof TemporaryFailure ? error : fileError(path, error);
  });
  const [etag, lastModified] = ['ETag', 'Last-Modified'].map((name) => response.headers.get(name) ?? undefined);
  return { sha256: hash.digest('hex'), etag, lastModified };
}
