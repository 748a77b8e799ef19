// SPARQL never answers from a part of the catalogue without saying so.
import type { Context, MiddlewareHandler } from 'hono';
import { TooLarge } from '../../channels/sparql/limit.ts';
import type { LiveSite } from '../../server/live-site.ts';
import type { Web } from '../context.ts';

/** The datasets whose members SPARQL holds, unless it holds every record. */
export function heldDatasets({ sparql, catalogue }: LiveSite): string[] | undefined {
  return sparql.current ? sparql.current.datasets : catalogue.setup().sparqlDatasets;
}

/** Why SPARQL holds nothing, if that is the embedded limit. */
export function refusalOf({ sparql: { failure } }: LiveSite): string | undefined {
  return failure instanceof TooLarge ? failure.message : undefined;
}

export function labelCoverage(c: Context, datasets: string[] | undefined): void {
  if (datasets) c.header('Pressmark-Only-Datasets', datasets.join(', '));
}

export function coverage({ live }: Web): MiddlewareHandler {
  return (c, next) => {
    labelCoverage(c, heldDatasets(live));
    return next();
  };
}
