import type { Site } from '../../../site/site.ts';
import type { Page } from '../layout.tsx';
import { pageHead, table } from '../parts/frame.tsx';
import { type AdminView, adminPage, badge, numberHeading, postForm } from './frame.tsx';

/** Lists the datasets in the settings file, and says whether each is published as it stands there. */
export function datasetListPage(view: AdminView, site: Site): Page {
  const { t, a, admin, links, live } = view;
  const { sizes } = live.catalogue.generation();
  const published = live.catalogue.setup().datasets.filter(({ query }) => query);
  const isLive = ({ name, title = name, description, query, license = site.license }: Site['datasets'][0]): boolean => {
    const shown = published.find((one) => one.name === name);
    return (
      shown?.title === title && shown.description === description && shown.query === query && shown.license === license
    );
  };
  const isPending = published.length !== site.datasets.length || !site.datasets.every(isLive);
  const rows = site.datasets.map((dataset) => {
    const { name, title = name, query } = dataset;
    return (
      <tr>
        <th scope="row" class="what">
          <a href={`${admin}/datasets/${name}`} dir="auto">
            {title}
          </a>
        </th>
        <td>{isLive(dataset) ? <a href={`${links.root}/datasets/${name}`}>{name}</a> : name}</td>
        <td class="what">
          <code>{query}</code>
        </td>
        <td>{isLive(dataset) ? badge('good', a.datasets.live) : badge('doubt', a.datasets.pending)}</td>
        <td class="number">{isLive(dataset) ? t.number(sizes[name] ?? 0) : '–'}</td>
      </tr>
    );
  });
  const { title, name, query } = a.editor.fields;
  const headings = [title, name, query, a.datasets.state, numberHeading(a.overview.records)];
  const publishing = [<p>{a.datasets.differs}</p>, <button type="submit">{a.datasets.publish}</button>];
  return adminPage(view, a.datasets.title, [
    pageHead(a.datasets.title, { lead: a.datasets.lead }),
    isPending && <div class="panel">{postForm(view, '/publish', publishing)}</div>,
    rows.length > 0 ? table(a.datasets.title, headings, rows) : <p>{a.datasets.none}</p>,
    <p class="after-table">
      <a class="button" href={`${admin}/new-dataset`}>
        {a.editor.add}
      </a>
    </p>,
  ]);
}
