import { setTimeout } from 'node:timers/promises';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { MAX_RECORD_BYTES, TOO_LARGE } from '../../formats/reader.ts';
import type { Job } from '../../server/job-worker.ts';
import type { JobResult } from '../../server/jobs.ts';
import { isConfigured, type Source } from '../../site/site.ts';
import { HARVEST, readParameters } from '../api/parameters.ts';
import type { Web } from '../context.ts';
import { refuse, refuseIfFull } from '../http/responses.ts';
import { bearerOnly } from '../http/token.ts';

/** How long a request waits for a harvest: less than proxies allow. A longer harvest goes on after the answer. */
const HARVEST_WAIT_MS = 25_000;
const SHOWN_WAIT_MS = 5000;
const STATUS = { busy: 503, unconfirmed: 409, record: 422, unknown: 404, other: 500 } as const;

/** The routes that change a site. They exist only when it has a token. */
export function sourceRoutes({ live, links }: Web, token: string): Hono {
  const sourceOf = (c: Context): Source => {
    const source = live.site.sources.find(({ name }) => name === c.req.param('name'));
    if (source) return source;
    refuse(404, 'There is no such source.');
  };
  // The answer waits for search and SPARQL, so that the client's next query sees the change. It does not wait for a
  // whole rebuild.
  const whenShown = async (result: JobResult): Promise<JobResult> => {
    const generation = live.catalogue.generation();
    const shown = Promise.all([live.sparql.follow(generation), live.search?.follow(generation)]);
    await Promise.race([shown, setTimeout(SHOWN_WAIT_MS, undefined, { ref: false })]);
    return result;
  };
  const run = (c: Context, job: Job): Promise<JobResult> => {
    refuseIfFull(c, live);
    return live.jobs.run(job).then(whenShown);
  };
  const limit = bodyLimit({
    maxSize: MAX_RECORD_BYTES,
    onError: (c) => c.json({ error: `The record was refused: ${TOO_LARGE}.` }, 413),
  });

  return new Hono()
    .use('/sources/*', bearerOnly(token, live.site.proxies))
    .get('/sources/:name', (c) => c.json(live.jobs.harvests.get(sourceOf(c).name)))
    .post('/sources/:name/harvest', async (c) => {
      const source = sourceOf(c);
      if (!isConfigured(source))
        return c.json({ error: 'This source has no files, url, oai, sql or html to load from.' }, 409);
      const { full, confirm } = readParameters(HARVEST, new URL(c.req.url).searchParams);
      const code = typeof confirm === 'string' ? confirm : undefined;
      const job = run(c, { action: 'harvest', source: source.name, full, confirm: confirm !== false, code });
      const result = await Promise.race([job, setTimeout(HARVEST_WAIT_MS, undefined, { ref: false })]);
      if (result) return answer(c, result);
      return c.json(live.jobs.harvests.get(source.name), 202, { Location: `${links.root}/sources/${source.name}` });
    })
    .put('/sources/:name/records/:id{.+}', limit, async (c) => {
      const [source, body] = [sourceOf(c).name, new Uint8Array(await c.req.arrayBuffer())];
      return answer(c, await run(c, { action: 'put', source, id: c.req.param('id'), body }));
    })
    .delete('/sources/:name/records/:id{.+}', async (c) =>
      answer(c, await run(c, { action: 'delete', source: sourceOf(c).name, id: c.req.param('id') })),
    );
}

function answer(c: Context, result: JobResult): Response {
  if (!('cause' in result)) return c.json(result, c.req.method === 'PUT' && result.added > 0 ? 201 : 200);
  if (result.cause === 'busy') c.header('Retry-After', '30');
  return c.json({ error: result.error, code: result.code }, STATUS[result.cause]);
}
