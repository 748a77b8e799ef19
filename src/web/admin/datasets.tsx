import { Hono } from 'hono';
import type { DatasetFields } from '../../site/dataset-yaml.ts';
import { EditConflict, readSettings, replaceSettings } from '../../site/settings-file.ts';
import { loadSite, type Site, siteFrom } from '../../site/site.ts';
import { UserError } from '../../support/errors.ts';
import type { Web } from '../context.ts';
import { refuse, refuseIfFull } from '../http/responses.ts';
import type { Page } from '../pages/layout.tsx';
import { pageHead, table } from '../pages/parts/frame.tsx';
import { buttonLink, textLink } from '../pages/parts/links.tsx';
import { type AdminContext, type AdminEnv, sendAdminPage } from './context.ts';
import { changedSettings } from './dataset-checks.ts';
import { type Editor, editorPage, previewOf } from './editor.tsx';
import { type AdminView, adminPage, badge, numberHeading, postForm } from './frame.tsx';
import type { Task, Tasks } from './tasks.tsx';

const EDITORS = ['/admin/new-dataset', '/admin/datasets/:name'];
const BLANK: DatasetFields = { name: '', title: '', description: '', query: '' };

export function datasetEditorRoutes(web: Web, tasks: Tasks): Hono<AdminEnv> {
  const { directory } = web.live.site;
  const show = async (c: AdminContext, site: Site, editor: Editor, status?: 409 | 422): Promise<Response> => {
    const preview = await previewOf(c, web, site, editor);
    return sendAdminPage(c, web, (view) => editorPage(view, editor, preview), status);
  };

  return new Hono<AdminEnv>()
    .get('/admin/datasets', (c) => sendAdminPage(c, web, (view) => datasetListPage(view, loadSite(directory))))
    .on('GET', EDITORS, (c) => {
      const { yaml, version } = readSettings(directory);
      const [site, from] = [siteFrom(yaml, directory), c.req.param('name')];
      const fields = from === undefined ? BLANK : fieldsIn(site, from);
      if (!fields) refuse(404, 'The settings have no such dataset.');
      return show(c, site, { from, fields, version });
    })
    .on('POST', EDITORS, async (c) => {
      const { form } = c.var;
      const settings = readSettings(directory);
      const [site, from] = [siteFrom(settings.yaml, directory), c.req.param('name')];
      const editor = { from, fields: fieldsOf(form), version: form.get('version') ?? '' };
      const action = form.get('do');
      if (action !== 'save' && action !== 'delete') return show(c, site, editor);

      refuseIfFull(c, web.live);
      const current = from === undefined ? undefined : fieldsIn(site, from);
      try {
        if (editor.version !== settings.version) throw new EditConflict();
        if (!current && (from !== undefined || action === 'delete'))
          throw new UserError('The settings have no such dataset.');
        const change = { from, to: action === 'save' ? editor.fields : undefined };
        const { searchFields } = web.live.catalogue.setup();
        replaceSettings(directory, settings, changedSettings(site, settings.yaml, change, searchFields));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        if (!(error instanceof EditConflict)) return show(c, site, { ...editor, refusal: error.message }, 422);
        // The form keeps what was typed, and shows what the file has now. A dataset that was deleted from the file can
        // be added again.
        const { version } = settings;
        return show(c, site, { ...editor, from: current?.name, version, conflict: { current } }, 409);
      }
      const edit: Task['edit'] =
        action === 'save'
          ? { kind: 'saved', dataset: editor.fields.name }
          : { kind: 'deleted', dataset: from as string };
      return tasks.start(c, { job: { action: 'settings', confirm: false }, edit });
    });
}

function fieldsIn({ datasets }: Site, name: string): DatasetFields | undefined {
  const dataset = datasets.find((one) => one.name === name);
  return dataset && { name, title: dataset.title ?? '', description: dataset.description ?? '', query: dataset.query };
}

function fieldsOf(form: URLSearchParams): DatasetFields {
  const text = (field: string): string => (form.get(field) ?? '').replace(/\r\n?/g, '\n').trim();
  return { name: text('name'), title: text('title'), description: text('description'), query: text('query') };
}

/** Lists the datasets in the settings file, and says whether each is published as it stands there. */
function datasetListPage(view: AdminView, site: Site): Page {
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
          {textLink(`${admin}/datasets/${name}`, title)}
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
    <p class="after-table">{buttonLink(`${admin}/new-dataset`, a.editor.add)}</p>,
  ]);
}
