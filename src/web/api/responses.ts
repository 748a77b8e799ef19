import { LOADINGS } from '../descriptions/registry.ts';

export type Schema = Record<string, unknown>;

export const string: Schema = { type: 'string' };
export const integer: Schema = { type: 'integer' };

export function array(items: Schema): Schema {
  return { type: 'array', items };
}

export function object(required: Record<string, Schema>, optional: Record<string, Schema> = {}): Schema {
  return { type: 'object', properties: { ...required, ...optional }, required: Object.keys(required) };
}

export function named(name: string): Schema {
  return { $ref: `#/components/schemas/${name}` };
}

function byName(description: string, values: Schema): Schema {
  return { type: 'object', description, additionalProperties: values };
}

const stringOrNull: Schema = { type: ['string', 'null'] };

export const SCHEMAS: Record<string, Schema> = {
  Results: object({
    total: integer,
    items: array(named('Item')),
    facets: byName('By field, and `dataset`', array(object({ value: string, label: string, count: integer }))),
    years: array(object({ count: integer }, { from: integer, to: integer })),
    estimated: { type: 'boolean', description: 'Whether the counts of facets and years come from a sample' },
    next: { ...stringOrNull, description: 'The path of the next page' },
  }),
  Heading: object({
    labels: array(string),
    fields: { ...array(string), description: 'In which it stands' },
    links: { ...array(string), description: 'Other identifiers of it' },
    namesakes: { ...integer, description: 'How many records have its label, whatever they link it to' },
  }),
  Item: object({
    id: string,
    label: stringOrNull,
    source: { ...string, description: 'The name of its source in the registry' },
    fields: byName('The fields that the model marks as stored', array(string)),
    highlights: array(
      object({
        field: string,
        text: string,
        marks: { ...array(array(integer)), description: 'The start and end of each match, in UTF-16 units' },
      }),
    ),
  }),
  Dataset: object(
    {
      id: string,
      name: string,
      title: string,
      license: { ...string, description: 'The first of `licenses`' },
      licenses: { ...array(string), description: 'The licences of its members, the commonest first' },
      records: integer,
      dumps: array(named('Dump')),
    },
    { description: string, query: string, issued: string, modified: string },
  ),
  Dump: object({
    name: string,
    url: string,
    format: string,
    mediaType: string,
    bytes: integer,
    sha256: string,
    modified: string,
  }),
  SavedQuery: object(
    {
      name: string,
      title: string,
      parameters: array(object({ name: string, type: string }, { default: string, description: string })),
    },
    { description: string },
  ),
  Rows: array(byName('By variable; null where it is unbound', { type: ['string', 'number', 'boolean', 'null'] })),
  SparqlResults: object(
    { head: object({}, { vars: array(string) }) },
    { boolean: { type: 'boolean' }, results: object({ bindings: array({ type: 'object' }) }) },
  ),
  Health: object({
    status: { enum: ['starting', 'ok', 'degraded'] },
    generation: integer,
    records: integer,
    channels: byName('By channel', object({ state: string, generation: { type: ['integer', 'null'] } })),
  }),
  Named: object({ id: string, name: string }, { description: string }),
  Manifest: object({
    versions: array(string),
    name: string,
    identifierSpace: string,
    schemaSpace: string,
    defaultTypes: array(named('Named')),
  }),
  Candidates: byName('By the key of each query', object({ result: array(named('Candidate')) })),
  Candidate: object(
    { id: string, name: string, score: integer, match: { type: 'boolean' }, type: array(named('Named')) },
    { description: string },
  ),
  Columns: object({
    meta: array(named('Named')),
    rows: byName('By record', byName('By property', array(object({ str: string })))),
  }),
};

const ALWAYS = { id: string, name: string, title: string, keywords: array(string) };
const OPTIONAL = { description: string, homepage: string, publisher: string, license: string };

/** For OpenAPI. */
export const REGISTRY_ENTRY: Schema = {
  oneOf: [
    object(
      {
        kind: { const: 'source' },
        ...ALWAYS,
        licenses: array(string),
        loadedFrom: array({ enum: LOADINGS }),
        records: integer,
        dataset: string,
      },
      { ...OPTIONAL, modified: string },
    ),
    object({ kind: { const: 'service' }, ...ALWAYS, url: string, protocol: string }, OPTIONAL),
  ],
};
