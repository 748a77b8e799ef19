import { randomUUID } from 'node:crypto';
import type { Catalogue } from '../../../catalogue/catalogue.ts';
import { hasReached, type Reached } from '../../../catalogue/patches.ts';
import type { Site } from '../../../site/site.ts';
import { startThread } from '../../../support/threads.ts';
import { type Answer, type Engine, QueryPool, type QueryThread } from '../pool.ts';
import { type Query, QueryError } from '../query.ts';
import type { StoreAnswer } from './answer.ts';
import { accessOf, StoreClient } from './client.ts';
import { type GraphState, readState } from './state.ts';
import { isOfAnother, patchSize, updateStore } from './update.ts';

const POLL_MS = 2000;
const THREADS = 8;

/** Brings a site's store up to date, and gives the engine that answers from it. */
export async function remoteEngine(site: Site, catalogue: Catalogue, current: Engine | undefined): Promise<Engine> {
  const state =
    (current ? undefined : await earlierGeneration(site, catalogue)) ?? (await updateStore(site, catalogue));
  const engine = (current as RemoteEngine | undefined) ?? new RemoteEngine(site, catalogue);
  engine.note(state);
  await engine.pool.ready.catch((error) => {
    engine.pool.close();
    throw error;
  });
  return engine;
}

/** If a full load is needed, gives the earlier, whole generation that can answer queries until it is done. */
async function earlierGeneration(site: Site, catalogue: Catalogue): Promise<GraphState | undefined> {
  const state = await readState(new StoreClient(accessOf(site)));
  const isWhole = state && !state.patchingTo && hasReached(catalogue, state.generation);
  return isWhole && patchSize(catalogue, state) === undefined ? state : undefined;
}

/** Other processes change the store too, so this engine's generation is the one that was last seen there. */
class RemoteEngine extends QueryPool implements Engine {
  readonly kind = 'remote';
  generation: Reached = unknown();
  datasets: string[] | undefined;
  readonly pool: QueryPool = this;
  readonly #client: StoreClient;
  readonly #isOurs: (state: GraphState) => boolean;
  #timer: NodeJS.Timeout | undefined;

  constructor(site: Site, catalogue: Catalogue) {
    const access = accessOf(site);
    const start = (): QueryThread =>
      startThread<typeof import('./answer.ts')>('channels/sparql/remote/answer', {
        access,
        limits: site.sparql,
      });
    super({ size: site.sparql.workers ?? THREADS, onlyWait: true, start }, site.sparql);
    this.#client = new StoreClient(access);
    // A mirror's catalogue may be behind the store.
    this.#isOurs = (state) =>
      site.mirrorOf ? !isOfAnother(catalogue, state) : hasReached(catalogue, state.generation);
    this.#timer = setTimeout(() => this.#poll(), POLL_MS).unref();
  }

  /** Records the store's state, and returns whether it is ours. If not, the follower updates the store again. */
  note(state: GraphState | undefined): boolean {
    const isOurs = state !== undefined && this.#isOurs(state);
    this.generation = isOurs ? state.generation : unknown();
    if (isOurs) this.datasets = state.datasets;
    return isOurs;
  }

  protected override async ask(query: Query, signal?: AbortSignal): Promise<Answer> {
    const answer = (await super.ask(query, signal)) as StoreAnswer;
    if (this.note(answer.state)) return answer;
    throw new QueryError('unavailable', 'The SPARQL store does not hold this catalogue. Try again shortly.');
  }

  override close(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    super.close();
  }

  /** Reads the store's state, so that a store that is down or wiped is noticed even while nobody queries it. */
  async #poll(): Promise<void> {
    try {
      this.note(await readState(this.#client));
    } catch {
      this.note(undefined);
    }
    this.#timer?.refresh();
  }
}

/** Makes an unknown generation. Its random stamp matches no cached answer, and no generation of the catalogue. */
function unknown(): Reached {
  return { number: 0, stamp: randomUUID() };
}
