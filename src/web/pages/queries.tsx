import type { Solutions } from '../../channels/sparql/rows.ts';
import { type SavedQuery, titleIn } from '../../site/content/saved-query.ts';
import type { Page } from './layout.tsx';
import { coverageNotice } from './parts/coverage.tsx';
import { card, notice, pageHead } from './parts/frame.tsx';
import { queryLink } from './parts/links.tsx';
import { solutionTable } from './parts/solutions.tsx';
import { hrefWith, type View } from './view.ts';

type Named = SavedQuery & { name: string };

export interface SavedQueryResult {
  /** This is the query with its parameters filled in. It is absent if their values were refused. */
  query?: string;
  solutions?: Solutions;
  problem?: string;
}

function titleOf({ language }: View, query: Named): string {
  return titleIn(language, query) ?? query.name;
}

export function queriesPage(view: View, queries: Named[]): Page {
  const { t, links } = view;
  const cards = queries.map((query) =>
    card(
      `${links.root}/queries/${query.name}`,
      titleOf(view, query),
      query.description,
      <code>/queries/{query.name}</code>,
    ),
  );
  const main = [
    pageHead(t.queries.title, { lead: t.queries.lead }),
    cards.length > 0 ? <ul class="cards">{cards}</ul> : <p>{t.queries.none}</p>,
  ];
  return { title: t.queries.title, description: t.queries.lead, canonical: `${links.root}/queries`, main };
}

export async function queryPage(
  view: View,
  saved: Named,
  { query, solutions, problem }: SavedQueryResult,
): Promise<Page> {
  const { t, links, path, parameters } = view;
  const title = titleOf(view, saved);
  const main = (
    <>
      {pageHead(title, { kind: t.queries.query, lead: saved.description })}
      {coverageNotice(view)}
      {saved.parameters.length > 0 && (
        <form action={links.root + path} class="fields">
          {saved.parameters.map(({ name, description, default: otherwise }) => (
            <label>
              <span>
                <code>{name}</code> {description}
              </span>
              <input
                name={name}
                value={parameters.get(name) ?? otherwise}
                required={otherwise === undefined}
                dir="auto"
              />
            </label>
          ))}
          <button type="submit">{t.queries.run}</button>
        </form>
      )}
      {problem && notice(problem)}
      {query && (
        <div class="toolbar">
          {solutions && <h2>{t.rows(solutions.results.bindings.length)}</h2>}
          {['json', 'csv'].map((format) => queryLink(hrefWith(view, { format }), format.toUpperCase()))}
          {queryLink(links.editor(query), t.sparql.edit)}
        </div>
      )}
      {solutions?.results.bindings[0] && (await solutionTable(view, t.sparql.result, solutions, false))}
      <h2>{t.queries.text}</h2>
      <pre>{saved.text}</pre>
    </>
  );
  return {
    title,
    description: saved.description,
    canonical: parameters.size === 0 ? links.root + path : undefined,
    main,
  };
}
