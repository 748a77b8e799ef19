import { withCatalogue } from '../../catalogue/catalogue.ts';
import { QueryError } from '../../channels/sparql/query.ts';
import { answerFromStore } from '../../channels/sparql/remote/answer.ts';
import { accessOf, StoreClient } from '../../channels/sparql/remote/client.ts';
import { updateStore } from '../../channels/sparql/remote/update.ts';
import type { Site } from '../../site/site.ts';
import { UserError } from '../../support/errors.ts';
import { type Graph, LIMITS } from './graph.ts';

/** The remote store keeps running a query after Ctrl-C here, so every query needs a time limit. */
const SECONDS = 3600;

/** The latest generation in a site's remote store. `onCoverage` is told the datasets, if the store has only some. */
export function storeGraph(site: Site, onCoverage: (datasets?: string[]) => void): Graph {
  return {
    async answer(query, services) {
      await withCatalogue(site.data, (catalogue) => updateStore(site, catalogue));
      const limits = { ...LIMITS, timeout: SECONDS, services };
      try {
        const { body, state } = await answerFromStore(new StoreClient(accessOf(site)), query, limits);
        onCoverage(state.datasets);
        return new TextDecoder().decode(body);
      } catch (error) {
        throw error instanceof QueryError ? new UserError(error.message) : error;
      }
    },
  };
}
