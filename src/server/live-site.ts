import { Catalogue } from '../catalogue/catalogue.ts';
import { Channel } from '../channels/channel.ts';
import { currentDumps, type Manifest } from '../channels/dumps/dumps.ts';
import { remoteSearchOf, SearchChannel } from '../channels/search/channel.ts';
import { Searcher } from '../channels/search/searcher.ts';
import { type Engine, sparqlChannel } from '../channels/sparql/channel.ts';
import type { Site } from '../site/site.ts';
import { Jobs } from './jobs.ts';
import { Usage } from './usage/usage.ts';

const POLL_MS = 100;

/** A site being served: its catalogue, and the engines and dumps that follow each publish. */
export class LiveSite {
  readonly site: Site;
  readonly catalogue: Catalogue;
  readonly sparql: Channel<Engine>;
  readonly dumps: Channel<Manifest>;
  readonly searcher: Searcher;
  /** Only with OpenSearch. The embedded index is part of the catalogue. */
  readonly search: SearchChannel | undefined;
  readonly jobs: Jobs;
  readonly usage: Usage;
  #timer: NodeJS.Timeout | undefined;

  constructor(site: Site, log: (message: string) => void) {
    this.site = site;
    this.catalogue = new Catalogue(site.data);
    this.searcher = new Searcher(site.data, remoteSearchOf(site));
    this.search = site.search && new SearchChannel(this.searcher, log);
    this.jobs = new Jobs(site, log);
    this.usage = new Usage(site.data, log);
    this.sparql = sparqlChannel(site, this.catalogue, log);
    this.dumps = new Channel(
      () => currentDumps(site.data, this.catalogue),
      (reason) => log(`The dumps are not available: ${reason}`),
      () => {},
    );
  }

  /** Settles when start-up is over. */
  async start(): Promise<void> {
    this.#timer = setInterval(() => this.#poll(), POLL_MS).unref();
    await this.follow();
  }

  close(): void {
    clearInterval(this.#timer);
    void this.jobs.stop();
    this.usage.close();
    this.search?.close();
    this.searcher.close();
    this.sparql.close();
    this.dumps.close();
    this.catalogue.close();
  }

  /** Settles when the channels show the generation that is the latest now, or have failed. */
  async follow(): Promise<void> {
    const generation = this.catalogue.generation();
    await Promise.all([this.sparql.follow(generation), this.dumps.follow(generation), this.search?.follow(generation)]);
  }

  #poll(): void {
    try {
      const generation = this.catalogue.generation();
      for (const channel of [this.sparql, this.dumps, this.search]) {
        if (channel && !channel.isBuilding) void channel.follow(generation);
      }
    } catch {
      // The catalogue is busy or unreadable. Requests will say so if it lasts.
    }
  }
}
