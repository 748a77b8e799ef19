// Loading the client takes a while, so only a site that uses OpenSearch imports this folder.
import { Client, errors } from '@opensearch-project/opensearch';
import type { SearchSettings } from '../../../site/schema.ts';
import { remoteOf } from '../../../site/secrets.ts';
import { messageOf, Outage } from '../../../support/errors.ts';
import { type Remote, withoutSecrets } from '../../../support/secrets.ts';

const READ_TIMEOUT_MS = 20_000;
const WRITE_TIMEOUT_MS = 120_000;

export interface RemoteSearch extends SearchSettings {
  /** Where the settings are in the site's file, for messages. */
  place: string;
  isMirror: boolean;
}

export interface Failure {
  type?: string;
  reason?: string;
}

export class Busy extends Outage {}

type Request = Parameters<Client['transport']['request']>[0];

/** Sends requests to OpenSearch. Any failure is an Outage, whose message is for the log and not for the public. */
export class Connection {
  readonly alias: string;
  readonly #remote: Remote;
  readonly #client: Client;

  constructor(settings: RemoteSearch) {
    this.alias = settings.index;
    try {
      this.#remote = remoteOf(settings.url, settings, settings.place);
    } catch (error) {
      throw new Outage(messageOf(error));
    }
    const { url, authorization } = this.#remote;
    this.#client = new Client({ node: url, headers: authorization ? { authorization } : {} });
  }

  read<Answer>(path: string, body?: object): Promise<Answer> {
    return this.#send({ method: body ? 'POST' : 'GET', path, body }, READ_TIMEOUT_MS);
  }

  /** Changes an index or an alias, and checks that the engine confirms it. */
  async change(method: 'PUT' | 'POST' | 'DELETE', path: string, body?: object): Promise<void> {
    const answer = await this.#send<{ acknowledged?: boolean; _shards?: { failed: number } }>({ method, path, body });
    if (!answer.acknowledged && answer._shards?.failed !== 0) throw new Outage(this.says('did not confirm a change'));
  }

  bulk<Answer>(path: string, lines: string): Promise<Answer> {
    return this.#send({ method: 'POST', path, bulkBody: lines });
  }

  /** Makes a message about the engine, without any secret in it. */
  says(what: string): string {
    return withoutSecrets(`OpenSearch at ${this.#remote.shownAs} ${what}.`, this.#remote.secrets);
  }

  async #send<Answer>(request: Request, requestTimeout: number = WRITE_TIMEOUT_MS): Promise<Answer> {
    let body: unknown;
    try {
      ({ body } = await this.#client.transport.request(request, { requestTimeout, maxRetries: 0 }));
    } catch (error) {
      if (!(error instanceof errors.OpenSearchClientError)) throw error;
      throw this.#outageOf(error);
    }
    if (typeof body !== 'object' || body === null) throw new Outage(this.says('gave no JSON. Check search.url'));
    return body as Answer;
  }

  #outageOf(error: Error): Outage {
    if (!(error instanceof errors.ResponseError)) {
      // The reason names the host, which is part of the secret if the address is one.
      const reason = error.message.replaceAll(new URL(this.#remote.url).hostname, 'its host');
      return new Outage(this.says(`does not answer (${reason})`));
    }
    const { statusCode } = error;
    const failure = error.body?.error as (Failure & { root_cause?: Failure[] }) | undefined;
    const reason = (failure?.root_cause?.[0] ?? failure)?.reason?.slice(0, 300);
    const remedy = statusCode === 401 || statusCode === 403 ? '. Check search.username and search.password' : '';
    const message = this.says(`answered ${statusCode}${reason ? ` (${reason})` : ''}${remedy}`);
    return statusCode === 429 ? new Busy(message) : new Outage(message);
  }
}
