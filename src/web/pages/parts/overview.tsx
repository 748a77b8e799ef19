import type { Child } from 'hono/jsx';
import { fieldsOf } from '../../../catalogue/models.ts';
import { ALL } from '../../../catalogue/setup.ts';
import type { Overview } from '../../../channels/search/search.ts';
import { RDF_TYPE } from '../../../rdf/terms.ts';
import { FACET } from '../../api/parameters.ts';
import type { View } from '../view.ts';
import { barChart } from './charts.tsx';
import { histogram, namedFacets } from './facets.tsx';
import { typeIcon } from './icons.tsx';

const SHOWN_VALUES = 6;

/** Shows a dataset's kinds of material, its years and its commonest headings. Each links to its records. */
export function overviewOf(view: View, dataset: string, overview: Overview, maxFacets: number): Child {
  const { t, links, live } = view;
  const within = (parameters: Record<string, string | number | undefined>): string =>
    links.search({ [`${FACET}dataset`]: dataset === ALL ? undefined : dataset, ...parameters });
  const fields = fieldsOf(live.catalogue.setup());
  const facets = namedFacets(view, overview.facets).filter(
    ({ name, values }) => name !== 'dataset' && values.length > 1,
  );
  const types = facets.find(({ name }) => fields.find((field) => field.name === name)?.iri === RDF_TYPE);
  return (
    <>
      {types && (
        <ul class="tiles">
          {types.values.map(({ value, label, count }) => (
            <li>
              <a href={within({ [FACET + types.name]: value })} rel="nofollow">
                {typeIcon(value)}
                {label} <strong>{t.number(count)}</strong>
              </a>
            </li>
          ))}
        </ul>
      )}
      {overview.years.length > 1 && (
        <figure class="timeline">
          <figcaption>{t.home.years}</figcaption>
          {histogram(view, overview, ({ from, to }) => within({ from, to }))}
        </figure>
      )}
      <div class="commonest">
        {facets
          .filter((facet) => facet !== types)
          .slice(0, maxFacets)
          .map(({ name, title, values }) => (
            <section>
              <h3>{title}</h3>
              {barChart(
                values.slice(0, SHOWN_VALUES).map(({ value, label, count }) => ({
                  label,
                  value: count,
                  text: t.number(count),
                  href: within({ [FACET + name]: value }),
                })),
              )}
            </section>
          ))}
      </div>
    </>
  );
}
