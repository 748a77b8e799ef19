import { Catalogue, type Generation } from '../catalogue/catalogue.ts';
import { patchesSince } from '../catalogue/patches.ts';
import { messageOf } from '../problems.ts';
import { Searcher } from '../search/searcher.ts';
import type { Site } from '../site/site.ts';
import { currentIndex, discardIndex } from '../sparql/index-file.ts';
import { QueryPool } from '../sparql/pool.ts';
import { Usage } from '../usage/usage.ts';
import { Channel } from './channel.ts';
import { currentDumps, type Manifest } from './dumps/dumps.ts';
import { Jobs } from './jobs.ts';

const POLL_MS = 100;

interface Engine {
  generation: Generation;
  pool: QueryPool;
}

/** A site being served: its catalogue, and the SPARQL engine and dumps that follow each publish. */
export class LiveSite {
  readonly site: Site;
  readonly catalogue: Catalogue;
  readonly sparql: Channel<Engine>;
  readonly dumps: Channel<Manifest>;
  readonly searcher: Searcher;
  readonly jobs: Jobs;
  readonly usage: Usage;
  #timer: NodeJS.Timeout | undefined;

  constructor(site: Site, log: (message: string) => void) {
    this.site = site;
    this.catalogue = new Catalogue(site.data);
    this.searcher = new Searcher(site.data);
    this.jobs = new Jobs(site, log);
    this.usage = new Usage(site.data, log);
    this.sparql = new Channel(
      // A snapshot that does not restore has been discarded, so a second try builds it anew.
      async () =>
        this.#patchEngine() ??
        this.#startEngine().catch((error) =>
          error instanceof BadSnapshot ? this.#startEngine() : Promise.reject(error),
        ),
      (reason) => log(`SPARQL is not available: ${reason}`),
      ({ pool }) => pool.close(),
    );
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
    this.searcher.close();
    this.sparql.close();
    this.dumps.close();
    this.catalogue.close();
  }

  /** Settles when the channels show the generation that is the latest now, or have failed. */
  async follow(): Promise<void> {
    const generation = this.catalogue.generation();
    await Promise.all([this.sparql.follow(generation), this.dumps.follow(generation)]);
  }

  #poll(): void {
    try {
      const generation = this.catalogue.generation();
      for (const channel of [this.sparql, this.dumps]) if (!channel.isBuilding) void channel.follow(generation);
    } catch {
      // The catalogue is busy or unreadable. Requests will say so if it lasts.
    }
  }

  /** A small change goes into the running engine. */
  #patchEngine(): Engine | undefined {
    const engine = this.sparql.current;
    if (!engine) return undefined;
    return this.catalogue.consistently(() => {
      const patches = patchesSince(this.catalogue, engine.generation, engine.pool.room);
      if (!patches) return undefined;
      engine.pool.patch(patches);
      engine.generation = this.catalogue.generation();
      return engine;
    });
  }

  async #startEngine(): Promise<Engine> {
    const index = await currentIndex(this.site.data, this.catalogue);
    const pool = new QueryPool(index, this.site.sparql);
    try {
      await pool.ready;
      return { generation: index.generation, pool };
    } catch (error) {
      pool.close();
      discardIndex(this.site.data, index);
      throw new BadSnapshot(messageOf(error));
    }
  }
}

class BadSnapshot extends Error {}
