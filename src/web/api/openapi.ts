// The description of every route that answers in JSON, with this site's own facets and saved queries.
import { facetFieldsOf } from '../../channels/search/facets.ts';
import type { Parameter, ParameterType } from '../../site/content/saved-query.ts';
import { VERSION } from '../../support/package.ts';
import type { Web } from '../context.ts';
import { workingQueries } from '../routes/saved-queries.ts';
import { FACET, MAX_LIMIT, ORDERS, PAGE_SIZE } from './parameters.ts';
import { array, integer, named, object, REGISTRY_ENTRY, SCHEMAS, type Schema, string } from './responses.ts';

const PARAMETER_SCHEMAS: Record<ParameterType, Schema> = {
  text: string,
  integer,
  decimal: { type: 'number' },
  boolean: { type: 'boolean' },
  year: integer,
  date: { type: 'string', format: 'date' },
  iri: { type: 'string', format: 'iri' },
};
const PROBLEM = {
  description: 'A message that names the cause: 400 for a mistake, 404, 429 past the rate limit, 500 past another, 503',
  content: { 'text/plain': { schema: string }, 'application/json': { schema: object({ error: string }) } },
};
const SPARQL_JSON = 'application/sparql-results+json';

function parameter(name: string, description: string, schema: Schema = string, required: boolean = false): object {
  return { name, in: 'query', description, schema, ...(required && { required }) };
}

function inPath(name: string): object {
  return { name, in: 'path', required: true, schema: string };
}

/** `statuses` are those that come with the answer. */
function operation(
  id: string,
  summary: string,
  parameters: object[],
  answers: Record<string, Schema>,
  statuses: number[] = [200],
): object {
  const content = Object.fromEntries(Object.entries(answers).map(([type, schema]) => [type, { schema }]));
  return {
    operationId: id,
    summary,
    parameters,
    responses: {
      ...Object.fromEntries(statuses.map((status) => [status, { description: 'The answer', content }])),
      default: PROBLEM,
    },
  };
}

function get(id: string, summary: string, parameters: object[], schema: Schema, hasCsv: boolean = false): object {
  return {
    get: operation(id, summary, parameters, { 'application/json': schema, ...(hasCsv && { 'text/csv': string }) }),
  };
}

function form(fields: Record<string, Schema>): object {
  const schema = { type: 'object', properties: fields };
  return { requestBody: { required: true, content: { 'application/x-www-form-urlencoded': { schema } } } };
}

export function openApiOf(web: Web, hasToken: boolean): object {
  const { site } = web.live;
  return {
    openapi: '3.1.0',
    info: {
      title: site.name,
      version: VERSION,
      description: 'Send `Accept: application/json`, or add `format=json`: several of these addresses are pages too.',
      license: { name: 'The licence of the data', url: site.license },
      ...(site.contact && { contact: { email: site.contact } }),
    },
    servers: [{ url: site.baseUrl }],
    paths: { ...cataloguePaths(web), ...queryPaths(web), ...RECONCILIATION, ...(hasToken && CHANGES) },
    components: {
      schemas: SCHEMAS,
      ...(hasToken && { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } }),
    },
  };
}

function cataloguePaths({ live }: Web): object {
  const facets = [{ name: 'dataset', label: 'Dataset' }, ...facetFieldsOf(live.catalogue.setup())];
  const search = [
    parameter('q', 'Words, "a phrase", field:word, year:1600..1699, AND, OR, NOT'),
    ...facets.map(({ name, label }) =>
      parameter(FACET + name, `${label}: values that a record must have`, array(string)),
    ),
    parameter('from', 'The first year', integer),
    parameter('to', 'The last year', integer),
    parameter('sort', 'The order', { ...string, enum: ORDERS, default: ORDERS[0] }),
    parameter('offset', 'How many results to skip', { ...integer, minimum: 0, default: 0 }),
    parameter('limit', 'How many to give. CSV has them all.', {
      ...integer,
      minimum: 1,
      maximum: MAX_LIMIT,
      default: PAGE_SIZE,
    }),
  ];
  const heading = [parameter('id', 'The IRI of the heading'), parameter('name', 'Or else its text')];
  const health = { 'application/json': named('Health') };
  const record = [
    parameter('id', 'Its identifier', string, true),
    parameter('format', 'The format', { const: 'jsonld' }, true),
  ];
  return {
    '/search': get('search', 'Search the records', search, named('Results'), true),
    '/headings': get(
      'heading',
      'The records that name a person, subject or place',
      [...heading, ...search],
      { allOf: [named('Results'), object({ heading: named('Heading') })] },
      true,
    ),
    '/records': { get: operation('record', 'One record', record, { 'application/ld+json': { type: 'object' } }) },
    '/datasets': get('datasets', 'All datasets', [], array(named('Dataset'))),
    '/datasets/{name}': get('dataset', 'One dataset, with its dumps', [inPath('name')], named('Dataset')),
    '/registry': get('registry', 'The sources and services', [parameter('q', 'A search')], array(REGISTRY_ENTRY)),
    '/registry/{name}': get('registryEntry', 'One source or service', [inPath('name')], REGISTRY_ENTRY),
    '/health': { get: operation('health', 'The state of each channel; 503 during start-up', [], health, [200, 503]) },
    '/openapi.json': get('openapi', 'This description', [], { type: 'object' }),
  };
}

