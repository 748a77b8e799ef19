import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { identifierKey } from '../../ark/normalise.ts';
import { PART } from '../../ark/parts.ts';
import type { Entry } from '../../catalogue/catalogue.ts';
import { marcFields } from '../../formats/marc.ts';
import { marcxmlWriter } from '../../formats/marcxml/writer.ts';
import { vocabularyOf } from '../../rdf/jsonld.ts';
import { serialiseAll } from '../../support/serialiser.ts';
import type { Web } from '../context.ts';
import { sendDocument } from '../http/caching.ts';
import { negotiate } from '../http/negotiate.ts';
import { DOCUMENTS, type DocumentForm, fillTemplate, idParameter, type Links } from '../links.ts';
import { recordPage } from '../pages/record.tsx';
import { sendPage } from '../pages/send-page.ts';
import { viewOf } from '../pages/view.ts';

/** The documents of records whose identifier is not one of our ARKs. */
export function recordRoutes(web: Web): Hono {
  const { catalogue } = web.live;
  return new Hono().get('/records', (c) =>
    catalogue.consistently(() => {
      const [id, format] = [idParameter(c.req.url), c.req.query('format')];
      if (!id) throw new HTTPException(400, { message: 'Give the identifier of a record, as in /records?id=IRI.' });
      const entry = catalogue.find(identifierKey(id));
      if (!entry) throw new HTTPException(404, { message: 'No record has this identifier.' });
      return format ? sendRecord(c, web, entry, negotiate(c, DOCUMENTS, format)) : redirectToRecord(c, web, entry);
    }),
  );
}

/** An identifier names a thing and not a document, so it answers 303 See Other. */
export function redirectToRecord(c: Context, { live, links }: Web, entry: Entry): Response {
  if (!entry.source) return tombstone(c, links, entry);
  const form = negotiate(c, DOCUMENTS, c.req.query('format'));
  live.usage.count('ark', entry.datasets);
  // The source's own system knows nothing of parts.
  const isElsewhere = form.name === 'html' && !entry.localId.includes(PART);
  const landingPage = isElsewhere && live.site.sources.find(({ name }) => name === entry.source)?.landingPage;
  return c.redirect(
    landingPage ? fillTemplate(landingPage, { id: entry.localId }) : links.document(entry.iri, form),
    303,
  );
}

export function sendRecord(c: Context, web: Web, entry: Entry, form: DocumentForm): Response {
  if (!entry.source) return tombstone(c, web.links, entry, form);
  c.header('Link', describesLink(entry.iri));
  web.live.usage.count(form.name === 'html' ? 'pages' : 'documents', entry.datasets);
  if (form.name === 'html') {
    const view = viewOf(c, web);
    return sendPage(c, view, recordPage(view, entry));
  }
  return sendDocument(c, documentOf(web, entry, form), form.mediaType);
}

export function describesLink(iri: string): string {
  return `<${encodeURI(iri).replaceAll('%25', '%')}>; rel="describes"`;
}

function documentOf(web: Web, entry: Entry, form: Exclude<DocumentForm, { name: 'html' }>): string {
  const { catalogue } = web.live;
  if (form.name === 'marcxml') {
    const view = catalogue.publicView(entry);
    if (!marcFields(view)) throw new HTTPException(404, { message: 'This record did not come from MARC.' });
    return serialiseAll(marcxmlWriter, [view]);
  }
  const triples = catalogue.triples(entry);
  const used = new Set(triples.map(([, predicate]) => predicate));
  const properties = form.name === 'jsonld' ? catalogue.properties().filter(({ iri }) => used.has(iri)) : [];
  return serialiseAll(form.serialiser(vocabularyOf(properties)), [triples]);
}

/** It shows no metadata, since that may be why the record was withdrawn. */
function tombstone(c: Context, links: Links, { iri, changedAt, successor }: Entry, form?: DocumentForm): Response {
  if (successor) {
    const own = links.arkPath(successor);
    const format = c.req.query('format');
    const address = own ? own + (format ? `?${new URLSearchParams({ format })}` : '') : new URL(successor).href;
    // Browsers would keep a 301 for ever, and the record can be reinstated.
    c.header('Cache-Control', 'no-cache');
    return c.redirect(own && form ? links.document(successor, form) : address, 301);
  }
  const message = `The record ${iri} was withdrawn on ${changedAt.slice(0, 10)}. Its identifier will not be reused.`;
  throw new HTTPException(410, { message });
}
