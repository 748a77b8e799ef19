import { array, integer, object, type Schema, string } from '../openapi-schemas.ts';
import { LOADINGS } from './entries.ts';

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
