// Answers queries from the remote store, on a thread of the pool.
import { messageOf, UserError } from '../../../support/errors.ts';
import { transfer } from '../../../support/thread-messages.ts';
import { type Limits, type Query, QueryError } from '../query.ts';
import type { StoreAccess } from './access.ts';
import { answerFromStore, type StoreAnswer } from './answer.ts';
import { StoreClient } from './client.ts';

let client: StoreClient;
let limits: Limits;

export function setUp(setup: { access: StoreAccess; limits: Limits }): void {
  client = new StoreClient(setup.access);
  limits = setup.limits;
}

export async function answer(query: Query): Promise<StoreAnswer> {
  try {
    const answered = await answerFromStore(client, query, limits);
    return transfer(answered, [answered.body.buffer]);
  } catch (error) {
    if (error instanceof QueryError) throw error;
    // The client's errors name the store's address, which the public must not see.
    if (error instanceof UserError)
      throw new QueryError('unavailable', 'The SPARQL store does not answer. Try again shortly.');
    throw new QueryError('invalid', messageOf(error));
  }
}
