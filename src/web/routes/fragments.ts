import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { coverage } from '../backends/sparql.ts';
import type { Web } from '../context.ts';
import { FRAGMENT_FORMATS } from '../fragments/formats.ts';
import { sendFragment } from '../fragments/fragment.ts';
import { matchPattern } from '../fragments/match.ts';
import { POSITIONS, pageOf, patternOf } from '../fragments/pattern.ts';
import { HTML_OFFER, negotiate } from '../http/negotiate.ts';
import { sendPage } from '../pages/send-page.ts';
import { triplesPage } from '../pages/triples.tsx';
import { type View, viewOf, withOwnParameters } from '../pages/view.ts';

const TABLE_ROWS = 50;

/** Serves Triple Pattern Fragments. A browser gets them as a table. */
export function fragmentRoutes(web: Web): Hono {
  return new Hono().get('/fragments', coverage(web), async (c) => {
    const format = negotiate(c, [...FRAGMENT_FORMATS, HTML_OFFER]);
    web.live.usage.count('fragments');
    if (!('write' in format)) return sendTable(c, withOwnParameters(viewOf(c, web), [...POSITIONS, 'page', 'format']));
    return sendFragment(c, web, format);
  });
}

async function sendTable(c: Context, view: View): Promise<Response> {
  try {
    const typed = new URLSearchParams([...view.parameters].map(([name, value]) => [name, value.trim()]));
    const [pattern, page] = [patternOf(typed, { prefixedNames: true }), pageOf(typed)];
    const { triples, total } = await matchPattern(c, view, pattern, page, TABLE_ROWS);
    return sendPage(c, view, triplesPage(view, { triples, total, page, pageSize: TABLE_ROWS }));
  } catch (error) {
    if (!(error instanceof HTTPException)) throw error;
    return sendPage(c, view, triplesPage(view, { problem: error.message }), error.status);
  }
}
