import { withCatalogue } from '../../catalogue/catalogue.ts';
import { type Query, QueryError } from '../../channels/sparql/query.ts';
import { answerFromStore } from '../../channels/sparql/remote/answer.ts';
import { accessOf, StoreClient } from '../../channels/sparql/remote/client.ts';
import { updateStore } from '../../channels/sparql/remote/update.ts';
import type { Site } from '../../site/site.ts';
import { UserError } from '../../support/errors.ts';
import { LIMITS } from './local-graph.ts';

/** The remote store keeps running a query after Ctrl-C here, so every query needs a time limit. */
const SECONDS = 3600;

/** Answers from the latest generation in a site's remote store. `datasets` is set if the store has only some. */
export async function askStore(site: Site, query: Query): Promise<{ answer: string; datasets?: string[] }> {
  await withCatalogue(site.data, (catalogue) => updateStore(site, catalogue));
  const limits = { ...LIMITS, timeout: SECONDS, services: site.sparql.services };
  try {
    const { body, state } = await answerFromStore(new StoreClient(accessOf(site)), query, limits);
    return { answer: new TextDecoder().decode(body), datasets: state.datasets };
  } catch (error) {
    throw error instanceof QueryError ? new UserError(error.message) : error;
  }
}
