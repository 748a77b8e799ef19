import { z } from 'zod';
import { BETANUMERIC, isNaan } from '../ark/normalise.ts';
import { READER_NAMES } from '../formats/names.ts';
import { LANGUAGES } from '../model/model.ts';
import { europeanaRights, NOT_ON_LIST } from '../model/outputs/europeana.ts';
import { DEFAULT_MINTER } from './defaults.ts';
import { htmlSettings } from './html-settings.ts';
import { checkSparqlDatasets, sparqlSettings } from './sparql-settings.ts';
import { sqlSettings } from './sql-settings.ts';
import {
  baseAddress,
  count,
  flag,
  group,
  list,
  named,
  period,
  remote,
  secret,
  template,
  text,
  webAddress,
} from './values.ts';

const publicAddress = webAddress.refine(
  (value) => !/^https?:\/\/[^/?#]*@/.test(value),
  'is shown to everyone, so it must have no user name or password in it',
);

const keywords = z
  .union([text.transform((line) => line.split(',')), z.array(text)], { error: 'must be a list of words' })
  .transform((words) => [...new Set(words.map((word) => word.trim()).filter(Boolean))]);

/** What the registry says of a source or a service, besides its title and description. */
const registered = {
  homepage: publicAddress.optional(),
  publisher: text.optional(),
  keywords: keywords.default([]),
};

/** The services that the registry lists, and that the site does not harvest. */
const services = named(
  'service',
  group({
    title: text.optional(),
    description: text.optional(),
    url: z.string({ error: 'must be the web address of the service' }).pipe(publicAddress),
    protocol: text.trim().min(1, 'must be a name such as OAI-PMH, SRU, SPARQL, IIIF or website').default('website'),
    license: webAddress.optional(),
    ...registered,
  }),
).default({});

/** Sources and services share the addresses under /registry. */
function checkServiceNames(settings: { sources: object; services: object }, context: z.RefinementCtx): void {
  const taken = new Set(Object.keys(settings.sources).map((name) => name.toLowerCase()));
  for (const name of Object.keys(settings.services)) {
    if (taken.size < taken.add(name.toLowerCase()).size) continue;
    const message = 'has the name of a source or another service. Choose another';
    context.addIssue({ code: 'custom', path: ['services', name], message });
  }
}

const searchSettings = group({
  url: remote,
  index: text
    .regex(/^[a-z0-9][a-z0-9_.-]{0,99}$/, 'must be up to 100 small letters, digits, _, . and -, such as pressmark')
    .default('pressmark'),
  username: text.optional(),
  password: secret.optional(),
}).refine(({ username, password }) => !password || !!username, { path: ['password'], error: 'needs a username' });

export type SearchSettings = z.output<typeof searchSettings>;

const described = { title: text.optional(), description: text.optional(), license: webAddress.optional() };

const source = group({
  ...described,
  ...registered,
  shoulder: text.regex(/^[A-Za-z0-9]*$/, 'must be letters and digits, such as b1').optional(),
  checkCharacter: flag.default(false),
  files: list.default([]),
  full: list.default([]),
  url: list.pipe(z.array(remote)).default([]),
  oai: group({ url: remote, metadataPrefix: text.default('marc21'), set: text.optional() }).optional(),
  sql: sqlSettings.optional(),
  html: htmlSettings.optional(),
  username: text.optional(),
  password: secret.optional(),
  token: secret.optional(),
  every: period.optional(),
  format: z.enum(READER_NAMES, `must be one of ${READER_NAMES.join(', ')}`).optional(),
  separator: text.optional(),
  encoding: text.optional(),
  element: text.optional(),
  markup: list.optional(),
  complete: flag.default(false),
  id: text.trim().min(1, 'must be a MARC tag such as 999c, or the name of a field').optional(),
  withdraw: text.optional(),
  fix: list.optional(),
  vars: z.record(text, text, 'must hold names and values, indented below it').default({}),
  allow: list.default([]),
  withhold: list.default([]),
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
  services,
  token: secret.optional(),
  mirrorToken: secret.optional(),
  requestLog: flag.default(true),
  rateLimit: count(0, 1_000_000, 'requests a minute').default(1200),
  proxies: count(0, 10, 'proxies').optional(),
  europeana: group({
    dataProvider: text.optional(),
    provider: text.optional(),
    rights: text.refine(europeanaRights, NOT_ON_LIST),
  }).optional(),
  sparql: sparqlSettings.prefault({}),
  search: searchSettings.optional(),
})
  .superRefine(checkServiceNames)
  .superRefine(checkSparqlDatasets);

export type Settings = z.output<typeof settingsSchema>;
export type DatasetSettings = Settings['datasets'][string];
export type SourceSettings = z.output<typeof source>;
