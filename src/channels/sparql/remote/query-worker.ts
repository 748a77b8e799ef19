import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { messageOf, UserError } from '../../../support/errors.ts';
import type { Reply } from '../pool.ts';
import { type Limits, type Query, QueryError } from '../query.ts';
import type { StoreAccess } from './access.ts';
import { answerFromStore, type StoreAnswer } from './answer.ts';
import { StoreClient } from './client.ts';

export interface Start {
  access: StoreAccess;
  limits: Limits;
}

const port = parentPort as MessagePort;
const { access, limits } = workerData as Start;
const client = new StoreClient(access);

port.on('message', async (query: Query) => {
  const outcome = await answerFromStore(client, query, limits).catch(forThePublic);
  const reply: Reply<StoreAnswer> = { ...outcome, spent: false };
  port.postMessage(reply, 'body' in reply ? [reply.body.buffer] : []);
});
port.postMessage('ready');

function forThePublic(error: unknown): Pick<QueryError, 'kind' | 'message'> {
  if (error instanceof QueryError) return { kind: error.kind, message: error.message };
  // Those of the client name the store's address.
  if (error instanceof UserError)
    return { kind: 'unavailable', message: 'The SPARQL store does not answer. Try again shortly.' };
  return { kind: 'invalid', message: messageOf(error) };
}
