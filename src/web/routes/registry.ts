import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { Triple } from '../../rdf/terms.ts';
import { UserError } from '../../support/errors.ts';
import { serialiseAll } from '../../support/serialiser.ts';
import type { Web } from '../context.ts';
import { type RegistryEntry, registryOf, searchRegistry } from '../descriptions/registry.ts';
import { entryTriples, registryTriples } from '../descriptions/registry-dcat.ts';
import { tidied } from '../descriptions/statements.ts';
import { sendDocument } from '../http/caching.ts';
import { HTML_OFFER, JSON_OFFER, negotiate } from '../http/negotiate.ts';
import { RDF_OFFERS } from '../links.ts';
import { entryPage, registryPage } from '../pages/registry.tsx';
import { sendPage } from '../pages/send-page.ts';
import { viewOf } from '../pages/view.ts';

const OFFERS = [HTML_OFFER, JSON_OFFER, ...RDF_OFFERS];

export function registryRoutes(web: Web): Hono {
  const { live } = web;
  return new Hono()
    .get('/registry', (c) => {
      const form = negotiate(c, OFFERS, c.req.query('format'));
      const { entries, mistake } = found(registryOf(live), c.req.query('q') ?? '');
      if (form === HTML_OFFER) {
        const view = viewOf(c, web);
        return sendPage(c, view, registryPage(view, entries, mistake), mistake ? 400 : 200);
      }
      if (mistake) throw new HTTPException(400, { message: mistake });
      return sendData(c, form, entries, registryTriples(live.site, entries));
    })
    .get('/registry/:name', (c) => {
      const entry = registryOf(live).find(({ name }) => name === c.req.param('name'));
      if (!entry) throw new HTTPException(404, { message: 'There is no such source or service.' });
      const form = negotiate(c, OFFERS, c.req.query('format'));
      if (form !== HTML_OFFER) return sendData(c, form, entry, entryTriples(live.site, entry));
      const view = viewOf(c, web);
      return sendPage(c, view, entryPage(view, entry));
    });
}

/** For the sitemap. */
export function registryPaths({ live }: Web): string[] {
  return ['/registry', ...registryOf(live).map(({ name }) => `/registry/${name}`)];
}

function found(entries: RegistryEntry[], query: string): { entries: RegistryEntry[]; mistake?: string } {
  try {
    return { entries: searchRegistry(entries, query) };
  } catch (error) {
    if (error instanceof UserError) return { entries: [], mistake: error.message };
    throw error;
  }
}

function sendData(c: Context, form: (typeof OFFERS)[number], json: object, triples: Triple[]): Response {
  const body =
    'serialiser' in form ? serialiseAll(form.serialiser(new Map()), [tidied(triples)]) : JSON.stringify(json);
  return sendDocument(c, body, form.mediaType);
}
