import type { Child } from 'hono/jsx';
import type { DatasetFields } from '../../../site/dataset-yaml.ts';
import { MAX_LENGTHS } from '../../admin/dataset-checks.ts';
import type { Preview } from '../../admin/preview.ts';
import type { Page } from '../layout.tsx';
import { facts, notice, pageHead } from '../parts/frame.tsx';
import { searchTips } from '../search.tsx';
import { type AdminView, adminPage, postForm } from './frame.tsx';

export interface Editor {
  /** This is the dataset's name in the settings file. A new dataset has none. */
  from: string | undefined;
  fields: DatasetFields;
  /** This is the version of the settings file when the form was opened, so that another's edit is noticed. */
  version: string;
  refusal?: string;
  conflict?: { current: DatasetFields | undefined };
}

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
        <a href={links.page(iri)} dir="auto">
          {label ?? iri}
        </a>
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
