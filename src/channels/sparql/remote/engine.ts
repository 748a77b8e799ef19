import { randomUUID } from 'node:crypto';
import type { Catalogue } from '../../../catalogue/catalogue.ts';
import { hasReached, type Reached } from '../../../catalogue/patches.ts';
import type { Site } from '../../../site/site.ts';
import { startThread } from '../../../support/threads.ts';
import { type Answer, type Engine, QueryPool, type QueryThread } from '../pool.ts';
import { type Query, QueryError } from '../query.ts';
import { accessOf } from './access.ts';
import type { StoreAnswer } from './answer.ts';
import { StoreClient } from './client.ts';
import { updateStore } from './follow.ts';
import { type Holding, readHolding } from './state.ts';
import { isOfAnother, weightToPatch } from './update.ts';

const LOOK_MS = 2000;
const THREADS = 8;

/** Brings a site's store up to date, and gives the engine that answers from it. */
export async function remoteEngine(site: Site, catalogue: Catalogue, current: Engine | undefined): Promise<Engine> {
  const holding = (current ? undefined : await meanwhile(site, catalogue)) ?? (await updateStore(site, catalogue));
  const engine = (current as RemoteEngine | undefined) ?? new RemoteEngine(site, catalogue);
  engine.note(holding);
  await engine.pool.ready.catch((error) => {
    engine.pool.close();
    throw error;
  });
  return engine;
}

/** An earlier, whole generation that can be answered from during the full load that comes next. */
async function meanwhile(site: Site, catalogue: Catalogue): Promise<Holding | undefined> {
  const holding = await readHolding(new StoreClient(accessOf(site)));
  const isWhole = holding && !holding.patchingTo && hasReached(catalogue, holding.generation);
  return isWhole && weightToPatch(catalogue, holding) === undefined ? holding : undefined;
}

/** Others change the store too, so its generation is the one that was last seen there. */
class RemoteEngine extends QueryPool implements Engine {
  generation: Reached = unknown();
  datasets: string[] | undefined;
  readonly pool: QueryPool = this;
  readonly #client: StoreClient;
  readonly #isOurs: (holding: Holding) => boolean;
  #timer: NodeJS.Timeout | undefined;

  constructor(site: Site, catalogue: Catalogue) {
    const access = accessOf(site);
    const start = (): QueryThread =>
      startThread<typeof import('./query-worker.ts')>('channels/sparql/remote/query-worker', {
        access,
        limits: site.sparql,
      });
    super({ size: site.sparql.workers ?? THREADS, onlyWait: true, start }, site.sparql);
    this.#client = new StoreClient(access);
    // A mirror's catalogue may be behind the store.
    this.#isOurs = (holding) =>
      site.mirrorOf ? !isOfAnother(catalogue, holding) : hasReached(catalogue, holding.generation);
    this.#timer = setTimeout(() => this.#look(), LOOK_MS).unref();
  }

  /** Says whether it can be answered from. If not, the channel finds the engine out of date, and mends the store. */
  note(holding: Holding | undefined): boolean {
    const isOurs = holding !== undefined && this.#isOurs(holding);
    this.generation = isOurs ? holding.generation : unknown();
    if (isOurs) this.datasets = holding.datasets;
    return isOurs;
  }

  protected override async ask(query: Query, signal?: AbortSignal): Promise<Answer> {
    const answer = (await super.ask(query, signal)) as StoreAnswer;
    if (this.note(answer.holding)) return answer;
    throw new QueryError('unavailable', 'The SPARQL store does not hold this catalogue. Try again shortly.');
  }

  override close(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    super.close();
  }

  /** So that a store that is down or wiped is noticed, with or without queries. */
  async #look(): Promise<void> {
    try {
      this.note(await readHolding(this.#client));
    } catch {
      this.note(undefined);
    }
    this.#timer?.refresh();
  }
}

/** Its stamp is in no cache. */
function unknown(): Reached {
  return { number: 0, stamp: randomUUID() };
}
