import { z } from 'zod';
import { isRemoteAddress } from './secrets.ts';
import { count, flag, group, list, number, text } from './values.ts';

const SELECTOR = 'must be a CSS selector, in quotes if it begins with # or [';
const FIELDS = 'must hold the names of fields and their selectors, indented below it';
const ADDRESS = 'must be a web address without a password in it';

const selector = z.string({ error: SELECTOR }).trim().min(1, SELECTOR);

// YAML takes `title: #name` for a comment. A setting that is there but empty must not pass for one that is left out.
const hasNoEmptySelector = (settings: object): boolean =>
  !Object.entries(settings).some(
    ([name, value]) => value === undefined && ['select', 'records', 'follow', 'details'].includes(name),
  );
const EMPTY = 'has an empty selector. Put one that begins with # in quotes';

const withSelectors = <Output>(schema: z.ZodType<Output>): z.ZodType<Output> =>
  z
    .unknown()
    .refine((value) => hasNoEmptySelector(value ?? {}), EMPTY)
    .pipe(schema);

/** A field without `select` reads the record's own element. */
const field = z.preprocess(
  (value) => (typeof value === 'object' ? value : { select: value }),
  withSelectors(
    group({ select: selector.optional(), attribute: text.toLowerCase().optional(), html: flag.default(false) }).refine(
      ({ attribute, html }) => !(attribute && html),
      'must have either attribute or html, not both',
    ),
  ),
);

const selectors = list.pipe(z.array(selector)).default([]);

export const htmlSettings = withSelectors(
  group({
    start: z
      .union([text.transform((one) => [one]), z.array(text)], 'must be a web address or a list of them')
      .pipe(z.array(text.refine(isRemoteAddress, ADDRESS)).min(1, ADDRESS)),
    follow: selectors,
    details: selectors,
    records: selector.optional(),
    fields: z.record(text, field, FIELDS).refine((fields) => Object.keys(fields).length > 0, FIELDS),
    delay: number(0, 3600, 'seconds').default(1),
    maxPages: count(1, 1_000_000, 'pages').default(10_000),
    maxSize: number(0.01, 100, 'megabytes').default(10),
  }),
);

export type HtmlSettings = z.output<typeof htmlSettings>;
export type HtmlField = z.output<typeof field>;
