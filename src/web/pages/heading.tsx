import { fieldsOf } from '../../catalogue/models.ts';
import type { Heading } from '../../channels/search/headings.ts';
import { labelOf } from '../../model/model.ts';
import type { Page } from './layout.tsx';
import { facts, pageHead } from './parts/frame.tsx';
import { nameOfLink, outwardLink } from './parts/links.tsx';
import { headingName } from './parts/names.ts';
import { resultsOf, type SearchResult, searchForm } from './search.tsx';
import type { View } from './view.ts';

const MAX_KINDS = 3;

/** Shows a person, subject or place, with the records that name it. */
export function headingPage(view: View, heading: Heading, result: SearchResult): Page {
  const { t, links, live, language, parameters } = view;
  const { link, heading: name, text, filters, from, to } = result.search;
  const [title = name ?? nameOfLink(link ?? ''), ...otherLabels] = heading.labels;
  const fields = fieldsOf(live.catalogue.setup());
  const kinds = heading.fields.flatMap((one) => fields.find((field) => field.name === one) ?? []).slice(0, MAX_KINDS);
  const identifiers = [...(link ? [link] : []), ...heading.links];
  const isWhole = !text && filters.length === 0 && (from ?? to) === undefined;
  const hasNamesakes = link && isWhole && 'results' in result && heading.namesakes > result.results.total;
  const main = (
    <>
      {pageHead(headingName(title), {
        kind: kinds.map((field) => labelOf(field, language)).join(' · ') || t.heading.kind,
      })}
      <div class="heading-facts">
        {facts([
          [t.heading.alsoKnown, link && otherLabels.length > 0 && otherLabels.map((label) => <bdi>{label}</bdi>)],
          [t.heading.identifiers, identifiers.length > 0 && identifiers.map((one) => <span>{outwardLink(one)}</span>)],
        ])}
        {hasNamesakes && (
          <p>
            <a href={links.heading({ name: title })}>{t.heading.namesakes(heading.namesakes)}</a>
          </p>
        )}
        {searchForm(view, '/headings', t.heading.within)}
      </div>
      {resultsOf(view, result)}
    </>
  );
  const canonical = parameters.size === 1 ? links.heading(link ? { id: link } : { name: title }) : undefined;
  return { title, canonical, main };
}
