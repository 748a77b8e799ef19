// Answers queries from its own copy of the embedded index, on a thread of the pool.
import { messageOf } from '../../support/errors.ts';
import { transfer } from '../../support/thread-messages.ts';
import { evaluate, isCrash, limitPassed, syntaxErrorOf } from './evaluate.ts';
import { Oxigraph, type Snapshot } from './oxigraph.ts';
import type { Answer } from './pool.ts';
import { type Limits, type Query, QueryError, TOO_DEEP, tooHungry } from './query.ts';
import { localOf, withoutServices } from './service/local.ts';

interface Setup {
  snapshot: Snapshot;
  patches: ArrayBuffer[];
  /** How many bytes these patches and all later ones may take. */
  forPatches: number;
  limits: Limits;
}

const MEGABYTE = 2 ** 20;

let oxigraph: Oxigraph;
let limits: Limits;
let indexBytes: number;
/** The last queued query or patch. They run one at a time, so that no patch changes a running query's data. */
let turn: Promise<unknown> = Promise.resolve();

export async function setUp(setup: Setup): Promise<void> {
  limits = setup.limits;
  indexBytes = setup.snapshot.bytes;
  oxigraph = new Oxigraph(indexBytes + setup.forPatches + limits.memory * MEGABYTE);
  await oxigraph.restore(setup.snapshot);
  if (setup.patches.length > 0) await patch(setup.patches);
}

/** Applies patches to the store. If one fails, so does every later query. */
export async function patch(packed: ArrayBuffer[]): Promise<void> {
  turn = turn.then(async () => {
    // This import loads the catalogue's driver, which a restart without patches need not wait for.
    const { applyPatch } = await import('./update.ts');
    const before = oxigraph.bytes;
    for (const one of packed) applyPatch(oxigraph.store, one);
    indexBytes += oxigraph.bytes - before;
  });
  await turn;
}

export function answer(query: Query): Promise<Answer> {
  const before = turn;
  const answered = before.then(() => answerNow(query));
  turn = answered.then(
    () => {},
    () => before,
  );
  return answered;
}

async function answerNow(query: Query): Promise<Answer> {
  // WebAssembly never gives memory back.
  const hasGrown = (): boolean => oxigraph.bytes - indexBytes > (limits.memory * MEGABYTE) / 4;
  try {
    const text = await withoutServices(localOf(oxigraph.store), query, limits);
    const result = await evaluate(oxigraph.store, { ...query, text }, limits.maxResults);
    const body = query.flat ? await flattened(result, query.flat) : result;
    return transfer({ body, needsNewThread: hasGrown() }, [body.buffer]);
  } catch (error) {
    throw Object.assign(explain(error), { needsNewThread: isCrash(error) || hasGrown() });
  }
}

async function flattened(json: Uint8Array, as: 'json' | 'csv'): Promise<Uint8Array<ArrayBuffer>> {
  const { flatten } = await import('./rows.ts');
  return new TextEncoder().encode(flatten(JSON.parse(new TextDecoder().decode(json)), as));
}

function explain(error: unknown): QueryError {
  if (error instanceof QueryError) return error;
  const limit = limitPassed(error);
  if (limit) return limit === 'nesting' ? new QueryError('limit', TOO_DEEP) : tooHungry(limits);
  const syntax = syntaxErrorOf(error);
  const reason = syntax && `The query has a syntax error at ${syntax.line}:${syntax.column}: ${syntax.reason}.`;
  return new QueryError('invalid', reason ?? messageOf(error));
}
