import { LIMITS } from '../analysis/local-graph.ts';
import { Catalogue } from '../catalogue/catalogue.ts';
import { UserError } from '../problems.ts';
import type { Site } from '../site/site.ts';
import { type Query, QueryError } from '../sparql/query.ts';
import { accessOf } from '../sparql/remote/access.ts';
import { answerFromStore } from '../sparql/remote/answer.ts';
import { StoreClient } from '../sparql/remote/client.ts';
import { updateStore } from '../sparql/remote/follow.ts';

/** A store goes on with a query that has been interrupted here, so there must be some end to it. */
const SECONDS = 3600;

/** Answers from the latest generation in a site's remote store. It also gives its datasets, if it has only some. */
export async function askStore(site: Site, query: Query): Promise<{ answer: string; datasets?: string[] }> {
  const catalogue = new Catalogue(site.data);
  await updateStore(site, catalogue).finally(() => catalogue.close());
  const limits = { ...LIMITS, timeout: SECONDS, services: site.sparql.services };
  try {
    const { body, holding } = await answerFromStore(new StoreClient(accessOf(site)), query, limits);
    return { answer: new TextDecoder().decode(body), datasets: holding.datasets };
  } catch (error) {
    throw error instanceof QueryError ? new UserError(error.message) : error;
  }
}
