// SPARQL never answers from a part of the catalogue without saying so.
import { TooLarge } from '../../channels/sparql/limit.ts';
import type { LiveSite } from '../../server/live-site.ts';

/** The datasets whose members SPARQL holds, unless it holds every record. */
export function heldDatasets({ sparql, catalogue }: LiveSite): string[] | undefined {
  return sparql.current ? sparql.current.datasets : catalogue.setup().sparqlDatasets;
}

/** Why SPARQL holds nothing, if that is the embedded limit. */
export function refusalOf({ sparql: { failure } }: LiveSite): string | undefined {
  return failure instanceof TooLarge ? failure.message : undefined;
}
