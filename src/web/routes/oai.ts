import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { identifierKey } from '../../ark/normalise.ts';
import { ALL } from '../../catalogue/setup.ts';
import { RESPONSE_END, responseStart } from '../../formats/oai.ts';
import type { LiveSite } from '../../server/live-site.ts';
import type { Mirror } from '../../server/mirror/mirror.ts';
import { escapeXml } from '../../support/serialiser.ts';
import type { Web } from '../context.ts';
import { unavailable } from '../http/errors.ts';
import { isAhead, setOf } from '../oai/lists.ts';
import { OaiError, type OaiRequest, readRequest } from '../oai/request.ts';
import { ANSWERS, element } from '../oai/verbs.ts';

const MAX_REQUEST_BYTES = 64 * 1024;

/** Serves the catalogue as an OAI-PMH 2.0 repository. */
export function oaiRoutes({ live }: Web, mirror?: Mirror): Hono {
  return new Hono()
    .get('/oai', (c) => respond(c, live, mirror, new URL(c.req.url).searchParams))
    .post('/oai', bodyLimit({ maxSize: MAX_REQUEST_BYTES }), async (c) =>
      respond(
        c,
        live,
        mirror,
        new URLSearchParams([...new URL(c.req.url).searchParams, ...new URLSearchParams(await c.req.text())]),
      ),
    );
}

function respond(c: Context, live: LiveSite, mirror: Mirror | undefined, parameters: URLSearchParams): Response {
  // The time is taken before anything is read, so that any change that this answer lacks has a later datestamp.
  const now = mirror?.currentAt ?? new Date().toISOString();
  let request: OaiRequest | undefined;
  let content: string;
  let isUse = true;
  try {
    const checked = readRequest(parameters);
    request = checked;
    if (mirror && isAhead(live.catalogue, checked, now)) unavailable(c, 2, 'This server is catching up.');
    content = element(checked.verb, `\n${live.catalogue.consistently(() => ANSWERS[checked.verb](live, checked))}`);
  } catch (error) {
    if (!(error instanceof OaiError)) throw error;
    content = `<error code="${error.code}">${escapeXml(error.message)}</error>\n`;
    // A harvester that finds nothing new has made no mistake.
    isUse = error.code === 'noRecordsMatch';
  }
  if (request && isUse && c.req.method !== 'HEAD') countUse(live, request);
  const body = responseStart(now, `${live.site.baseUrl}/oai`, { ...request }) + content + RESPONSE_END;
  return c.body(body, 200, { 'Content-Type': 'text/xml; charset=utf-8', 'Cache-Control': 'no-store' });
}

function countUse({ catalogue, usage }: LiveSite, request: OaiRequest): void {
  const { identifier } = request;
  const set = setOf(request) ?? ALL;
  if (identifier) usage.count('oai', catalogue.find(identifierKey(identifier))?.datasets);
  else if (catalogue.setup().datasets.some(({ name }) => name === set)) usage.count('oai', set);
}
