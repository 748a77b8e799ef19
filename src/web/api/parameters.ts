import { HTTPException } from 'hono/http-exception';
import type { Page, Search } from '../../channels/search/search.ts';
import type { Order } from '../../channels/search/search-index.ts';
import { MAX_YEAR } from '../../support/fold.ts';

/** Before the name of a facet, which could otherwise be that of another parameter. */
export const FACET = 'f.';
export const ORDERS: Order[] = ['relevance', 'oldest', 'newest', 'title'];
export const PAGE_SIZE = 20;
export const MAX_LIMIT = 1000;
export const MAX_OFFSET = 10_000_000;
const MAX_FILTERS = 30;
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

function refuse(message: string): never {
  throw new HTTPException(400, { message });
}
