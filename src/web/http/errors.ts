import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';

/** Answers 503, and says after how many seconds to come back. */
export function unavailable(c: Context, seconds: number, message: string): never {
  c.header('Retry-After', String(seconds));
  throw new HTTPException(503, { message });
}
