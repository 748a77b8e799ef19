import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../support/errors.ts';
import { evaluate, isSyntaxError } from './evaluate.ts';
import { Oxigraph, type Snapshot } from './oxigraph.ts';
import type { Reply } from './pool.ts';
import { type Limits, type Query, QueryError, TOO_DEEP, tooHungry } from './query.ts';
import { localOf, withoutServices } from './service/local.ts';

export interface Start {
  snapshot: Snapshot;
  patches: ArrayBuffer[];
  /** The bytes that all patches, these and later ones, may take. */
  forPatches: number;
  limits: Limits;
}

const MEGABYTE = 2 ** 20;
const port = parentPort as MessagePort;
const { snapshot, patches, forPatches, limits } = workerData as Start;
const room = limits.memory * MEGABYTE;

const oxigraph = new Oxigraph(snapshot.bytes + forPatches + room);
await oxigraph.restore(snapshot);
let indexBytes = snapshot.bytes;
await patch(patches);

// In turn, so that no patch lands in the middle of a query.
let busy = Promise.resolve();
port.on('message', (message: Query | ArrayBuffer[]) => {
  busy = busy.then(async () => {
    if (Array.isArray(message)) return patch(message);
    const reply = await answer(message);
    port.postMessage(reply, 'body' in reply ? [reply.body.buffer] : []);
  });
});
port.postMessage('ready');

async function patch(packed: ArrayBuffer[]): Promise<void> {
  if (packed.length === 0) return;
  // It brings the catalogue's driver with it, which a restart need not wait for.
  const { applyPatch } = await import('./update.ts');
  const before = oxigraph.bytes;
  for (const one of packed) applyPatch(oxigraph.store, one);
  indexBytes += oxigraph.bytes - before;
}

async function answer(query: Query): Promise<Reply> {
  const isSwollen = (): boolean => oxigraph.bytes - indexBytes > room / 4;
  try {
    const text = await withoutServices(localOf(oxigraph.store), query, limits);
    const body = await evaluate(oxigraph.store, { ...query, text }, limits.maxResults);
    return { body: query.flat ? await flattened(body, query.flat) : body, spent: isSwollen() };
  } catch (error) {
    const { kind, message } = explain(error);
    return { kind, message, spent: isCrash(error) || isSwollen() };
  }
}

async function flattened(json: Uint8Array, as: 'json' | 'csv'): Promise<Uint8Array<ArrayBuffer>> {
  const { flatten } = await import('./rows.ts');
  return new TextEncoder().encode(flatten(JSON.parse(new TextDecoder().decode(json)), as));
}

function isCrash(error: unknown): boolean {
  return error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
}

function explain(error: unknown): QueryError {
  if (error instanceof QueryError) return error;
  const message = messageOf(error);
  if (isCrash(error) && /call stack|out of bounds/.test(message)) {
    return new QueryError('limit', TOO_DEEP);
  }
  if (isCrash(error) || /string longer than/.test(message)) return tooHungry(limits);
  // Oxigraph lists every character that could have come next.
  const brief = message
    .replace(/expected .*Prefix not found.*/s, 'a prefix is not declared. Add a PREFIX line for it.')
    .replace(
      /expected .*SELECT contains a variable that is unbound.*/s,
      'a variable beside a COUNT or the like must be in GROUP BY.',
    )
    .replace(/, \['.*/s, ', or a name');
  return new QueryError('invalid', isSyntaxError(error) ? `The query has a syntax ${brief}` : brief);
}
