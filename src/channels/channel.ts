import type { Catalogue } from '../catalogue/catalogue.ts';
import type { Site } from '../site/site.ts';
import type { Follower } from './follower.ts';
import type { Searcher } from './search/searcher.ts';

/** What a running server gives to each of its channels. */
export interface Server {
  site: Site;
  catalogue: Catalogue;
  searcher: Searcher;
  log(message: string): void;
}

/** What a server needs of a follower, whatever that builds. */
export type AnyFollower = Pick<Follower, 'follow' | 'state' | 'isBuilding' | 'forget' | 'close'>;

/** Something that is derived from the catalogue, moves from one whole generation to the next, and can be rebuilt. */
export interface Channel {
  /** Begins the warning "… could not be built". */
  title: string;
  /** Where the channel keeps its files. A restore deletes this folder. */
  folder?(data: string): string;
  /** Brings the channel up to the latest generation, after a command has published. */
  update(site: Site, catalogue: Catalogue): Promise<unknown>;
  /** Makes what keeps the channel up to date in a server, or nothing if this site has no need of that. */
  follower(server: Server): AnyFollower | undefined;
  /**
   * Removes what erased records have left in the channel, while the catalogue still has its patches. If it throws, the
   * erasure stops. If it gives a text, the erasure goes on and then fails with "… but not yet from" and that text.
   */
  erase(site: Site, catalogue: Catalogue): Promise<string | undefined>;
  /** The path of a lock that is taken before `erase`, and kept until the catalogue has been scrubbed. */
  eraseLock?(data: string): string;
}
