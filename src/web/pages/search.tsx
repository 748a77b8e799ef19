import type { Child } from 'hono/jsx';
import { MAX_EXPORTED } from '../../channels/search/export.ts';
import type { Page as Paging, Results, Search } from '../../channels/search/search.ts';
import { ORDERS } from '../api/parameters.ts';
import type { Page } from './layout.tsx';
import { chosenFilters, facetPanel } from './parts/facets.tsx';
import { hiddenFields, notice, pager } from './parts/frame.tsx';
import { itemList } from './parts/items.tsx';
import { hrefWith, type View } from './view.ts';

export type Outcome = { search: Search & Paging } & ({ mistake: string } | { results: Results });

export function searchPage(view: View, outcome: Outcome): Page {
  const { t, links, parameters } = view;
  const main = (
    <>
      <div class="page-head">
        <h1 class="unseen">{t.search.title}</h1>
        {searchForm(view, '/search', t.search.label)}
        {searchTips(view)}
      </div>
      {resultsOf(view, outcome)}
    </>
  );
  const canonical = parameters.size === 0 ? `${links.root}/search` : undefined;
  return { title: outcome.search.text || t.search.title, canonical, main };
}

/** On the page that it leads to, it keeps what the search has been narrowed to. */
export function searchForm(view: View, action: string, label: string): Child {
  const { t, links, path, parameters } = view;
  return (
    <search>
      <form action={links.root + action}>
        <input
          type="search"
          name="q"
          value={path === action ? (parameters.get('q') ?? '') : ''}
          aria-label={label}
          placeholder={action === '/search' ? t.search.hint : label}
          dir="auto"
        />
        {path === action && hiddenFields(view, ['q', 'offset'])}
        <button type="submit">{t.search.title}</button>
      </form>
    </search>
  );
}

export function searchTips({ t, live }: View): Child {
  const fields = [...live.catalogue.setup().searchFields.map(({ name }) => name), 'dataset'];
  return (
    <details class="tips">
      <summary>{t.search.tips}</summary>
      <dl>
        {Object.entries(t.search.examples).map(([example, meaning]) => [
          <dt>
            <code>{example}</code>
          </dt>,
          <dd>{meaning}</dd>,
        ])}
      </dl>
      <p>
        {t.search.fields} <code>{fields.join(', ')}</code>
      </p>
    </details>
  );
}

export function resultsOf(view: View, outcome: Outcome): Child {
  const { t } = view;
  const { search } = outcome;
  if ('mistake' in outcome) return [notice(outcome.mistake, t.search.mistake), chosenFilters(view, search, {})];
  const { total, items, facets } = outcome.results;
  const { offset, limit } = search;
  const pageAt = (page: number): string => hrefWith(view, { offset: (page - 1) * limit || undefined });
  return (
    <div class={total > 0 ? 'with-facets' : undefined}>
      {total > 0 && facetPanel(view, search, outcome.results)}
      <section aria-label={t.search.results}>
        <div class="toolbar">
          <h2>{t.records(total)}</h2>
          {total > 1 && orders(view, search)}
          {total > 0 && total <= MAX_EXPORTED && (
            <a href={hrefWith(view, { format: 'csv', offset: undefined, limit: undefined })} rel="nofollow">
              {t.search.export}
            </a>
          )}
        </div>
        {chosenFilters(view, search, facets)}
        {items.length > 0 ? (
          itemList(view, items)
        ) : (
          <p class="lead">{total > 0 ? t.search.pastEnd : t.search.nothing}</p>
        )}
        {pager(view, Math.floor(offset / limit) + 1, Math.ceil(total / limit), pageAt)}
      </section>
    </div>
  );
}

function orders(view: View, { order, text }: Search): Child {
  const { t } = view;
  return (
    <nav class="orders" aria-label={t.search.sort}>
      {ORDERS.map((one) => (
        <a
          href={hrefWith(view, { sort: one === 'relevance' ? undefined : one, offset: undefined })}
          rel="nofollow"
          aria-current={one === order ? 'true' : undefined}
        >
          {one === 'relevance' && !text.trim() ? t.search.catalogueOrder : t.search.orders[one]}
        </a>
      ))}
    </nav>
  );
}
