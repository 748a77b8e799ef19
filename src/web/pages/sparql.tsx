import type { Child } from 'hono/jsx';
import { modelsOf } from '../../catalogue/models.ts';
import type { Solutions } from '../../channels/sparql/rows.ts';
import { PREFIXES } from '../../rdf/terms.ts';
import { sparqlRefusal } from '../descriptions/coverage.ts';
import type { Page } from './layout.tsx';
import { coverageNotice } from './parts/coverage.tsx';
import { examplesFor } from './parts/examples.ts';
import { notice, pageHead } from './parts/frame.tsx';
import { linkList } from './parts/links.tsx';
import { solutionTable } from './parts/solutions.tsx';
import type { View } from './view.ts';

/** A query gives a problem, a graph, or SPARQL's JSON results. */
export type SparqlResult = { problem: string } | { turtle: string } | { boolean: boolean } | Solutions;

/** Shows a plain form, which a script replaces with YASGUI. A result is shown only to users of the plain form. */
export async function sparqlPage(view: View, query: string | undefined, result?: SparqlResult): Promise<Page> {
  const { t, links, live, content } = view;
  const { baseUrl, ark, sparql } = live.site;
  const refusal = sparqlRefusal(live);
  const examples = examplesFor(view);
  const services = Object.entries(sparql.services);
  const shapes = modelsOf(live.catalogue.setup()).flatMap((model) => model.shapes);
  const settings = {
    prefixes: Object.fromEntries(PREFIXES),
    properties: [
      ...new Set(shapes.flatMap(({ fields }) => fields.flatMap(({ iri, internal }) => (internal ? [] : iri)))),
    ],
    baseUrl,
    naan: ark.naan,
    root: links.root,
    isGiven: query !== undefined,
  };
  const main = (
    <>
      {pageHead(t.sparql.title, { lead: t.sparql.lead })}
      {coverageNotice(view)}
      {refusal && !result && notice(refusal)}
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
  const canonical = query === undefined ? `${links.root}/sparql` : undefined;
  return {
    title: t.sparql.title,
    description: t.sparql.lead,
    canonical,
    main,
    ...(!result && { head, hasScript: true }),
  };
}

async function showResult(view: View, result: SparqlResult): Promise<Child> {
  const { t } = view;
  if ('problem' in result) return notice(result.problem);
  if ('turtle' in result) return <pre>{result.turtle}</pre>;
  if ('boolean' in result) return <h2>{result.boolean ? t.sparql.yes : t.sparql.no}</h2>;
  return [<h2>{t.rows(result.results.bindings.length)}</h2>, await solutionTable(view, t.sparql.result, result, true)];
}
