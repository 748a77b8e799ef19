import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { Child } from 'hono/jsx';
import { modelsOf } from '../../catalogue/models.ts';
import { formOf, RESULT_FORMATS, type ResultFormat } from '../../channels/sparql/query.ts';
import type { Solutions } from '../../channels/sparql/rows.ts';
import { PREFIXES } from '../../rdf/terms.ts';
import { ONE_QUERY, readParameters, SPARQL } from '../api/parameters.ts';
import { coverage, runForPage, runQuery, solveForPage } from '../backends/sparql.ts';
import type { Web } from '../context.ts';
import { serviceDescription } from '../descriptions/sparql.ts';
import { HTML_OFFER, negotiate, RDF_OFFERS } from '../http/negotiate.ts';
import { contentType, queryBodyLimit, refuse, sendTriples } from '../http/responses.ts';
import { sendResult } from '../http/slow-readers.ts';
import { type Page, sectionPage, sendPage } from '../pages/layout.tsx';
import { notice } from '../pages/parts/frame.tsx';
import { linkList } from '../pages/parts/links.tsx';
import { solutionTable } from '../pages/parts/solutions.tsx';
import { coverageNotice, examplesFor } from '../pages/parts/sparql.tsx';
import { type View, viewOf } from '../pages/view.ts';

const TABLE_OFFERS = Object.entries(RESULT_FORMATS).map(([name, mediaType]) => ({
  name: name as ResultFormat,
  mediaType,
}));
const JSON_OFFER = { name: 'json', mediaType: RESULT_FORMATS.json } as const;

type SparqlResult = { problem: string } | { turtle: string } | { boolean: boolean } | Solutions;

/** Serves the SPARQL 1.1 Protocol, for queries only. */
export function sparqlRoutes(web: Web): Hono {
  return new Hono()
    .use('/sparql', coverage(web))
    .get('/sparql', (c) => {
      const parameters = new URL(c.req.url).searchParams;
      return parameters.has('query') || parameters.has('update') ? answer(c, web, parameters) : describe(c, web);
    })
    .post('/sparql', queryBodyLimit, async (c) => answer(c, web, await postedParameters(c)));
}

async function postedParameters(c: Context): Promise<URLSearchParams> {
  const parameters = new URL(c.req.url).searchParams;
  const type = c.req.header('Content-Type')?.split(';')[0]?.trim().toLowerCase();
  if (type === 'application/sparql-query') parameters.append('query', await c.req.text());
  else if (type === 'application/sparql-update') parameters.append('update', '');
  else if (type === 'application/x-www-form-urlencoded') {
    for (const [name, value] of new URLSearchParams(await c.req.text())) parameters.append(name, value);
  } else refuse(415, 'Post a query as application/sparql-query or application/x-www-form-urlencoded.');
  return parameters;
}

async function answer(c: Context, web: Web, parameters: URLSearchParams): Promise<Response> {
  const format = parameters.get('format') ?? undefined;
  web.live.usage.count('sparql');
  if (format === 'html') return answerAsPage(c, web, parameters);
  const text = queryOf(parameters);
  const form = formOf(text);
  const offers = form === 'graph' ? RDF_OFFERS : TABLE_OFFERS;
  // A query whose form is not recognised is run anyway, so that the engine reports its syntax error.
  const { name, mediaType } = form ? negotiate<(typeof offers)[number]>(c, offers, format) : JSON_OFFER;
  // What a browser saves is opened in a spreadsheet, which would run formulas. A program gets the standard's CSV.
  const isForSpreadsheet = form === 'select' && name === 'csv' && /\btext\/html\b/.test(c.req.header('Accept') ?? '');
  const body = await (isForSpreadsheet ? runQuery(c, web, text, 'json', 'csv') : runQuery(c, web, text, name));
  return sendResult(c, body, { 'Content-Type': contentType(mediaType) });
}

/** Answers the HTML form. A browser would save SPARQL's formats as files, and an error page would lose the query. */
async function answerAsPage(c: Context, web: Web, parameters: URLSearchParams): Promise<Response> {
  const view = viewOf(c, web);
  const send = async (result: SparqlResult, status?: HTTPException['status']): Promise<Response> =>
    sendPage(c, view, await sparqlPage(view, parameters.get('query') ?? '', result), status);
  try {
    const text = queryOf(parameters);
    const isGraph = formOf(text) === 'graph';
    return send(isGraph ? { turtle: await runForPage(c, web, text, 'turtle') } : await solveForPage(c, web, text));
  } catch (error) {
    if (!(error instanceof HTTPException)) throw error;
    return send({ problem: error.message }, error.status);
  }
}

