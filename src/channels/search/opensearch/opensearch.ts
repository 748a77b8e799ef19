import type { Catalogue } from '../../../catalogue/catalogue.ts';
import type { Reached } from '../../../catalogue/patches.ts';
import { Connection, type RemoteSearch } from './connection.ts';
import { Reader } from './reader.ts';
import { bringUpToDate } from './writer.ts';

/** A site's index in OpenSearch. */
export class OpenSearch extends Reader {
  /** Gives the generation that can be searched after it. A mirror only looks. */
  readonly follow: (catalogue: Catalogue) => Promise<Reached>;

  constructor(settings: RemoteSearch, data: string) {
    const connection = new Connection(settings);
    super(connection, settings.isMirror);
    this.follow = (catalogue) =>
      settings.isMirror ? this.check(catalogue) : bringUpToDate(connection, data, catalogue);
  }
}
