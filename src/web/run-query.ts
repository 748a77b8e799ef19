import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { type Query, QueryError } from '../sparql/query.ts';
import type { Web } from './context.ts';
import { unavailable } from './unavailable.ts';

const STATUS = { invalid: 400, limit: 500, remote: 502 } as const;

/** Runs a SPARQL query for a request, under the site's limits. */
export async function runQuery(
  c: Context,
  { live }: Web,
  text: string,
  format: Query['format'],
): Promise<Uint8Array<ArrayBuffer>> {
  const engine = live.sparql.current;
  if (!engine) return unavailable(c, 5, 'The SPARQL index is not ready. /health shows its state.');
  try {
    return await engine.pool.run({ text, base: `${live.site.baseUrl}/sparql`, format }, c.req.raw.signal);
  } catch (error) {
    if (!(error instanceof QueryError)) throw error;
    if (error.kind === 'unavailable') return unavailable(c, 5, error.message);
    throw new HTTPException(STATUS[error.kind], { message: error.message });
  }
}
