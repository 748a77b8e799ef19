import { setTimeout } from 'node:timers/promises';
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { Overview } from '../../channels/search/overview.ts';
import { MAX_WAITING_SEARCHES, type RunOptions, SearchDropped } from '../../channels/search/searcher.ts';
import type { InputOf, OutputOf, Task } from '../../channels/search/tasks.ts';
import type { LiveSite } from '../../server/live-site.ts';
import { Outage, UserError } from '../../support/errors.ts';
import type { Web } from '../context.ts';
import { unavailable } from '../http/errors.ts';

/** A page can do without its glance. OpenSearch may be out of reach, where the embedded index is only busy. */
const OVERVIEW_WAIT_MS = { remote: 2000, embedded: 5000 };
/** A glance counts a whole dataset, once for all visitors. */
const OVERVIEW_SECONDS = 300;
const OUT_OF_REACH = 'Search is not available at the moment. Try again shortly.';
const NOT_HERE =
  'The catalogue was published for OpenSearch, but this server was started without "search" in its settings. ' +
  'Restart it with that setting, or run "pressmark publish" without it.';
/** A search that was not understood. */
export class SearchMistake extends HTTPException {}

/** Runs a search for a request, under the limits. */
export async function ask<Name extends Task>(
  c: Context,
  { live }: Web,
  task: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name>> {
  if (live.searcher.isFull) unavailable(c, 5, `The queue is at its limit of ${MAX_WAITING_SEARCHES} searches.`);
  try {
    return await run(live, task, input, { signal: c.req.raw.signal });
  } catch (error) {
    if (error instanceof SearchDropped) unavailable(c, 5, error.message);
    // Its own message may name the engine's address.
    if (error instanceof Outage) unavailable(c, 5, live.search ? OUT_OF_REACH : NOT_HERE);
    throw error instanceof UserError ? new SearchMistake(400, { message: error.message }) : error;
  }
}

/** The glances of the latest generation, by dataset, so that the home page need not wait behind searches. */
const overviews = new WeakMap<LiveSite, { stamp: string; byDataset: Map<string, Promise<Overview>> }>();

/** While the index cannot be searched or is busy, it has only the number of records. */
export async function overviewAt({ live }: Web, dataset: string): Promise<Overview> {
  const { stamp, sizes } = live.catalogue.generation();
  const bare: Overview = { total: sizes[dataset] ?? 0, facets: {}, years: [], estimated: false, sample: [] };
  const full = sharedOverview(live, stamp, dataset).catch((error) =>
    error instanceof Outage || error instanceof SearchDropped ? bare : Promise.reject(error),
  );
  return Promise.race([full, setTimeout(OVERVIEW_WAIT_MS[live.search ? 'remote' : 'embedded'], bare, { ref: false })]);
}

function sharedOverview(live: LiveSite, stamp: string, dataset: string): Promise<Overview> {
  const known = overviews.get(live);
  const byDataset = known?.stamp === stamp ? known.byDataset : new Map<string, Promise<Overview>>();
  overviews.set(live, { stamp, byDataset });
  let overview = byDataset.get(dataset);
  if (!overview) {
    overview = run(live, 'overview', dataset, { seconds: OVERVIEW_SECONDS });
    byDataset.set(dataset, overview);
    const forget = (): boolean => byDataset.delete(dataset);
    // OpenSearch may catch up within a generation, so its glance is shared only while it is being made.
    overview.then(live.search && forget, forget);
  }
  return overview;
}

async function run<Name extends Task>(
  live: LiveSite,
  task: Name,
  input: InputOf<Name>,
  options: RunOptions,
): Promise<OutputOf<Name>> {
  const { search, searcher, catalogue } = live;
  if (search && !(await search.isSearchable(catalogue.generation()))) throw new Outage(OUT_OF_REACH);
  try {
    return await searcher.run(task, input, options);
  } catch (error) {
    if (error instanceof Outage) void search?.check(error);
    throw error;
  }
}