function queryPaths(web: Web): object {
  const own = ({ name, type, description = '', default: otherwise }: Parameter): object => {
    const isText = PARAMETER_SCHEMAS[type].type === 'string';
    const value =
      otherwise === undefined || isText ? otherwise : type === 'boolean' ? /true/i.test(otherwise) : Number(otherwise);
    return parameter(name, description, { ...PARAMETER_SCHEMAS[type], default: value }, otherwise === undefined);
  };
  const saved = workingQueries(web).map(({ name, title = name, parameters }) => [
    `/queries/${name}`,
    get(`query-${name}`, title, parameters.map(own), named('Rows'), true),
  ]);
  const results = { [SPARQL_JSON]: named('SparqlResults') };
  return {
    '/queries': get('queries', 'The saved queries', [], array(named('SavedQuery'))),
    ...Object.fromEntries(saved),
    '/sparql': {
      get: operation('sparql', 'A SPARQL query', [parameter('query', 'SELECT or ASK', string, true)], results),
      post: { ...operation('sparqlPost', 'A long SPARQL query', [], results), ...form({ query: string }) },
    },
  };
}

const SUGGEST = [parameter('prefix', 'What has been typed'), parameter('cursor', 'How many to skip', integer)];
const RECONCILED = { 'application/json': { anyOf: [named('Candidates'), named('Columns')] } };

const RECONCILIATION = {
  '/reconcile': {
    get: operation('manifest', 'The manifest of the Reconciliation API 0.2', [], {
      'application/json': named('Manifest'),
    }),
    post: {
      ...operation('reconcile', 'Match a batch, or fetch columns', [], RECONCILED),
      ...form({ queries: string, extend: string }),
    },
  },
  '/reconcile/suggest/{kind}': get(
    'suggest',
    'Complete a record, type or property',
    [{ ...inPath('kind'), schema: { enum: ['entity', 'type', 'property'] } }, ...SUGGEST],
    object({ result: array(named('Named')) }),
  ),
  '/reconcile/properties': get('properties', 'The columns on offer', [], object({ properties: array(named('Named')) })),
};

function change(id: string, summary: string, parameters: object[], statuses?: number[]): object {
  const outcome = { 'application/json': { type: 'object' } };
  return { ...operation(id, summary, [inPath('name'), ...parameters], outcome, statuses), security: [{ token: [] }] };
}

const CHANGES = {
  '/sources/{name}': { get: change('source', 'The state and result of the last harvest', []) },
  '/sources/{name}/harvest': {
    post: change(
      'harvest',
      'Load what is new; 202 if that goes on',
      [
        parameter('full', 'Withdraw what is absent', { type: 'boolean' }),
        parameter('confirm', 'Go ahead with a large loss: the code from the 409, or true', { type: 'string' }),
      ],
      [200, 202],
    ),
  },
  '/sources/{name}/records/{id}': {
    put: {
      ...change('putRecord', 'Publish one record; 201 if it is new', [inPath('id')], [200, 201]),
      requestBody: { required: true, content: { '*/*': {} } },
    },
    delete: change('deleteRecord', 'Take a record out of the source', [inPath('id')]),
  },
};
