import { type Context, Hono } from 'hono';
import { modelsOf } from '../../catalogue/models.ts';
import { GENERATORS } from '../../model/generate/generators.ts';
import type { Model } from '../../model/model.ts';
import type { Web } from '../context.ts';
import { sendDocument } from '../http/documents.ts';
import { refuse } from '../http/errors.ts';
import { HTML_OFFER, negotiate } from '../http/negotiate.ts';
import { MODEL_FILES, modelPage } from '../pages/model.tsx';
import { showPage } from '../pages/send-page.ts';

/** Describes the models. These routes come last, since a model's own terms may be at any free path of the site. */
export function modelRoutes(web: Web): Hono {
  const { catalogue, site } = web.live;
  const withTerm = (iri: string): Model[] =>
    modelsOf(catalogue.setup()).filter((model) =>
      termsOf(model).some((term) => URL.parse(term)?.href.split('#')[0] === URL.parse(iri)?.href),
    );
  return new Hono()
    .get('/model', (c) => {
      const name = c.req.query('name');
      return describe(
        c,
        web,
        modelsOf(catalogue.setup()).filter((model) => (name ?? model.name) === model.name),
      );
    })
    .get('*', (c, next) => {
      const models = withTerm(site.baseUrl + c.req.path);
      return models.length > 0 ? describe(c, web, models) : next();
    });
}

function describe(c: Context, web: Web, models: Model[]): Response {
  const form = negotiate(c, [HTML_OFFER, ...MODEL_FILES]);
  if (form.name === 'html') return showPage(c, web, (view) => modelPage(view, models));
  if (!models[0]) refuse(404, 'No such model has been published.');
  // The SHACL of several models can be joined. The other formats describe one model, which the page's links name.
  const described = form.name === 'shacl' ? models : [models[0]];
  return sendDocument(c, described.map(GENERATORS[form.name]).join('\n'), form.mediaType);
}

function termsOf({ shapes }: Model): string[] {
  return shapes
    .flatMap(({ fields }) => fields.filter(({ internal }) => !internal))
    .flatMap(({ iri, fixed }) => (typeof fixed === 'string' ? [iri, fixed] : [iri]));
}
