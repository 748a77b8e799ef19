// SPARQL never answers from a part of the catalogue without saying so.
import { TooLarge } from '../../channels/sparql/query.ts';
import type { LiveSite } from '../../server/live-site.ts';

/** Names the datasets that are in SPARQL, or returns undefined if every record is. */
export function datasetsInSparql({ sparql, catalogue }: LiveSite): string[] | undefined {
  return sparql.current ? sparql.current.datasets : catalogue.setup().sparqlDatasets;
}

/** Explains why SPARQL is empty, if the catalogue is too large for the embedded index. */
export function sparqlRefusal({ sparql: { failure } }: LiveSite): string | undefined {
  return failure instanceof TooLarge ? failure.message : undefined;
}
