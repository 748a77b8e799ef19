import { Catalogue, type Generation } from '../catalogue/catalogue.ts';
import type { AnyFollower, Follower } from '../channels/channel.ts';
import { CHANNELS } from '../channels/channels.ts';
import type { Manifest } from '../channels/dumps/dumps.ts';
import { ParquetFiles } from '../channels/dumps/parquet/files.ts';
import { remoteSearchOf, type SearchFollower } from '../channels/search/channel.ts';
import { Searcher } from '../channels/search/searcher.ts';
import type { Engine } from '../channels/sparql/pool.ts';
import type { Site } from '../site/site.ts';
import { Jobs } from './jobs.ts';
import { Usage } from './usage.ts';

const POLL_MS = 100;

/** A site being served: its catalogue, and the channels that follow each publish. */
export class LiveSite {
  readonly site: Site;
  readonly catalogue: Catalogue;
  readonly followers = new Map<string, AnyFollower>();
  readonly sparql: Follower<Engine>;
  readonly dumps: Follower<Manifest>;
  readonly parquet: ParquetFiles;
  readonly searcher: Searcher;
  /** The follower of OpenSearch, if the site uses it. The embedded index is part of the catalogue. */
  readonly search: SearchFollower | undefined;
  readonly jobs: Jobs;
  readonly usage: Usage;
  readonly #settledListeners: ((generation: Generation) => void)[] = [];
  #settledStamp = '';
  #timer: NodeJS.Timeout | undefined;

  constructor(site: Site, log: (message: string) => void) {
    this.site = site;
    this.catalogue = new Catalogue(site.data);
    this.searcher = new Searcher(site.data, remoteSearchOf(site));
    this.parquet = new ParquetFiles(site.data, this.catalogue, log);
    this.jobs = new Jobs(site, log);
    this.usage = new Usage(site.data, log);
    for (const [name, channel] of Object.entries(CHANNELS)) {
      const follower = channel.follower({ site, catalogue: this.catalogue, searcher: this.searcher, log });
      if (follower) this.followers.set(name, follower);
    }
    this.sparql = this.followers.get('sparql') as Follower<Engine>;
    this.dumps = this.followers.get('dumps') as Follower<Manifest>;
    this.search = this.followers.get('search') as SearchFollower | undefined;
  }

  async start(): Promise<void> {
    this.#timer = setInterval(() => this.#poll(), POLL_MS).unref();
    await this.follow();
  }

  close(): void {
    clearInterval(this.#timer);
    void this.jobs.stop();
    this.usage.close();
    for (const follower of this.followers.values()) follower.close();
    this.searcher.close();
    this.catalogue.close();
  }

  /** Resolves when the channels show the generation that is the latest now, or have failed. */
  async follow(): Promise<void> {
    const generation = this.catalogue.generation();
    await Promise.all([...this.followers.values()].map((follower) => follower.follow(generation)));
  }

  /** Calls a listener once for each generation, when no channel is busy with it any more. */
  onSettled(listener: (generation: Generation) => void): void {
    this.#settledListeners.push(listener);
  }

  #poll(): void {
    try {
      const generation = this.catalogue.generation();
      const followers = [...this.followers.values()];
      for (const follower of followers) if (!follower.isBuilding) void follower.follow(generation);
      if (generation.stamp === this.#settledStamp || followers.some(({ isBuilding }) => isBuilding)) return;
      this.#settledStamp = generation.stamp;
      for (const listener of this.#settledListeners) listener(generation);
    } catch {
      // The catalogue is busy or unreadable. Requests will say so if it lasts.
    }
  }
}
