import { z } from 'zod';
import { BETANUMERIC, isNaan } from '../ark/normalise.ts';
import { READERS, type ReaderName } from '../formats/formats.ts';
import { LANGUAGES } from '../languages.ts';
import { europeanaRights, NOT_ON_LIST } from '../model/outputs/europeana.ts';
import { isIri } from '../rdf/iri.ts';
import { DEFAULT_MINTER } from './defaults.ts';
import { ENV_REFERENCE, isRemoteAddress } from './secrets.ts';

// Every YAML value arrives as text, so that a NAAN keeps its leading zeros.
const text = z.string({ error: 'must be one piece of text, not a list or a group of settings' });
const flag = z.stringbool({ error: 'must be true or false' });
const list = z.union([text.transform((one) => [one]), z.array(text)], { error: 'must be a name or a list of names' });

function number(least: number, most: number, unit: string, form: RegExp = /^\d+(\.\d\d?)?$/): z.ZodType<number> {
  const error = `must be a number of ${unit} from ${least} to ${most}, in digits alone`;
  // By its form first, or the 1.000 that means a thousand in much of the world would be read as 1.
  return z.string({ error }).regex(form, error).transform(Number).pipe(z.number().min(least, error).max(most, error));
}

function count(least: number, most: number, unit: string): z.ZodType<number> {
  return number(least, most, unit, /^\d+$/);
}

function isWebAddress(value: string): boolean {
  return /^https?:\/\//.test(value) && isIri(value) && URL.canParse(value);
}

const webAddress = text.refine(isWebAddress, 'must be a web address, such as https://example.org/');

const baseAddress = text
  .refine(
    (value) => isWebAddress(value) && !/[?#]|\/ark:/i.test(value),
    'must be a web address without a query or "ark:", such as https://data.example.org',
  )
  .transform((value) => value.replace(/\/+$/, ''));

function template(...names: string[]): z.ZodString {
  const placeholder = new RegExp(`\\{(${names.join('|')})\\}`, 'g');
  const isTemplate = (value: string): boolean =>
    /^https?:\/\/[^/?#{]+[/?#].*\{/.test(value) && URL.canParse(value) && !value.replace(placeholder, '').includes('{');
  const wanted = names.map((name) => `{${name}}`).join(' or ');
  return text.refine(isTemplate, `must be a web address with ${wanted} after the host name`);
}

function group<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys' ? Object.keys(shape).join(', ') : 'must hold settings, indented below it',
  });
}

const secret = text.regex(ENV_REFERENCE, 'must be env:NAME, naming the environment variable that holds the secret');

const remote = text.refine(
  (value) => ENV_REFERENCE.test(value) || isRemoteAddress(value),
  'must be a web address without a password in it, or env:NAME',
);

const SECONDS = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const PERIOD = /^([1-9]\d{0,4}) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)$/;

/** In seconds. */
const period = text.regex(PERIOD, 'must be a time such as 15m, 6h or 1d').transform((value) => {
  const [, amount, unit = ''] = PERIOD.exec(value) ?? [];
  return Number(amount) * SECONDS[unit[0] as keyof typeof SECONDS];
});

/** They stand in addresses, file names and OAI-PMH sets. */
function named<Item extends z.ZodType>(what: string, item: Item): z.ZodRecord<z.ZodString, Item> {
  return z.record(text.regex(/^[A-Za-z0-9][\w-]{0,63}$/), item, {
    error: (issue) =>
      issue.code === 'invalid_key'
        ? `cannot name a ${what}; use up to 64 letters, digits, _ and -`
        : `must hold the names of ${what}s, indented below it`,
  });
}

const described = { title: text.optional(), description: text.optional(), license: webAddress.optional() };

const source = group({
  ...described,
  shoulder: text.regex(/^[A-Za-z0-9]*$/, 'must be letters and digits, such as b1').optional(),
  checkCharacter: flag.default(false),
  files: list.default([]),
  url: list.pipe(z.array(remote)).default([]),
  oai: group({ url: remote, metadataPrefix: text.default('marc21'), set: text.optional() }).optional(),
  username: text.optional(),
  password: secret.optional(),
  token: secret.optional(),
  every: period.optional(),
  format: z.enum(Object.keys(READERS) as [ReaderName], `must be one of ${Object.keys(READERS).join(', ')}`).optional(),
  complete: flag.default(false),
  id: text.regex(/^\w{3}\$?[a-z0-9]?$/, 'must be a tag with at most one subfield, such as 001 or 999c').optional(),
  withdraw: text.optional(),
  fix: list.optional(),
  vars: z.record(text, text, 'must hold names and values, indented below it').default({}),
  allow: list.default([]),
  plugins: list.default([]),
  stores: z.record(text, text, 'must hold names and files, indented below it').default({}),
  landingPage: template('id').optional(),
});

export const settingsSchema = group({
  name: text.default('Library catalogue'),
  description: text.optional(),
  logo: text.regex(/\.(svg|png|jpe?g|webp|gif)$/i, 'must be an SVG, PNG, JPEG, WebP or GIF file').optional(),
  language: text
    .toLowerCase()
    .pipe(z.enum(LANGUAGES, `must be ${LANGUAGES.join(' or ')}`))
    .default('en'),
  publisher: group({ name: text.optional(), url: webAddress.optional() }).prefault({}),
  baseUrl: baseAddress.default(DEFAULT_MINTER.base),
  contact: z.email('must be an e-mail address').optional(),
  license: webAddress.default('http://opendatacommons.org/licenses/pddl/1.0/'),
  ark: group({
    naan: text
      .toLowerCase()
      .refine(isNaan, `must be a NAAN, made of the characters ${BETANUMERIC}`)
      .default(DEFAULT_MINTER.naan),
    base: baseAddress.optional(),
    label: z.enum(['ark:', 'ark:/'], 'must be "ark:" or "ark:/", in quotes').default(DEFAULT_MINTER.label),
    fallback: template('id', 'name').optional(),
    commitment: text.optional(),
  }).prefault({}),
  sources: named('source', source.prefault({})).prefault({ catalogue: {} }),
  datasets: named(
    'dataset',
    group({
      ...described,
      query: z.string({ error: 'must be a search, in quotes' }).trim().min(1, 'must be a search'),
    }),
  ).default({}),
  token: secret.optional(),
  requestLog: flag.default(true),
  rateLimit: count(0, 1_000_000, 'requests a minute').default(1200),
  proxies: count(0, 10, 'proxies').optional(),
  europeana: group({
    dataProvider: text.optional(),
    provider: text.optional(),
    rights: text.refine(europeanaRights, NOT_ON_LIST),
  }).optional(),
  sparql: group({
    timeout: number(0.1, 86_400, 'seconds').default(30),
    maxResults: count(1, 1_000_000_000, 'rows or triples').default(1_000_000),
    memory: count(16, 4096, 'megabytes').default(1024),
    workers: count(1, 64, 'queries').optional(),
    queue: count(0, 10_000, 'queries').default(64),
    services: named('service', text.refine(isRemoteAddress, 'must be a web address without a password in it')).default(
      {},
    ),
  }).prefault({}),
});

export type Settings = z.output<typeof settingsSchema>;
export type DatasetSettings = Settings['datasets'][string];
export type SourceSettings = z.output<typeof source>;
