// Brings OpenSearch up to the catalogue, from whatever it holds now.

import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Catalogue } from '../../../catalogue/catalogue.ts';
import { refuseCopy } from '../../../catalogue/data-folder.ts';
import { changedSince } from '../../../catalogue/history.ts';
import { hasReached, type Reached } from '../../../catalogue/patches.ts';
import { hasOutdatedDocuments } from '../../../catalogue/search-documents.ts';
import { Outage } from '../../../support/errors.ts';
import { exclusively } from '../../../support/lock.ts';
import { sendRecords } from './bulk.ts';
import type { Connection } from './connection.ts';
import { type Contents, contentsFor, type Held, indexesAt, metaOf, recordsIn } from './contents.ts';
import { definitionOf } from './layout.ts';

/** Searches wait for an update, but go on during a rebuild. So more changes than this go into a new index. */
const MAX_UPDATED = 20_000;
const SUFFIX = /^-[0-9a-f]{12}$/;

/** Gives the generation that it has reached. It holds the catalogue meanwhile, so that must be its own. */
export function bringUpToDate(connection: Connection, data: string, catalogue: Catalogue): Promise<Reached> {
  return exclusively(join(data, 'search.lock'), async () => {
    refuseCopy(data);
    try {
      const { number, stamp } = catalogue.beginRead();
      if (hasOutdatedDocuments(catalogue)) throw new Outage('The catalogue is still being upgraded.');
      if (number > 0) await new Writer(connection, catalogue).run();
      return { number, stamp };
    } finally {
      catalogue.endRead();
    }
  });
}

class Writer {
  readonly #connection: Connection;
  readonly #catalogue: Catalogue;
  readonly #wanted: Contents;

  constructor(connection: Connection, catalogue: Catalogue) {
    this.#connection = connection;
    this.#catalogue = catalogue;
    this.#wanted = contentsFor(catalogue, connection.alias);
  }

  async run(): Promise<void> {
    const { alias } = this.#connection;
    const shown = await indexesAt(this.#connection, alias);
    const foreign = shown.find((one) => !this.#isOurs(one));
    if (foreign) {
      const owner = foreign.contents ? `the site at ${foreign.contents.baseUrl}` : 'something else';
      const remedy = `Choose another search.index, or delete the index ${foreign.name}`;
      throw new Outage(this.#connection.says(`uses the name ${alias} for ${owner}. ${remedy}`));
    }
    await this.#deleteAllBut(shown);
    if (shown.length !== 1 || !(await this.#update(shown[0] as Held))) await this.#rebuild(shown);
  }

  /** A site that is built afresh has another origin, and one that moves has another address. */
  #isOurs({ name, contents }: Held): boolean {
    const { alias, origin, baseUrl } = this.#wanted;
    const isNamedSo = contents?.alias === alias && name.startsWith(alias) && SUFFIX.test(name.slice(alias.length));
    return isNamedSo && (contents.origin === origin || contents.baseUrl === baseUrl);
  }

  /** Gives whether the index could be brought up to date where it is. */
  async #update({ name, contents }: Held): Promise<boolean> {
    const [wanted, catalogue] = [this.#wanted, this.#catalogue];
    if (contents?.layout !== wanted.layout || contents.digest !== wanted.digest) return false;
    const { generation, next } = contents;
    if (!hasReached(catalogue, generation) || (next && !hasReached(catalogue, next))) return false;
    if (generation.stamp === wanted.generation.stamp) return this.#isComplete(name);

    const changed = changedSince(catalogue, generation.number, MAX_UPDATED + 1);
    if (changed.length > MAX_UPDATED) return false;
    await this.#note(name, { ...contents, next: wanted.generation });
    return this.#fill(name, changed);
  }

  async #rebuild(old: Held[]): Promise<void> {
    const [connection, wanted] = [this.#connection, this.#wanted];
    const { alias } = connection;
    const name = `${alias}-${randomBytes(6).toString('hex')}`;
    const { settings, mappings } = definitionOf(this.#catalogue.setup());
    await connection.change('PUT', `/${name}`, {
      settings,
      mappings: { ...mappings, ...metaOf({ ...wanted, next: wanted.generation }) },
      aliases: { [writeAlias(name)]: {} },
    });
    if (!(await this.#fill(name))) throw new Outage(connection.says('does not hold the records that it was sent'));
    // In one step, so that the alias always leads to one whole index.
    const actions = [{ add: { index: name, alias } }, ...old.map((one) => ({ remove_index: { index: one.name } }))];
    await connection.change('POST', '/_aliases', { actions });
  }

  /** Gives whether the index is whole after it. */
  async #fill(name: string, records?: number[]): Promise<boolean> {
    await sendRecords(this.#connection, writeAlias(name), this.#catalogue, records);
    await this.#connection.change('POST', `/${name}/_refresh`);
    const isComplete = await this.#isComplete(name);
    if (isComplete) await this.#note(name, this.#wanted);
    return isComplete;
  }

  async #isComplete(name: string): Promise<boolean> {
    return (await recordsIn(this.#connection, name)) === this.#wanted.records;
  }

  #note(name: string, contents: Contents): Promise<void> {
    return this.#connection.change('PUT', `/${name}/_mapping`, metaOf(contents));
  }

  /** Clears away what interrupted rebuilds have left. */
  async #deleteAllBut(kept: Held[]): Promise<void> {
    for (const one of await indexesAt(this.#connection, `${this.#connection.alias}-*`)) {
      const isKept = kept.some(({ name }) => name === one.name);
      if (!isKept && this.#isOurs(one)) await this.#connection.change('DELETE', `/${one.name}`);
    }
  }
}

function writeAlias(name: string): string {
  return `${name}-write`;
}
