import { type Context, Hono } from 'hono';
import type { Triple } from '../../rdf/terms.ts';
import { UserError } from '../../support/errors.ts';
import { REGISTRY, readParameters } from '../api/parameters.ts';
import type { RegistryEntry } from '../api/responses.ts';
import type { Web } from '../context.ts';
import { entryTriples, registryOf, registryTriples, searchRegistry } from '../descriptions/registry.ts';
import { groupedBySubject } from '../descriptions/statements.ts';
import { sendJson, sendTriples } from '../http/documents.ts';
import { refuse } from '../http/errors.ts';
import { HTML_OFFER, JSON_OFFER, negotiate } from '../http/negotiate.ts';
import { RDF_OFFERS } from '../links.ts';
import { entryPage, registryPage } from '../pages/registry.tsx';
import { showPage } from '../pages/send-page.ts';

const OFFERS = [HTML_OFFER, JSON_OFFER, ...RDF_OFFERS];

export function registryRoutes(web: Web): Hono {
  const { live } = web;
  return new Hono()
    .get('/registry', (c) => {
      const form = negotiate(c, OFFERS);
      const { q = '' } = readParameters(REGISTRY, new URL(c.req.url).searchParams);
      const { entries, mistake } = found(registryOf(live), q);
      if (form === HTML_OFFER)
        return showPage(c, web, (view) => registryPage(view, entries, mistake), mistake ? 400 : 200);
      if (mistake) refuse(400, mistake);
      return sendData(c, form, entries, registryTriples(live.site, entries));
    })
    .get('/registry/:name', (c) => {
      const entry = registryOf(live).find(({ name }) => name === c.req.param('name'));
      if (!entry) refuse(404, 'There is no such source or service.');
      const form = negotiate(c, OFFERS);
      if (form !== HTML_OFFER) return sendData(c, form, entry, entryTriples(live.site, entry));
      return showPage(c, web, (view) => entryPage(view, entry));
    });
}

/** Lists the registry's pages for the sitemap. */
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
  return 'serialiser' in form ? sendTriples(c, form, groupedBySubject(triples)) : sendJson(c, json);
}
