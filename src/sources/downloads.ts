import { join } from 'node:path';
import { digestOf } from '../catalogue/content.ts';
import { download, patiently, type Version } from '../support/http.ts';
import type { Remote } from '../support/secrets.ts';
import { holdsDeletions } from './export-names.ts';
import type { NamedFile } from './files.ts';

export const DOWNLOAD_KEY = 'url ';

/** An export at an address. */
export class Download {
  readonly file: NamedFile;
  /** It is a digest, since the address may be a secret. */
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
      holdsDeletions: holdsDeletions(new URL(remote.url).pathname),
      secrets: remote.secrets,
    };
  }

  /** Saves it, unless that is done already or the server says that it still has the `known` version. */
  async fetch(known?: Version): Promise<void> {
    if (this.#isSaved) return;
    const remote = this.#remote;
    const version = await patiently(remote, () => download(remote, new URL(remote.url), this.file.path, { known }));
    this.#isSaved = version !== undefined;
    this.version = version ?? known;
  }
}