function queryOf(parameters: URLSearchParams): string {
  if (formOf(parameters.get('query') ?? '') === 'update' || parameters.has('update'))
    refuse(403, 'This endpoint is read-only.');
  const { query } = readParameters(SPARQL, parameters);
  if (parameters.getAll('query').length > 1) refuse(400, ONE_QUERY);
  if (['default-graph-uri', 'named-graph-uri'].some((name) => parameters.getAll(name).some(Boolean))) {
    refuse(400, 'All the data is in the default graph. Leave out default-graph-uri and named-graph-uri.');
  }
  // Windows editors begin a file with a byte order mark, which the engine takes for a mistake.
  return query.replace(/^\uFEFF/, '');
}

async function describe(c: Context, web: Web): Promise<Response> {
  const form = negotiate(c, [...RDF_OFFERS, HTML_OFFER]);
  if (form.name === 'html') {
    const view = viewOf(c, web);
    return sendPage(c, view, await sparqlPage(view, c.req.query('edit')));
  }
  return sendTriples(c, form, serviceDescription(web.live));
}

/** Shows a plain form, which a script replaces with YASGUI. A result is shown only to users of the plain form. */
async function sparqlPage(view: View, query: string | undefined, result?: SparqlResult): Promise<Page> {
  const { t, links, live, content } = view;
  const { baseUrl, ark, sparql } = live.site;
  const examples = examplesFor(view);
  const services = Object.entries(sparql.services);
  const shapes = modelsOf(live.catalogue.setup()).flatMap((model) => model.shapes);
  const properties = shapes.flatMap(({ fields }) => fields.flatMap(({ iri, internal }) => (internal ? [] : iri)));
  const settings = {
    prefixes: Object.fromEntries(PREFIXES),
    properties: [...new Set(properties)],
    baseUrl,
    naan: ark.naan,
    root: links.root,
    isGiven: query !== undefined,
  };
  const main = (
    <>
      {coverageNotice(view)}
      <nav class="examples" aria-label={t.sparql.examples}>
        {linkList(examples)}
      </nav>
      <form id="editor" method="post" action={`${links.root}/sparql`} data-settings={JSON.stringify(settings)}>
        <textarea name="query" rows={14} spellcheck={false} aria-label={t.sparql.query}>
          {query ?? examples[0]?.query}
        </textarea>
        <p class="actions">
          <button type="submit">{t.sparql.run}</button>
          <label>
            {t.sparql.result}{' '}
            <select name="format">
              {Object.entries(t.sparql.formats).map(([name, title]) => (
                <option value={name}>{title}</option>
              ))}
            </select>
          </label>
        </p>
      </form>
      {result && (await showResult(view, result))}
      <p class="note">
        {t.sparql.endpoint} <code>{baseUrl}/sparql</code>. {t.sparql.limits(sparql.timeout, sparql.maxResults)}
      </p>
      {services.length > 0 && (
        <p class="note">
          {t.sparql.services} {services.map(([name, url], i) => [i > 0 && ', ', `${name} `, <code>{`<${url}>`}</code>])}
        </p>
      )}
      <p class="actions">
        <a href={`${links.root}/model`}>{t.model.title}</a>
        <a href={`${links.root}/fragments`}>{t.triples.title}</a>
        {content.queries().length > 0 && <a href={`${links.root}/queries`}>{t.queries.title}</a>}
      </p>
    </>
  );
  const head = [
    ['yasgui.css', 'editor.css'].map((name) => <link rel="stylesheet" href={links.asset(name)} />),
    <script src={links.asset('yasgui.js')} defer />,
    <script src={links.asset('editor.js')} type="module" />,
  ];
  const page = { ...sectionPage(view, '/sparql', t.sparql, main), ...(!result && { head, hasScript: true }) };
  return query === undefined ? page : { ...page, canonical: undefined };
}

async function showResult(view: View, result: SparqlResult): Promise<Child> {
  const { t } = view;
  if ('problem' in result) return notice(result.problem);
  if ('turtle' in result) return <pre>{result.turtle}</pre>;
  if ('boolean' in result) return <h2>{result.boolean ? t.sparql.yes : t.sparql.no}</h2>;
  return [<h2>{t.rows(result.results.bindings.length)}</h2>, await solutionTable(view, t.sparql.result, result, true)];
}
