import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { type Query, QueryError } from '../sparql/query.ts';
import type { Web } from './context.ts';
import { unavailable } from './unavailable.ts';

const MAX_PAGE_MB = 2;
const STATUS = { invalid: 400, limit: 500, remote: 502 } as const;

/** Runs a SPARQL query for a request, under the site's limits. */
export async function runQuery(
  c: Context,
  { live }: Web,
  text: string,
  format: Query['format'],
  flat?: Query['flat'],
): Promise<Uint8Array<ArrayBuffer>> {
  const engine = live.sparql.current;
  if (!engine) return unavailable(c, 5, 'The SPARQL index is not ready. /health shows its state.');
  try {
    return await engine.pool.run({ text, base: `${live.site.baseUrl}/sparql`, format, flat }, c.req.raw.signal);
  } catch (error) {
    if (!(error instanceof QueryError)) throw error;
    if (error.kind === 'unavailable') return unavailable(c, 5, error.message);
    throw new HTTPException(STATUS[error.kind], { message: error.message });
  }
}

/** A page is built on the thread that answers ARKs, so its result has a limit of its own. */
export async function runForPage(c: Context, web: Web, text: string, format: Query['format']): Promise<string> {
  const body = await runQuery(c, web, text, format);
  if (body.length <= MAX_PAGE_MB * 2 ** 20) return new TextDecoder().decode(body);
  const message = `The result passes the limit of ${MAX_PAGE_MB} MB for a page. Add a LIMIT, or choose another format.`;
  throw new HTTPException(500, { message });
}
