import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import { jsonld, ntriples, SYNTAXES, turtle } from '../../rdf/syntaxes.ts';
import { expandName, type Literal, RDF_TYPE, type Triple, XSD } from '../../rdf/terms.ts';
import { serialiseAll } from '../../support/serialiser.ts';
import type { Web } from '../context.ts';
import type { Offer } from '../http/negotiate.ts';
import { refuse, sendDocument } from '../http/responses.ts';
import { type Matches, matchPattern, POSITIONS, pageOf, patternOf } from './pattern.ts';

const PAGE_SIZE = 100;

interface FragmentFormat extends Offer {
  write(data: Triple[], controls: Triple[], graph: string): string;
}

/** The formats with named graphs come first, since in the others a client cannot tell the controls from the data. */
export const FRAGMENT_FORMATS: FragmentFormat[] = [
  {
    name: 'trig',
    mediaType: 'application/trig',
    write: (data, controls, graph) => `${serialiseAll(turtle, [data])}\n<${graph}> {${turtle.write(controls)}}\n`,
  },
  {
    name: 'nquads',
    mediaType: 'application/n-quads',
    extension: 'nq',
    write: (data, controls, graph) =>
      ntriples.write(data) + ntriples.write(controls).replace(/\.\n/g, () => `<${graph}> .\n`),
  },
  {
    ...SYNTAXES.jsonld,
    name: 'jsonld',
    write(data: Triple[], controls: Triple[], graph: string): string {
      const { head, separator, tail, write } = jsonld(new Map());
      const metadata = `{"@id":"${graph}","@graph":[\n${write(controls)}\n]}`;
      return head + [write(data), metadata].filter(Boolean).join(separator) + tail;
    },
  },
  { ...SYNTAXES.turtle, name: 'turtle', write: (data, controls) => serialiseAll(turtle, [data, controls]) },
  { ...SYNTAXES.ntriples, name: 'ntriples', write: (data, controls) => serialiseAll(ntriples, [data, controls]) },
];

/** Sends one page of a Triple Pattern Fragment. */
export async function sendFragment(c: Context, web: Web, format: FragmentFormat): Promise<Response> {
  const address = addressOf(c, web);
  const parameters = new URL(c.req.url).searchParams;
  const page = pageOf(parameters);
  const size = Math.min(PAGE_SIZE, web.live.site.sparql.maxResults);
  const matches = await matchPattern(c, web, patternOf(parameters), page, size);
  // A publish shifts the pages, and a client that read on would miss or repeat triples without knowing.
  if ((parameters.get('generation') ?? matches.generation) !== matches.generation) {
    refuse(410, 'The data has changed since the page before. Start again at the first.');
  }
  const controls = controlsOf(address, matches, page, size);
  return sendDocument(c, format.write(matches.triples, controls, address.graph), format.mediaType);
}

const PROXY_HEADERS = ['Forwarded', 'X-Forwarded-For', 'X-Forwarded-Host', 'X-Forwarded-Proto', 'X-Real-IP', 'Via'];
const PLAIN_HOST = /^([\w.-]+|\[[\da-f:]+\])(:\d+)?$/;
/** No RDF syntax allows these characters in an IRI. */
const UNWRITABLE = /[^!-~]|[<>"{}|^`\\#]/gu;

interface Address {
  /** The address of `/fragments` as the client knows it. */
  endpoint: string;
  /** The exact URL that the client asked for, since it looks for the page's links under that subject. */
  requested: string;
  /** The name of the graph in which the page describes itself. */
  graph: string;
}

function addressOf(c: Context, web: Web): Address {
  const url = new URL(c.req.url);
  // `c.req.url` has been normalised: an apostrophe has become %27.
  const target = (c.env as HttpBindings | undefined)?.incoming?.url ?? c.req.url;
  const query = (/\?.*/s.exec(target)?.[0] ?? '').replace(UNWRITABLE, encodeURIComponent);
  try {
    decodeURIComponent(query);
  } catch {
    refuse(400, 'The parameters must be percent-encoded UTF-8.');
  }
  const { baseUrl } = web.live.site;
  const endpoint = isDirect(c, url, new URL(baseUrl)) ? url.origin + url.pathname : `${baseUrl}/fragments`;
  return { endpoint, requested: endpoint + query, graph: `${endpoint}${query}#metadata` };
}

/**
 * Says whether the client came without a proxy, under another name than `baseUrl`, as in a trial. A proxy's headers
 * are never used, since a client could put anything in them, and a cache would not tell the answers apart.
 */
function isDirect(c: Context, { host, hostname, port }: URL, base: URL): boolean {
  if (PROXY_HEADERS.some((name) => c.req.header(name) !== undefined) || !PLAIN_HOST.test(host)) return false;
  // A proxy that keeps the host may drop its port, or spell it out.
  return hostname !== base.hostname || !['', base.port || '443'].includes(port);
}

const hydra = (name: string): string => `http://www.w3.org/ns/hydra/core#${name}`;
const integer = (value: number): Literal => ({ text: String(value), datatype: `${XSD}integer` });

/** Returns what a page says about itself: its count, its neighbours, and the form that leads to any other fragment. */
function controlsOf(address: Address, { total, generation }: Matches, page: number, pageSize: number): Triple[] {
  const { endpoint, requested } = address;
  const [dataset, form] = [`${endpoint}#dataset`, `${endpoint}#form`];
  const link = (relation: string, number: number): Triple => {
    const parameters = new URL(requested).searchParams;
    for (const name of ['page', 'generation']) parameters.delete(name);
    if (number > 1) {
      parameters.append('page', String(number));
      parameters.append('generation', generation);
    }
    return [requested, hydra(relation), parameters.size > 0 ? `${endpoint}?${parameters}` : endpoint];
  };
  return [
    // Comunica recognises the metadata graph by its topic, which must have the requested page as a subset.
    [address.graph, expandName('foaf:primaryTopic'), dataset],
    [requested, RDF_TYPE, hydra('PartialCollectionView')],
    [requested, expandName('dct:source'), dataset],
    [requested, expandName('void:triples'), integer(total)],
    [requested, hydra('totalItems'), integer(total)],
    [requested, hydra('itemsPerPage'), integer(pageSize)],
    link('first', 1),
    ...(page > 1 ? [link('previous', page - 1)] : []),
    ...(page * pageSize < total ? [link('next', page + 1)] : []),
    [dataset, RDF_TYPE, expandName('void:Dataset')],
    [dataset, RDF_TYPE, hydra('Collection')],
    [dataset, expandName('void:subset'), requested],
    [dataset, hydra('search'), form],
    [form, hydra('template'), { text: `${endpoint}{?${POSITIONS.join(',')}}` }],
    [form, hydra('variableRepresentation'), hydra('ExplicitRepresentation')],
    ...POSITIONS.map((name): Triple => [form, hydra('mapping'), `${endpoint}#${name}`]),
    ...POSITIONS.flatMap((name): Triple[] => [
      [`${endpoint}#${name}`, hydra('variable'), { text: name }],
      [`${endpoint}#${name}`, hydra('property'), expandName(`rdf:${name}`)],
    ]),
  ];
}
