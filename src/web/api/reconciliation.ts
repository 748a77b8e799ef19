// The JSON that a client of the Reconciliation API posts in the form fields `queries` and `extend`.
import { z } from 'zod';
import { refuse } from '../http/responses.ts';

const MAX_CELL_LENGTH = 4000;
const MAX_EXTENDED = 1000;
const MAX_LISTED = 100;
const MAX_VALUES_LENGTH = 5 * MAX_CELL_LENGTH;

const oneOrMore = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess((given) => [given ?? []].flat(), z.array(item).max(MAX_LISTED).default([]));
// One odd cell must not fail its whole batch.
const cell = z
  .union([z.string(), z.number(), z.boolean()])
  .nullish()
  .transform((value) => String(value ?? '').slice(0, MAX_CELL_LENGTH));
/** A cell that was reconciled against another service comes as that service's identifier and name. */
const entity = z.object({ id: cell, name: cell }).transform(({ id, name }) => [id, name]);
export const BATCH = z.record(
  z.string(),
  z.object({
    query: cell,
    type: oneOrMore(z.string()),
    type_strict: z.string().nullish(),
    limit: z.number().min(0).nullish(),
    // Values are limited, since each is compared with hundreds of records on the thread that all searches share.
    properties: oneOrMore(z.object({ pid: z.string(), v: oneOrMore(z.union([cell, entity])) })).refine(
      (all) =>
        all.flatMap(({ v }) => v).length <= MAX_LISTED &&
        all.flatMap(({ v }) => v.flat()).join('').length <= MAX_VALUES_LENGTH,
      `A query may have ${MAX_LISTED} values, with ${MAX_VALUES_LENGTH} characters in all`,
    ),
  }),
);
export const EXTENSION = z.object({
  ids: z.array(z.string()).max(MAX_EXTENDED),
  properties: z.array(z.object({ id: z.string() })).max(MAX_LISTED),
});

export function readJsonField<Content>(name: string, text: unknown, schema: z.ZodType<Content>): Content {
  let json: unknown;
  try {
    json = JSON.parse(String(text));
  } catch {
    refuse(400, `${name} is not JSON.`);
  }
  const { data, error } = schema.safeParse(json);
  return data ?? refuse(400, `${[name, ...(error?.issues[0]?.path ?? [])].join('.')}: ${error?.issues[0]?.message}.`);
}
