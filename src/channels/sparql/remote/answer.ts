// Answers a query from the remote store. A server does so on the threads of its pool.

import { setTimeout } from 'node:timers/promises';
import { isSyntaxName } from '../../../rdf/syntaxes.ts';
import { messageOf, UserError } from '../../../support/errors.ts';
import { transfer } from '../../../support/thread-messages.ts';
import { graphAs } from '../evaluate.ts';
import type { Answer } from '../pool.ts';
import { type Limits, type Query, QueryError, TOO_DEEP, tooHungry } from '../query.ts';
import { flatten } from '../rows.ts';
import { type Local, withoutServices } from '../service/local.ts';
import { BLANK_PREFIX } from '../terms.ts';
import { type StoreAccess, StoreClient } from './client.ts';
import { parseQuery } from './parse.ts';
import { graphFor, Solver } from './solver.ts';
import { graphOf, readState, type StoreState } from './state.ts';
import { booleanAs, solutionsOf, tableAs } from './tables.ts';

/** How long a query waits for a patch to be finished. */
const WAIT_MS = 2000;
const PAUSE_MS = 50;
const MAX_TRIES = 3;

export interface StoreAnswer extends Answer {
  /** The state that the store was in from the start of the query to its end. */
  state: StoreState;
}

/** Answers a query in full and from one whole generation, or throws. */
export async function answerFromStore(client: StoreClient, query: Query, limits: Limits): Promise<StoreAnswer> {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const state = await stateBetweenUpdates(client);
    const solver = new Solver(client, graphOf(client, state.slot), limits);
    const body = await evaluate(solver, query, limits).catch((error) => {
      if (!(error instanceof RangeError)) throw error;
      throw /call stack/.test(error.message) ? new QueryError('limit', TOO_DEEP) : tooHungry(limits);
    });
    // Every change to the graph begins with a change of the state, so an equal state means an unchanged graph.
    if (JSON.stringify(await readState(client)) === JSON.stringify(state)) return { body, state };
  }
  throw updating();
}

async function stateBetweenUpdates(client: StoreClient): Promise<StoreState> {
  for (const until = Date.now() + WAIT_MS; Date.now() < until; await setTimeout(PAUSE_MS)) {
    const state = await readState(client);
    if (state && !state.patchingTo) return state;
  }
  throw updating();
}

function updating(): QueryError {
  return new QueryError('unavailable', 'The SPARQL store is being updated. Try again shortly.');
}

async function evaluate(solver: Solver, query: Query, limits: Limits): Promise<Uint8Array<ArrayBuffer>> {
  const { base, format, flat } = query;
  const local: Local = {
    tsv: async (text) => tableAs('tsv', await solver.select(parseQuery(text), base)),
    blankPrefix: BLANK_PREFIX,
  };
  const tree = parseQuery(await withoutServices(local, query, limits));
  const encode = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);
  if (isSyntaxName(format) !== (tree.subType === 'construct' || tree.subType === 'describe')) {
    throw new QueryError('invalid', 'Write SELECT, ASK, CONSTRUCT or DESCRIBE without escapes.');
  }
  if (isSyntaxName(format)) return graphAs(format, await graphFor(solver, tree, base, limits));
  if (tree.subType === 'ask') return encode(booleanAs(format, await solver.ask(tree, base)));
  const table = await solver.select(tree, base, 'rows');
  return encode(flat ? flatten(solutionsOf(table), flat) : tableAs(format, table));
}

// The rest of this file is what the pool calls on a thread.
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
