import { z } from 'zod';
import { ENV_REFERENCE, isDatabaseAddress } from './secrets.ts';
import { group, text } from './values.ts';

export interface Query {
  query: string;
  children: Record<string, ChildQuery>;
}

interface ChildQuery extends Query {
  /** Its own columns, each with the column of its parent that it must equal. */
  on: Record<string, string>;
}

export interface SqlSettings extends Query {
  file?: string;
  url?: string;
}

const ON = 'must pair a column of this query with one of its parent, such as { object_id: id }';
const SELECT = 'must be a SELECT query';

const query = z.string({ error: SELECT }).trim().min(1, SELECT);

const children: z.ZodType<Query['children']> = z
  .record(
    text,
    z.lazy(() => child),
    'must hold the names of child queries, indented below it',
  )
  .default({});

const child = group({
  query,
  on: z.record(text, z.string({ error: ON }), ON).refine((pairs) => Object.keys(pairs).length > 0, ON),
  children,
});

function hasPassword(address: string): boolean {
  const { password, searchParams } = new URL(address);
  return password !== '' || searchParams.has('password');
}

export const sqlSettings: z.ZodType<SqlSettings> = group({
  file: text
    .refine((path) => !path.includes('://'), 'must be the path of an SQLite file. Give PostgreSQL as url')
    .optional(),
  url: text
    .refine(
      (value) => ENV_REFERENCE.test(value) || (isDatabaseAddress(value) && !hasPassword(value)),
      'must be env:NAME, or an address such as postgresql://user@host/database without a password in it',
    )
    .optional(),
  query,
  children,
}).refine(({ file, url }) => !file !== !url, 'must have either file, for SQLite, or url, for PostgreSQL');
