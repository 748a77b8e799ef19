import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { Web } from '../../context.ts';
import { sendDocument } from '../../http/caching.ts';
import { addressOf } from './address.ts';
import { controlsOf, metadataGraph } from './controls.ts';
import type { FragmentFormat } from './formats.ts';
import { matchPattern } from './match.ts';
import { pageOf, patternOf } from './pattern.ts';

const PAGE_SIZE = 100;

/** One page of a Triple Pattern Fragment. */
export async function sendFragment(c: Context, web: Web, format: FragmentFormat): Promise<Response> {
  const address = addressOf(c, web);
  const parameters = new URL(c.req.url).searchParams;
  const page = pageOf(parameters);
  const size = Math.min(PAGE_SIZE, web.live.site.sparql.maxResults);
  const matches = await matchPattern(c, web, patternOf(parameters), page, size);
  // A publish shifts the pages, and a client that read on would miss or repeat triples without knowing.
  if ((parameters.get('generation') ?? matches.generation) !== matches.generation) {
    throw new HTTPException(410, { message: 'The data has changed since the page before. Start again at the first.' });
  }
  const controls = controlsOf(address, matches, page, size);
  return sendDocument(c, format.write(matches.triples, controls, metadataGraph(address)), format.mediaType);
}
