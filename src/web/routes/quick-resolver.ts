// Crawlers and harvesters follow ARKs by the million, and building a Request, a Response and their Headers takes
// longer than finding the record. So the plainest requests are answered here, just as resolver.ts would answer them.
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { serialiseAll } from '../../support/serialiser.ts';
import type { Web } from '../context.ts';
import { etagOf } from '../http/caching.ts';
import { COMMON_HEADERS } from '../http/headers.ts';
import { acceptedOf, contentType } from '../http/negotiate.ts';
import { DOCUMENTS, type DocumentForm, RDF_OFFERS } from '../links.ts';
import type { Observe } from './monitoring.ts';
import { describesLink } from './records.ts';

/** An ARK in its normal form, apart from the older label, with at most an extension. */
const PLAIN = /^\/ark:\/?([0-9b-df-hj-np-tv-xz]+\/[\w=~*+@$]{1,200})(?:\.(\w+))?$/;
// JSON-LD needs the model's names as well.
const QUICK_FORMS = new Map(RDF_OFFERS.filter(({ name }) => name !== 'jsonld').map((form) => [form.extension, form]));
const NO_VOCABULARY = new Map<string, string>();
const MAX_ACCEPTS = 200;
const CACHE_KB = 65_536;
const COMMON = COMMON_HEADERS.flat();

/** Answers a request, or leaves it to `otherwise`. */
export type QuickResolver = (request: IncomingMessage, response: ServerResponse, otherwise: RequestListener) => void;

interface Waiting {
  request: IncomingMessage;
  response: ServerResponse;
  otherwise: RequestListener;
  path: string;
  key: string;
  extension: string | undefined;
  started: number;
}

interface Answer {
  status: 200 | 303;
  headers: string[];
  body?: Buffer;
}

export function quickResolver({ live, links }: Web, observe: Observe): QuickResolver {
  const { site, usage } = live;
  const hasLandingPages = site.sources.some(({ landingPage }) => landingPage);
  const formsByAccept = new Map<string, DocumentForm | undefined>();
  const waiting: Waiting[] = [];

  const redirect = (key: string, accept: string = ''): Answer | undefined => {
    if (formsByAccept.size > MAX_ACCEPTS) formsByAccept.clear();
    if (!formsByAccept.has(accept)) formsByAccept.set(accept, acceptedOf(accept, DOCUMENTS));
    const form = formsByAccept.get(accept);
    const datasets = form && !(form.name === 'html' && hasLandingPages) && live.catalogue.datasetsOf(key);
    if (!datasets) return undefined;
    usage.count('ark', datasets);
    return { status: 303, headers: ['Vary', 'Accept', 'Location', `${links.root}/${key}.${form.extension}`] };
  };

  const document = (key: string, extension: string): Answer | undefined => {
    const form = QUICK_FORMS.get(extension);
    const record = form && live.catalogue.shown(key, extension);
    if (!form || !record) return undefined;
    const body = Buffer.from(serialiseAll(form.serialiser(NO_VOCABULARY), [record.triples]));
    usage.count('documents', record.datasets);
    const labels = ['Link', describesLink(record.iri), 'ETag', etagOf(body), 'Cache-Control', 'no-cache'];
    return { status: 200, headers: [...labels, 'Content-Type', contentType(form.mediaType)], body };
  };

  // Requests that arrive together share one read transaction, which costs as much as a look-up.
  const answerAll = (): void => {
    const all = waiting.splice(0);
    let answers: (Answer | undefined)[] = [];
    try {
      answers = live.catalogue.consistently(() =>
        all.map(({ key, extension, request }) =>
          extension ? document(key, extension) : redirect(key, request.headers.accept),
        ),
      );
    } catch {
      // The routes will meet the same error, and tell it.
    }
    for (const [index, { request, response, otherwise, path, started }] of all.entries()) {
      const answer = answers[index];
      if (answer) {
        const { status, headers, body } = answer;
        response.writeHead(status, [...COMMON, ...headers, 'Content-Length', `${body?.length ?? 0}`]).end(body);
        observe('GET', path, status, performance.now() - started);
      } else otherwise(request, response);
    }
  };

  live.catalogue.database.exec(`PRAGMA cache_size = -${CACHE_KB}`);
  return (request, response, otherwise) => {
    const { method, url = '', headers } = request;
    const path = links.root && url.startsWith(`${links.root}/`) ? url.slice(links.root.length) : url;
    const [, ark, extension] = PLAIN.exec(path) ?? [];
    const isPlain = method === 'GET' && ark?.startsWith(`${site.ark.naan}/`) && !headers['if-none-match'];
    if (!isPlain) return otherwise(request, response);
    const started = performance.now();
    if (waiting.push({ request, response, otherwise, path, key: `ark:${ark}`, extension, started }) === 1)
      setImmediate(answerAll);
  };
}
