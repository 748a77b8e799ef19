import { setTimeout } from 'node:timers/promises';
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { Overview } from '../../channels/search/overview.ts';
import type { Page, Search } from '../../channels/search/search.ts';
import type { Order } from '../../channels/search/search-index.ts';
import { MAX_WAITING_SEARCHES, type RunOptions, SearchDropped } from '../../channels/search/searcher.ts';
import type { InputOf, OutputOf, Task } from '../../channels/search/tasks.ts';
import type { LiveSite } from '../../server/live-site.ts';
import { Outage, UserError } from '../../support/errors.ts';
import { MAX_YEAR } from '../../support/fold.ts';
import type { Web } from '../context.ts';
import { unavailable } from '../http/unavailable.ts';

/** Before the name of a facet, which could otherwise be that of another parameter. */
export const FACET = 'f.';
export const ORDERS: Order[] = ['relevance', 'oldest', 'newest', 'title'];
export const PAGE_SIZE = 20;
export const MAX_LIMIT = 1000;
export const MAX_OFFSET = 10_000_000;
const MAX_FILTERS = 30;
/** A page can do without its glance. OpenSearch may be out of reach, where the embedded index is only busy. */
const OVERVIEW_WAIT_MS = { remote: 2000, embedded: 5000 };
/** A glance counts a whole dataset, once for all visitors. */
const OVERVIEW_SECONDS = 300;
const OUT_OF_REACH = 'Search is not available at the moment. Try again shortly.';
const NOT_HERE =
  'The catalogue was published for OpenSearch, but this server was started without "search" in its settings. ' +
  'Restart it with that setting, or run "pressmark publish" without it.';
/** Those of a search and of a heading, apart from the facets. */
export const SEARCH_PARAMETERS = ['q', 'from', 'to', 'sort', 'offset', 'limit', 'format', 'id', 'name'];

export function searchOf(parameters: URLSearchParams): Search & Page {
  const filters = [...parameters]
    .filter(([name, value]) => name.startsWith(FACET) && value)
    .map(([name, value]): [string, string] => [name.slice(FACET.length), value]);
  if (filters.length > MAX_FILTERS) refuse(`A search may be narrowed by ${MAX_FILTERS} values.`);
  const order = ORDERS.find((one) => one === (parameters.get('sort') || 'relevance'));
  return {
    text: parameters.get('q') ?? '',
    filters,
    from: numberOf(parameters, 'from', -MAX_YEAR, MAX_YEAR),
    to: numberOf(parameters, 'to', -MAX_YEAR, MAX_YEAR),
    order: order ?? refuse(`sort must be one of: ${ORDERS.join(', ')}.`),
    offset: numberOf(parameters, 'offset', 0, MAX_OFFSET) ?? 0,
    limit: numberOf(parameters, 'limit', 1, MAX_LIMIT) ?? PAGE_SIZE,
  };
}

export function numberOf(parameters: URLSearchParams, name: string, least: number, most: number): number | undefined {
  const text = parameters.get(name)?.trim();
  if (!text) return undefined;
  if (/^-?\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  return refuse(`${name} must be a number from ${least} to ${most}.`);
}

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

function refuse(message: string): never {
  throw new HTTPException(400, { message });
}
