import type { Child } from 'hono/jsx';
import { ALL } from '../../catalogue/setup.ts';
import type { Overview } from '../../channels/search/search.ts';
import { describeDatasets } from '../descriptions/dataset-description.ts';
import { licencesOf } from '../descriptions/licences.ts';
import { wayCards } from './api.tsx';
import { datasetCards } from './datasets.tsx';
import type { Page } from './layout.tsx';
import { itemList } from './parts/items.tsx';
import { licenceLinks } from './parts/links.tsx';
import { dateName } from './parts/names.ts';
import { overviewOf } from './parts/overview.tsx';
import { searchForm } from './search.tsx';
import { storyCards } from './stories.tsx';
import type { View } from './view.ts';

const MAX_CARDS = 6;

export function homePage(view: View, overview: Overview, data: object): Page {
  const { live, links, content, t } = view;
  const { site, catalogue } = live;
  const { committedAt } = catalogue.generation();
  const described = describeDatasets(live);
  // If a site has one source, that source's dataset is the same as the whole collection.
  const isTheWhole = (name: string): boolean => catalogue.setup().sources.every((source) => source.name === name);
  const datasets = described.filter(({ name }) => !isTheWhole(name)).slice(0, MAX_CARDS);
  const stories = content.stories(view.language).slice(0, MAX_CARDS);
  const section = (title: string, body: Child, more?: [href: string, text: string]): Child => (
    <section class="band">
      <div class="band-head">
        <h2>{title}</h2>
        {more && <a href={links.root + more[0]}>{more[1]}</a>}
      </div>
      {body}
    </section>
  );
  const main = (
    <>
      <div class="hero">
        <h1 dir="auto">{site.name}</h1>
        <p class="lead" dir="auto">
          {site.description ?? t.home.lead}
        </p>
        {searchForm(view, '/search', t.search.label)}
        <p class="details">
          <strong>{overview.total > 0 ? t.records(overview.total) : t.home.empty}</strong>
          {committedAt && <span>{`${t.home.updated} ${dateName(view, committedAt)}`}</span>}
          <span>
            {t.licence} {licenceLinks(licencesOf(live, ALL))}
          </span>
        </p>
      </div>
      {overview.sample.length > 0 &&
        section(t.home.overview, overviewOf(view, ALL, overview, 6), ['/search', t.home.browse])}
      {stories.length > 0 && section(t.stories.title, storyCards(view, stories))}
      {overview.sample.length > 0 && section(t.home.sample, itemList(view, overview.sample, 'gallery'))}
      {datasets.length > 0 && section(t.datasets.title, datasetCards(view, datasets), ['/datasets', t.datasets.all])}
      {section(t.home.waysIn, wayCards(view, MAX_CARDS), ['/api', t.ways.all])}
    </>
  );
  return { description: site.description ?? t.home.lead, canonical: `${links.root}/`, data, main };
}
