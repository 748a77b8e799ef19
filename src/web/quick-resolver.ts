// Crawlers and harvesters follow ARKs by the million, and building a Request, a Response and their Headers takes
// longer than finding the record. So the plainest requests are answered here, just as resolver.ts would answer them.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Catalogue } from '../catalogue/catalogue.ts';
import { serialiseAll } from '../serialiser.ts';
import { etagOf } from './caching.ts';
import type { Web } from './context.ts';
import { COMMON_HEADERS } from './headers.ts';
import { DOCUMENTS, type DocumentForm, RDF_OFFERS } from './links.ts';
import type { Observe } from './monitoring.ts';
import { acceptedOf, contentType } from './negotiate.ts';
import { describesLink } from './records.ts';

/** An ARK in its normal form, apart from the older label, with at most an extension. */
const PLAIN = /^\/ark:\/?([0-9b-df-hj-np-tv-xz]+\/[\w=~*+@$]{1,200})(?:\.(\w+))?$/;
// JSON-LD needs the model's names as well.
const QUICK_FORMS = new Map(RDF_OFFERS.filter(({ name }) => name !== 'jsonld').map((form) => [form.extension, form]));
const NO_VOCABULARY = new Map<string, string>();
const MAX_ACCEPTS = 200;
const CACHE_KB = 65_536;
const COMMON = COMMON_HEADERS.flat();

/** Gives whether it has answered. */
export type QuickResolver = (request: IncomingMessage, response: ServerResponse) => boolean;

export function quickResolver({ live, links }: Web, observe: Observe): QuickResolver {
  const { site, usage } = live;
  const hasLandingPages = site.sources.some(({ landingPage }) => landingPage);
  const formsByAccept = new Map<string, DocumentForm | undefined>();
  const reader = new Reader(site.data);
  live.onClose(() => reader.close());

  const redirect = (key: string, accept: string, response: ServerResponse): boolean => {
    if (formsByAccept.size > MAX_ACCEPTS) formsByAccept.clear();
    if (!formsByAccept.has(accept)) formsByAccept.set(accept, acceptedOf(accept, DOCUMENTS));
    const form = formsByAccept.get(accept);
    const datasets = form && !(form.name === 'html' && hasLandingPages) && reader.current().datasetsOf(key);
    if (!datasets) return false;
    usage.count('ark', datasets);
    const location = `${links.root}/${key}.${form.extension}`;
    response.writeHead(303, [...COMMON, 'Vary', 'Accept', 'Location', location, 'Content-Length', '0']).end();
    return true;
  };

  const document = (key: string, extension: string, response: ServerResponse): boolean => {
    const form = QUICK_FORMS.get(extension);
    const record = form && reader.current().shown(key, extension);
    if (!form || !record) return false;
    const body = Buffer.from(serialiseAll(form.serialiser(NO_VOCABULARY), [record.triples]));
    usage.count('documents', record.datasets);
    const headers = [...COMMON, 'Link', describesLink(record.iri), 'ETag', etagOf(body), 'Cache-Control', 'no-cache'];
    response.writeHead(200, [
      ...headers,
      'Content-Type',
      contentType(form.mediaType),
      'Content-Length',
      `${body.length}`,
    ]);
    response.end(body);
    return true;
  };

  return ({ method, url = '', headers }, response) => {
    const path = links.root && url.startsWith(`${links.root}/`) ? url.slice(links.root.length) : url;
    const [, ark, extension] = PLAIN.exec(path) ?? [];
    if (method !== 'GET' || !ark?.startsWith(`${site.ark.naan}/`) || headers['if-none-match']) return false;
    const started = performance.now();
    try {
      const key = `ark:${ark}`;
      if (!(extension ? document(key, extension, response) : redirect(key, headers.accept ?? '', response)))
        return false;
    } catch {
      // The routes will meet the same error, and tell it.
      return false;
    }
    observe(method, path, response.statusCode, performance.now() - started);
    return true;
  };
}

/** The requests that have arrived together are answered from one read transaction, which costs as much as a look-up. */
class Reader {
  readonly #data: string;
  #catalogue: Catalogue | undefined;
  #isHeld = false;

  constructor(data: string) {
    this.#data = data;
  }

  current(): Catalogue {
    if (!this.#catalogue) {
      this.#catalogue = new Catalogue(this.#data);
      this.#catalogue.database.exec(`PRAGMA cache_size = -${CACHE_KB}`);
    }
    const catalogue = this.#catalogue;
    if (!this.#isHeld) {
      this.#isHeld = true;
      setImmediate(() => {
        this.#isHeld = false;
        catalogue.release();
      });
      catalogue.hold();
    }
    return catalogue;
  }

  close(): void {
    this.#catalogue?.close();
  }
}
