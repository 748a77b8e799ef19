import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { formOf } from '../../channels/sparql/query.ts';
import { bind, type SavedQuery } from '../../site/content/saved-query.ts';
import { UserError } from '../../support/errors.ts';
import { coverage, runQuery, solveForPage, workingQueries } from '../backends/sparql.ts';
import type { Web } from '../context.ts';
import { sendJson } from '../http/documents.ts';
import { refuse } from '../http/errors.ts';
import { CSV_OFFER, csvHeaders, HTML_OFFER, JSON_OFFER, negotiate } from '../http/negotiate.ts';
import { sendResult } from '../http/slow-readers.ts';
import { queriesPage, queryPage, type SavedQueryResult } from '../pages/queries.tsx';
import { sendPage, showPage } from '../pages/send-page.ts';
import { type View, viewOf } from '../pages/view.ts';

/** Serves each `.rq` file of the site as an API and as a page. */
export function savedQueryRoutes(web: Web): Hono {
  return new Hono()
    .use('/queries/*', coverage(web))
    .get('/queries', (c) => {
      const queries = workingQueries(web);
      if (negotiate(c, [JSON_OFFER, HTML_OFFER]) === HTML_OFFER)
        return showPage(c, web, (view) => queriesPage(view, queries));
      const listed = queries.map(({ name, title = name, description, parameters }) => ({
        name,
        title,
        description,
        parameters,
      }));
      return sendJson(c, listed);
    })
    .get('/queries/:name', async (c) => {
      const name = c.req.param('name');
      const form = negotiate(c, [JSON_OFFER, CSV_OFFER, HTML_OFFER]);
      const saved = savedAs(web, name);
      web.live.usage.count('queries');
      if (form.name === 'html') return answerAsPage(c, viewOf(c, web), name, saved);
      const body = await runQuery(c, web, bound(c, saved), 'json', form.name).catch(reportAsFaultOf(saved.place));
      return sendResult(c, body, form === CSV_OFFER ? csvHeaders(name) : { 'Content-Type': form.mediaType });
    });
}

/** The values have been checked, so a query that the engine refuses is the fault of its file. */
function reportAsFaultOf(place: string): (error: unknown) => never {
  return (error) => {
    const isInvalid = error instanceof HTTPException && error.status === 400;
    throw isInvalid ? new HTTPException(500, { message: `${place}: ${error.message}` }) : error;
  };
}

type QueryFile = SavedQuery & { place: string };

function savedAs({ content }: Web, name: string): QueryFile {
  const found = content.queries().find((one) => one.name === name);
  if (!found) refuse(404, 'There is no such saved query. /queries lists them.');
  if ('problem' in found) refuse(500, found.problem);
  if (formOf(found.content.text) === 'select') return { ...found.content, place: found.place };
  refuse(500, `${found.place}: a saved query must be a SELECT.`);
}

function bound(c: Context, saved: SavedQuery): string {
  const given = [...new URL(c.req.url).searchParams];
  const values = new Map(given);
  if (values.size < given.length) refuse(400, 'Give each parameter once.');
  try {
    return bind(saved, values);
  } catch (error) {
    throw error instanceof UserError ? new HTTPException(400, { message: error.message }) : error;
  }
}

async function answerAsPage(c: Context, view: View, name: string, saved: QueryFile): Promise<Response> {
  const send = async (result: SavedQueryResult, status?: HTTPException['status']): Promise<Response> =>
    sendPage(c, view, await queryPage(view, { name, ...saved }, result), status);
  const isAsked = saved.parameters.some((one) => view.parameters.has(one.name));
  if (!isAsked && saved.parameters.some((one) => one.default === undefined)) return send({});
  let query: string | undefined;
  try {
    query = bound(c, saved);
    return send({ query, solutions: await solveForPage(c, view, query).catch(reportAsFaultOf(saved.place)) });
  } catch (error) {
    if (!(error instanceof HTTPException)) throw error;
    return send({ query, problem: error.message }, error.status);
  }
}
