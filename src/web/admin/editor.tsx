import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { Child } from 'hono/jsx';
import { SaxesParser } from 'saxes';
import { BROWSE } from '../../channels/search/search.ts';
import { ShownRecord } from '../../channels/shown-record.ts';
import type { DatasetFields } from '../../site/dataset-yaml.ts';
import type { Site } from '../../site/site.ts';
import { runSearch } from '../backends/search.ts';
import type { Web } from '../context.ts';
import type { Page } from '../pages/layout.tsx';
import { facts, notice, pageHead } from '../pages/parts/frame.tsx';
import { textLink } from '../pages/parts/links.tsx';
import { searchTips } from '../pages/search.tsx';
import { MAX_LENGTHS, mistakeIn } from './dataset-checks.ts';
import { type AdminView, adminPage, postForm } from './frame.tsx';

export interface Editor {
  /** This is the dataset's name in the settings file. A new dataset has none. */
  from: string | undefined;
  fields: DatasetFields;
  /** The version of the settings file when the form was opened, by which someone else's edit is noticed. */
  version: string;
  refusal?: string;
  conflict?: { current: DatasetFields | undefined };
}

const SHOWN = 3;

interface PreviewRecord {
  iri: string;
  label: string | null;
  elements: Map<string, string[]>;
}

type Preview = { total: number; records: PreviewRecord[] } | { mistake: string };

export function editorPage(view: AdminView, editor: Editor, preview: Preview | undefined): Page {
  const { a, links } = view;
  const { from, version, refusal, conflict } = editor;
  const title = from === undefined ? a.editor.add : a.editor.change(from);
  const path = from === undefined ? '/new-dataset' : `/datasets/${encodeURIComponent(from)}`;
  const content = [
    pageHead(title),
    refusal && notice(refusal, a.editor.notSaved),
    conflict && conflictNotice(view, conflict.current),
    <div class="dataset-editor">
      {postForm(view, path, controls(view, editor, preview), { version })}
      <section aria-labelledby="preview-title">
        <h2 id="preview-title">{a.editor.preview}</h2>
        <div id="records">{recordsOf(view, preview)}</div>
      </section>
    </div>,
  ];
  return adminPage(view, title, content, <script type="module" src={links.asset('admin.js')} />);
}

function controls(view: AdminView, { from, fields }: Editor, preview: Preview | undefined): Child {
  const { editor } = view.a;
  const field = (name: keyof DatasetFields, hint?: string, rows?: number): Child => {
    const required = name === 'name' || name === 'query';
    const common = { id: name, name, required, maxlength: MAX_LENGTHS[name], dir: 'auto' as const };
    const own = { ...common, ...(required && { spellcheck: false }), 'aria-describedby': hint && `${name}-hint` };
    return (
      <div class="field">
        <label for={name}>{editor.fields[name]}</label>
        {rows ? (
          <textarea {...own} rows={rows}>
            {fields[name]}
          </textarea>
        ) : (
          <input {...own} value={fields[name]} autocomplete="off" />
        )}
        {hint && <small id={`${name}-hint`}>{hint}</small>}
      </div>
    );
  };
  return [
    field('name', from === undefined ? editor.nameHint : editor.renameHint),
    field('title'),
    field('description', undefined, 3),
    field('query', editor.queryHint, 3),
    <p id="count" role="status" data-failed={editor.noAnswer}>
      {countOf(view, preview)}
    </p>,
    searchTips(view),
    // Preview comes first, so that Enter in a field publishes nothing.
    <div class="actions">
      <button type="submit" class="quiet" name="do" value="preview" formnovalidate>
        {editor.preview}
      </button>
      <button type="submit" name="do" value="save">
        {editor.save}
      </button>
    </div>,
    from !== undefined && (
      <details class="deletion">
        <summary>{editor.delete}</summary>
        <p class="note">{editor.deleteNote}</p>
        <button type="submit" class="quiet" name="do" value="delete" formnovalidate>
          {editor.deleteNow(from)}
        </button>
      </details>
    ),
  ];
}

function conflictNotice({ a: { editor } }: AdminView, current: DatasetFields | undefined): Child {
  const names = ['title', 'description', 'query'] as const;
  return (
    <div class="notice" role="alert">
      <p>
        <strong>{editor.notSaved}</strong> {editor.conflict} {current && editor.current}
      </p>
      {current && facts(names.map((name) => [editor.fields[name], current[name]]))}
    </div>
  );
}

function countOf({ t }: AdminView, preview: Preview | undefined): Child {
  if (!preview) return null;
  if (!('mistake' in preview)) return <strong>{t.records(preview.total)}</strong>;
  return (
    <span class="mistake" lang="en">
      {preview.mistake}
    </span>
  );
}

function recordsOf({ a, links }: AdminView, preview: Preview | undefined): Child {
  if (!preview || 'mistake' in preview || preview.records.length === 0) return <p class="note">{a.editor.noRecords}</p>;
  return [
    <p class="note">{a.editor.dublinCore}</p>,
    preview.records.map(({ iri, label, elements }) => (
      <article class="panel">
        {textLink(links.page(iri), label ?? iri)}
        <dl>
          {[...elements].map(([element, values]) => [
            <dt>{element}</dt>,
            values.map((value) => <dd dir="auto">{value}</dd>),
          ])}
        </dl>
      </article>
    )),
  ];
}

/** Returns the size and the first records that the dataset would have with the query in the form. */
export async function previewOf(c: Context, web: Web, site: Site, editor: Editor): Promise<Preview | undefined> {
  const { query } = editor.fields;
  if (!query) return undefined;
  const { catalogue } = web.live;
  const mistake = mistakeIn(site, editor.from, query, catalogue.setup().searchFields);
  if (mistake) return { mistake };
  try {
    const { total, items } = await runSearch(c, web, 'search', { ...BROWSE, text: query, offset: 0, limit: SHOWN });
    const records = catalogue.consistently(() =>
      items.flatMap(({ id, label }) => {
        const entry = web.entryOf(id);
        if (!entry?.source) return [];
        return { iri: id, label, elements: elementsOf(new ShownRecord(catalogue, entry).dublinCore()) };
      }),
    );
    return { total, records };
  } catch (error) {
    // An outage of search is shown in the preview too, since a dataset can be saved without search.
    if (error instanceof HTTPException) return { mistake: error.message };
    throw error;
  }
}

/** Reads the elements from the XML that harvesters get, so that the preview cannot differ from it. */
function elementsOf(xml: string): PreviewRecord['elements'] {
  const elements = new Map<string, string[]>();
  const parser = new SaxesParser();
  let text = '';
  parser.on('opentag', () => {
    text = '';
  });
  parser.on('text', (more) => {
    text += more;
  });
  parser.on('closetag', ({ name }) => {
    if (name.startsWith('dc:')) elements.set(name, [...(elements.get(name) ?? []), text]);
  });
  parser.write(xml).close();
  return elements;
}
